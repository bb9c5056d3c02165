import path from 'node:path';
import { LIMITS } from '../base/limits.js';
import { valueAt } from '../data/tree.js';
import type { Disk } from './disk.js';

/** One field of a small JSON file that other programs keep. Undefined if the file is absent or broken. */
export function readJsonField(disk: Disk, file: string, key: string): string | undefined {
  const { text } = disk.readText(file, LIMITS.sourceBytes);
  try {
    const value = text && valueAt(JSON.parse(text), [key]);
    return typeof value === 'string' && value.trim() !== '' ? value.trim() : undefined;
  } catch {
    return undefined;
  }
}

export function isPackage(disk: Disk, folder: string, name: string): boolean {
  return readJsonField(disk, path.join(folder, 'package.json'), 'name') === name;
}
