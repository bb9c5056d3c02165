import path from 'node:path';
import { type Diagnostic, warning } from '../base/diagnostics.js';
import { LIMITS } from '../base/limits.js';
import { entryPath, isInside } from '../base/paths.js';
import type { Disk, Unreadable } from './disk.js';
import { DANGLING, UNLISTABLE } from './folder.js';
import {
  type FoundSkill,
  findSkillFile,
  loadSkill,
  OUT_OF_BOUNDS,
  refused,
  type ScanOptions,
  type Spot,
} from './found-skill.js';
import type { SkillRoot } from './skill-roots.js';

export interface ScannedRoot {
  readonly root: SkillRoot;
  /** Weakest first. */
  readonly skills: readonly FoundSkill[];
  /** The programs and variables that their gates ask about. */
  readonly wanted: { readonly bins: readonly string[]; readonly env: readonly string[] };
  readonly diagnostics: readonly Diagnostic[];
}

const DEEP = 6;
const SHALLOW = 2;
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
  const mayRead = boundsOf(disk, root, realRoot);

  // No skill is read until the search is known to be within its limit.
  const loaders: (() => FoundSkill)[] = [];
  const seen = new Set<string>();
  let folders = 0;

  function refuse(dir: string, problem: Unreadable): void {
    loaders.push(() => refused(dir, dir, problem));
  }

  function visit(spot: Spot, levelsLeft: number): void {
    if (seen.has(spot.real) || folders > LIMITS.foldersPerScan) return;
    seen.add(spot.real);
    if (!mayRead(spot.real)) {
      refuse(spot.dir, OUT_OF_BOUNDS);
      return;
    }
    const name = findSkillFile(disk, spot.real);
    if (name !== undefined) loaders.push(() => loadSkill(disk, spot, name, options, mayRead));
    // A stray SKILL.md in the root must not hide the folders beside it.
    if ((name === undefined || spot.real === realRoot) && levelsLeft > 0) visitChildren(spot, levelsLeft - 1);
  }

  function visitChildren(spot: Spot, levelsLeft: number): void {
    const entries = disk.list(spot.real);
    if (!entries) refuse(spot.dir, UNLISTABLE);
    const children = [...(entries ?? [])].filter(
      ([entry, kind]) => (kind === 'folder' || kind === 'link') && !isSkipped(entry),
    );
    folders += children.length;
    for (const [entry, kind] of children) {
      const dir = entryPath(spot.dir, entry);
      const placed = entryPath(spot.real, entry);
      const real = kind === 'link' ? disk.realPath(placed) : placed;
      const levels = spot.real === realRoot && entry === 'skills' ? DEEP : levelsLeft;
      if (real === undefined) refuse(dir, DANGLING);
      else if (kind === 'folder') visit({ dir, real }, levels);
      // A link to a folder above would only lead back here.
      else if (disk.stat(real)?.isDirectory() && !isInside(real, spot.real)) {
        visit({ dir: root.linkTargets === 'anywhere' ? real : dir, real }, levels);
      }
    }
  }

  visit({ dir: start, real: realRoot }, root.tier === 'extra' && path.basename(root.dir) !== 'skills' ? SHALLOW : DEEP);
  return folders > LIMITS.foldersPerScan ? [refused(start, start, TOO_MANY_FOLDERS)] : loaders.map((load) => load());
}

/** Tells whether a real path may be read for this root. */
function boundsOf(disk: Disk, { linkTargets, confined }: SkillRoot, realRoot: string): (real: string) => boolean {
  if (linkTargets === 'anywhere') return () => true;
  const bounds = linkTargets.flatMap((target) => disk.realPath(target) ?? []);
  if (!confined) bounds.push(realRoot);
  return (real) => bounds.some((bound) => isInside(bound, real));
}

function isSkipped(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules';
}

function inAnyCase(disk: Disk, file: string): string {
  if (disk.exists(file)) return file;
  const name = disk
    .namesIn(path.dirname(file))
    .find((entry) => entry.toLowerCase() === path.basename(file).toLowerCase());
  return name === undefined ? file : path.join(path.dirname(file), name);
}
