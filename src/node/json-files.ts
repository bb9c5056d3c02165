import path from 'node:path';
import { LIMITS } from '../core/base/limits.js';
import { parseJson5 } from '../core/data/json5.js';
import { valueAt } from '../core/data/tree.js';
import type { Disk } from './disk.js';

/** A small JSON or JSON5 file that other programs keep. Undefined if the file is absent or broken. */
export function readJsonFile(disk: Disk, file: string): unknown {
  const { text } = disk.readText(file, LIMITS.sourceBytes);
  if (text === undefined) return undefined;
  // JSON.parse is much the faster, and reads nearly all of them.
  return parseOrUndefined(JSON.parse, text) ?? parseOrUndefined(parseJson5, text);
}

function parseOrUndefined(parse: (text: string) => unknown, text: string): unknown {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

export function readJsonField(disk: Disk, file: string, key: string): string | undefined {
  const value = valueAt(readJsonFile(disk, file), [key]);
  return typeof value === 'string' && value.trim() !== '' ? value.trim() : undefined;
}

export function isPackage(disk: Disk, folder: string, name: string): boolean {
  return readJsonField(disk, path.join(folder, 'package.json'), 'name') === name;
}
