import type { Stats } from 'node:fs';
import path from 'node:path';
import { type Diagnostic, warning } from '../base/diagnostics.js';
import { LIMITS } from '../base/limits.js';
import { entryPath, isInside } from '../base/paths.js';
import type { Disk, Unreadable } from './disk.js';
import { DANGLING, UNLISTABLE } from './folder.js';
import { readJsonField } from './packages.js';
import { parseSkillFile, type SkillFile } from './skill-file.js';
import { NO_GATES } from './skill-gates.js';
import type { SkillRoot } from './skill-roots.js';

export interface FoundSkill extends SkillFile {
  /** The path of its SKILL.md. */
  readonly file: string;
  /** The same for every name of that file. */
  readonly id?: string;
  /** The name that it was installed under. */
  readonly slug?: string;
}

export interface ScannedRoot {
  readonly root: SkillRoot;
  /** Weakest first. */
  readonly skills: readonly FoundSkill[];
  /** The programs and variables that their gates ask about. */
  readonly wanted: { readonly bins: readonly string[]; readonly env: readonly string[] };
  readonly diagnostics: readonly Diagnostic[];
}

export interface ScanOptions {
  readonly maxFileBytes: number;
  /** Slugs matter only if the config names skills. */
  readonly readSlugs: boolean;
}

/** A folder, by the path that leads to it and by where it really is. */
interface Spot {
  readonly dir: string;
  readonly real: string;
}

const SKILL_FILE = 'SKILL.md';
const ORIGIN_FILE = '.openclaw/source-origin.json';
const DEEP = 6;
const SHALLOW = 2;
const OUT_OF_BOUNDS: Unreadable = {
  cause: 'it is a link that leads outside its root',
  hint: 'Add the folder that it leads to under skills.load.allowSymlinkTargets.',
};
const TOO_MANY_FOLDERS: Unreadable = {
  cause: `it holds more than the limit of ${LIMITS.foldersPerScan} folders`,
  hint: 'Move what is not a skill out of it.',
};

export function scanSkillRoot(disk: Disk, root: SkillRoot, options: ScanOptions): ScannedRoot {
  return disk.memo(JSON.stringify(['skills', root, options]), () => {
    const diagnostics: Diagnostic[] = [];
    const skills = findSkills(disk, root, options, diagnostics);
    const all = (names: (skill: FoundSkill) => readonly string[]): string[] => [...new Set(skills.flatMap(names))];
    const wanted = { bins: all(({ gates }) => [...gates.bins, ...gates.anyBins]), env: all(({ gates }) => gates.env) };
    return { root, skills, wanted, diagnostics };
  });
}

function findSkills(disk: Disk, root: SkillRoot, options: ScanOptions, diagnostics: Diagnostic[]): FoundSkill[] {
  const start = root.confined ? inAnyCase(disk, root.dir) : root.dir;
  const realRoot = disk.realPath(start);
  if (realRoot === undefined) {
    const hint = 'Check the path in skills.load.extraDirs, or in the plugin.';
    if (root.tier === 'extra') {
      diagnostics.push(warning('skill-root-missing', 'The skills folder does not exist.', { file: root.dir, hint }));
    }
    return [];
  }
  const { linkTargets } = root;
  const bounds = linkTargets === 'anywhere' ? undefined : linkTargets.flatMap((target) => disk.realPath(target) ?? []);
  if (!root.confined) bounds?.push(realRoot);
  const mayRead = (real: string): boolean => bounds?.some((bound) => isInside(bound, real)) ?? true;

  const found: (() => FoundSkill)[] = [];
  const seen = new Set<string>();
  let folders = 0;

  const refuse = (dir: string, problem: Unreadable): undefined => void found.push(() => refused(dir, dir, problem));

  const visit = (spot: Spot, levelsLeft: number): undefined => {
    if (seen.has(spot.real) || folders > LIMITS.foldersPerScan) return;
    seen.add(spot.real);
    if (!mayRead(spot.real)) return refuse(spot.dir, OUT_OF_BOUNDS);
    const isRoot = spot.real === realRoot;
    const name = findSkillFile(disk, spot.real);
    if (name !== undefined) found.push(() => loadSkill(disk, spot, name, options, mayRead));
    // A stray SKILL.md in the root must not hide the folders beside it.
    if ((name !== undefined && !isRoot) || levelsLeft === 0) return;

    const entries = disk.list(spot.real);
    if (!entries) return refuse(spot.dir, UNLISTABLE);
    const children = [...entries].filter(
      ([entry, kind]) => (kind === 'folder' || kind === 'link') && !isSkipped(entry),
    );
    folders += children.length;
    for (const [entry, kind] of children) {
      const dir = entryPath(spot.dir, entry);
      const placed = entryPath(spot.real, entry);
      const real = kind === 'link' ? disk.realPath(placed) : placed;
      const levels = isRoot && entry === 'skills' ? DEEP : levelsLeft - 1;
      if (real === undefined) refuse(dir, DANGLING);
      else if (kind === 'folder') visit({ dir, real }, levels);
      // A link to a folder above would only lead back here.
      else if (disk.stat(real)?.isDirectory() && !isInside(real, spot.real)) {
        visit({ dir: bounds ? dir : real, real }, levels);
      }
    }
  };
  visit({ dir: start, real: realRoot }, root.tier === 'extra' && path.basename(root.dir) !== 'skills' ? SHALLOW : DEEP);

  return folders > LIMITS.foldersPerScan ? [refused(start, start, TOO_MANY_FOLDERS)] : found.map((load) => load());
}

