import os from 'node:os';
import path from 'node:path';
import type { HostView } from '../generated/types.js';
import type { Disk } from './disk.js';
import { isInside } from './paths.js';

const REPO_SEARCH_LEVELS = 12;

export function searchPath(disk: Disk): string[] {
  // Windows allows quotes around a folder.
  return (disk.env('PATH') ?? '').replaceAll('"', '').split(path.delimiter).filter(path.isAbsolute);
}

export function readHost(disk: Disk, workspace: string | undefined, repoRoot: string | undefined): HostView {
  return {
    name: disk.observe(os.hostname),
    os: process.platform,
    arch: process.arch,
    node: process.version,
    repoRoot:
      repoRoot && disk.realPath(repoRoot) ? repoRoot : nearestHolding(disk, workspace, '.git', REPO_SEARCH_LEVELS),
  };
}

/** The real path of the repository that a workspace lies in, or else its own. `configured` counts if it holds it. */
export function repositoryOf(disk: Disk, workspace: string, configured: string | undefined): string {
  const real = disk.follow(workspace);
  const named = configured && disk.realPath(configured);
  if (named && isInside(named, real)) return named;
  const found = nearestHolding(disk, real, '.git');
  // Some keep their dotfiles in git. That must not open their whole home to every folder in it.
  return found === undefined || found === disk.follow(disk.homeFolder()) ? real : found;
}

/** The paths from a workspace to each folder from `root` down to it: `../../`, `../` and the empty one. */
export function levelsDown(disk: Disk, root: string, workspace: string): string[] {
  const count = path.relative(root, disk.follow(workspace)).split(path.sep).filter(Boolean).length;
  return Array.from({ length: count + 1 }, (_, index) => '../'.repeat(count - index));
}

/** The nearest folder at or above `start` that has an entry of this name. */
export function nearestHolding(
  disk: Disk,
  start: string | undefined,
  name: string,
  levels = Infinity,
): string | undefined {
  let folder = start;
  for (let level = 0; folder !== undefined && level < levels; level++) {
    if (disk.exists(path.join(folder, name))) return folder;
    folder = folder === path.dirname(folder) ? undefined : path.dirname(folder);
  }
  return undefined;
}

/** Those of `names` that are programs on PATH. */
export function findPrograms(disk: Disk, names: readonly string[]): string[] {
  const isWindows = process.platform === 'win32';
  const fold = (name: string): string => (isWindows ? name.toLowerCase() : name);
  const endings = isWindows ? ['', ...(disk.env('PATHEXT') ?? '.EXE;.CMD;.BAT;.COM').split(';')] : [''];
  const wanted = new Map(names.flatMap((name) => endings.map((ending) => [fold(name + ending), name])));
  const isProgram = (file: string): boolean => {
    const stats = disk.stat(disk.follow(file));
    return stats?.isFile() === true && (isWindows || (stats.mode & 0o111) !== 0);
  };
  const found = new Set<string>();
  const folders = names.length > 0 ? searchPath(disk).flatMap((folder) => disk.realPath(folder) ?? []) : [];
  for (const folder of new Set(folders)) {
    // Checking a listing again costs one stat, however many programs are wanted.
    for (const file of disk.list(folder)?.keys() ?? []) {
      const name = wanted.get(fold(file));
      if (name !== undefined && !found.has(name) && isProgram(path.join(folder, file))) found.add(name);
    }
  }
  return [...found];
}

/** Those of `names` that are set in the environment. Their values are not kept. */
export function findVariables(disk: Disk, names: readonly string[]): string[] {
  return names.filter((name) => disk.env(name)?.trim());
}
