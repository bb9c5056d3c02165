import { formatBytes, LIMITS } from '../base/limits.js';
import { byCodePoint, cleanText, foldName } from '../base/text.js';
import type { Run } from '../run.js';
import type { Candidate } from './session-file.js';
import type { FileTable } from './table.js';
import { normalizePath } from './table.js';
import type { WorkspaceFile } from './workspace.js';

// The fact `files`: text that the caller lays over the workspace.

/** The caller's files, sorted by path. */
export function givenFiles(run: Run, table: FileTable): WorkspaceFile[] {
  const tooLarge = { cause: `it is over the limit of ${formatBytes(LIMITS.workspaceFileBytes)}`, hint: 'Shorten it.' };
  const files = Object.entries(run.givenFiles).flatMap(([name, text]): WorkspaceFile | [] => {
    if (text === undefined) return [];
    const file = normalizePath(name);
    const content = text.length > LIMITS.workspaceFileBytes ? { problem: tooLarge } : { text: cleanText(text) };
    return { path: file, rule: table.ruleFor(file), ...content };
  });
  return files.sort((a, b) => byCodePoint(a.path, b.path));
}

/** Files that came as a list take each other's places, so that they stand in its order. */
export function inGivenOrder(files: readonly Candidate[], { givenOrder }: Run): readonly Candidate[] {
  if (!givenOrder) return files;
  const positions = new Map(givenOrder.map((path, index) => [normalizePath(path), index]));
  const positionOf = ({ path, isOnDisk }: Candidate): number => (isOnDisk ? -1 : (positions.get(path) ?? -1));
  const waiting = files.filter((file) => positionOf(file) >= 0).sort((a, b) => positionOf(b) - positionOf(a));
  return files.map((file) => (positionOf(file) >= 0 ? (waiting.pop() ?? file) : file));
}

/** The daily notes on disk, with the caller's over them. */
export function withGivenNotes(onDisk: readonly WorkspaceFile[], given: readonly WorkspaceFile[]): WorkspaceFile[] {
  const replaced = new Set(given.map((file) => foldName(file.path)));
  return [...onDisk.filter((file) => !replaced.has(foldName(file.path))), ...given];
}

/** The other files on disk, with the caller's over them. Of names that differ only in letter case, the first is read. */
export function withGivenFiles(onDisk: readonly WorkspaceFile[], given: readonly WorkspaceFile[]): Candidate[] {
  const files: Candidate[] = onDisk.map((file) => ({ ...file, isOnDisk: true }));
  const positions = new Map(files.map((file, index) => [foldName(file.path), index] as const).reverse());
  const claimed = new Map<string, string>();
  for (const file of given) {
    const key = foldName(file.path);
    const twinOf = claimed.get(key);
    const position = twinOf ? undefined : positions.get(key);
    files[position ?? files.length] = { ...file, twinOf };
    claimed.set(key, twinOf ?? file.path);
  }
  return files;
}