function isSkipped(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules';
}

function inAnyCase(disk: Disk, file: string): string {
  if (disk.exists(file)) return file;
  const names = disk.list(disk.realPath(path.dirname(file)) ?? path.dirname(file))?.keys() ?? [];
  const name = [...names].find((entry) => entry.toLowerCase() === path.basename(file).toLowerCase());
  return name === undefined ? file : path.join(path.dirname(file), name);
}

/** The name of the folder's skill file, if it has one. */
function findSkillFile(disk: Disk, folder: string): string | undefined {
  // Its existence needs no check of its own: `loadSkill` checks the file, and a change there runs this again.
  if (disk.peekIdentity(entryPath(folder, SKILL_FILE)) !== undefined) return SKILL_FILE;
  return [...(disk.list(folder)?.keys() ?? [])].find((name) => name.toLowerCase() === SKILL_FILE.toLowerCase());
}

function loadSkill(
  disk: Disk,
  { dir, real }: Spot,
  name: string,
  options: ScanOptions,
  mayRead: (real: string) => boolean,
): FoundSkill {
  const file = entryPath(dir, name);
  const placed = entryPath(real, name);
  const read = (realFile: string, stats: Stats | undefined): FoundSkill => {
    const { text, id, problem } = disk.readText(realFile, options.maxFileBytes, stats);
    if (problem) {
      const isLarge = stats?.isFile() && stats.size > options.maxFileBytes;
      const hint = isLarge ? 'Shorten it, or raise skills.limits.maxSkillFileBytes.' : problem.hint;
      return refused(file, dir, { ...problem, hint });
    }
    const skill = parseSkillFile(file, text, path.basename(dir));
    const slug = options.readSlugs ? readJsonField(disk, path.join(real, ORIGIN_FILE), 'slug') : undefined;
    const misnamed = warning('skill-file-misnamed', `The skill's file is named ${name}.`, {
      file,
      hint: `Rename it to ${SKILL_FILE}.`,
    });
    disk.retain(JSON.stringify(skill));
    return {
      ...skill,
      file,
      id,
      slug,
      diagnostics: name === SKILL_FILE ? skill.diagnostics : [misnamed, ...skill.diagnostics],
    };
  };
  const regular = disk.memo(`${file}\0${real}`, () => {
    const stats = disk.stat(placed);
    if (!stats) disk.distrust();
    return stats?.isSymbolicLink() ? undefined : read(placed, stats);
  });
  if (regular) return regular;
  const target = disk.realPath(placed);
  if (target === undefined) return refused(file, dir, DANGLING);
  return mayRead(target) ? read(target, disk.stat(target)) : refused(file, dir, OUT_OF_BOUNDS);
}

function refused(file: string, dir: string, { cause, hint }: Unreadable): FoundSkill {
  const name = path.basename(dir);
  const diagnostic = warning('skill-unreadable', `${name} is left out: ${cause}.`, { file, hint });
  return {
    name,
    file,
    description: '',
    version: '',
    gates: NO_GATES,
    invalid: `It cannot be read: ${cause}. ${hint}`,
    diagnostics: [diagnostic],
  };
}
