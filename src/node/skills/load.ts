import type { Stats } from 'node:fs';
import path from 'node:path';
import type { Diagnostic } from '../../core/base/diagnostics.js';
import { warning } from '../../core/base/diagnostics.js';
import { LIMITS } from '../../core/base/limits.js';
import type { Unreadable } from '../../core/files/workspace.js';
import type { SkillPolicy } from '../../core/preset.js';
import type { FoundSkill } from '../../core/skills/found.js';
import { parseSkillFile, type SkillFile, unreadableSkillFile } from '../../core/skills/repair/skill-file.js';
import type { Disk } from '../disk.js';
import { DANGLING } from '../folder.js';
import { readJsonField } from '../json-files.js';
import { entryPath, toPosix } from '../paths.js';

export interface ScanOptions extends Pick<SkillPolicy, 'gateNamespaces' | 'slugFile'> {
  /** The limit that the user set, if any. */
  readonly maxFileBytes?: number;
}

/** A folder, by the path that leads to it and by where it really is. */
export interface SkillFolder {
  readonly dir: string;
  readonly real: string;
}

const SKILL_FILE = 'SKILL.md';

export const OUT_OF_BOUNDS: Unreadable = {
  cause: 'it is a link that leads outside its root',
  hint: 'Add the folder that it leads to under skills.load.allowSymlinkTargets.',
};

/** The name of the folder's skill file, if it has one. */
export function findSkillFile(disk: Disk, folder: string): string | undefined {
  // Its existence needs no check of its own: `loadSkill` checks the file, and a change there runs this again.
  if (disk.peekIdentity(entryPath(folder, SKILL_FILE)) !== undefined) return SKILL_FILE;
  return [...(disk.list(folder)?.keys() ?? [])].find((name) => name.toLowerCase() === SKILL_FILE.toLowerCase());
}

export function loadSkill(
  disk: Disk,
  folder: SkillFolder,
  name: string,
  options: ScanOptions,
  mayRead: (real: string) => boolean,
): FoundSkill {
  const regular = disk.memo(readUnlessLink, folder, name, options);
  if (regular) return regular;
  const target = disk.realPath(entryPath(folder.real, name));
  if (target !== undefined && mayRead(target)) return readSkill(disk, folder, name, options, target, disk.stat(target));
  return refused(entryPath(folder.dir, name), folder.dir, target === undefined ? DANGLING : OUT_OF_BOUNDS);
}

function readUnlessLink(disk: Disk, folder: SkillFolder, name: string, options: ScanOptions): FoundSkill | undefined {
  const placed = entryPath(folder.real, name);
  const stats = disk.stat(placed);
  if (!stats) disk.distrust();
  return stats?.isSymbolicLink() ? undefined : readSkill(disk, folder, name, options, placed, stats);
}

function readSkill(
  disk: Disk,
  { dir, real }: SkillFolder,
  name: string,
  options: ScanOptions,
  realPath: string,
  stats: Stats | undefined,
): FoundSkill {
  const { maxFileBytes, gateNamespaces, slugFile } = options;
  const file = entryPath(dir, name);
  const { text, id, problem, garbledLine } = disk.readProse(realPath, maxFileBytes ?? LIMITS.workspaceFileBytes, stats);
  if (problem) {
    const isLarge = stats?.isFile() && stats.size > (maxFileBytes ?? Infinity);
    const hint = isLarge ? 'Shorten it, or raise skills.limits.maxSkillFileBytes.' : problem.hint;
    return refused(file, dir, { ...problem, hint });
  }
  // It is kept as a copy, since a slice of a string keeps the whole file in memory.
  const json = JSON.stringify(parseSkillFile(file, text, path.basename(dir), gateNamespaces));
  disk.retain(json);
  const skill: SkillFile = JSON.parse(json);
  const slug = slugFile && readJsonField(disk, path.join(real, slugFile), 'slug');
  const diagnostics = [
    ...(name === SKILL_FILE ? [] : [misnamed(file, name)]),
    ...(garbledLine === undefined ? [] : [garbled(file, garbledLine)]),
    ...skill.diagnostics.map((diagnostic) => Object.freeze(diagnostic)),
  ];
  return { file: toPosix(file), id, realPath, slug, ...skill, diagnostics };
}

function misnamed(file: string, name: string): Diagnostic {
  return warning('skill-file-misnamed', `The skill's file is named ${name}.`, {
    file,
    hint: `Rename it to ${SKILL_FILE}.`,
  });
}

function garbled(file: string, line: number): Diagnostic {
  const details = { file, line, column: 1, hint: 'Check that line, and save it as UTF-8.' };
  return warning('file-garbled', `The skill has bytes that are not UTF-8 at line ${line}.`, details);
}

export function refused(file: string, dir: string, problem: Unreadable): FoundSkill {
  return { ...unreadableSkillFile(file, path.basename(dir), problem), file: toPosix(file) };
}
