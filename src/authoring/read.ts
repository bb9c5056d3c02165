import { LIMITS } from '../base/limits.js';
import type { Disk, FileText } from '../load/disk.js';

/** The names of the files in a folder, sorted. None, if there is no such folder. */
export function fileNames(disk: Disk, folder: string): string[] {
  const entries = disk.list(disk.follow(folder)) ?? [];
  return [...entries].filter(([, kind]) => kind !== 'folder').map(([name]) => name);
}

/** A file that may hold a whole prompt, or several. */
export function readWhole(disk: Disk, file: string): FileText {
  return disk.readText(disk.follow(file), 4 * LIMITS.promptChars);
}
