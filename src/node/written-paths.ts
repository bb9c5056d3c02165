import path from 'node:path';
import { isTree, provenanceOf, type Tree } from '../core/data/tree.js';
import type { Disk } from './disk.js';

/** The path written at `container[key]`: `~` is the home folder, and a relative path starts at the config or facts file. */
export function writtenPath(disk: Disk, container: unknown, key: string | number): string | undefined {
  const written = isTree(container) || Array.isArray(container) ? (container as Tree)[key] : undefined;
  if (typeof written !== 'string' || written.trim() === '') return undefined;
  const { base = '', home } = provenanceOf(container, String(key))?.document ?? {};
  const expanded = expandHome(written.trim(), () => home ?? disk.homeFolder());
  return path.resolve(base, expanded);
}

export function writtenPaths(disk: Disk, list: readonly string[]): string[] {
  return list.flatMap((_, index) => writtenPath(disk, list, index) ?? []);
}

export function expandHome(written: string, home: () => string): string {
  return written.replace(/^~(?=$|[\\/])/, home);
}
