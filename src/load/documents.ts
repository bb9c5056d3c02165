import os from 'node:os';
import path from 'node:path';
import { fail, type Place } from '../base/diagnostics.js';
import { LIMITS } from '../base/limits.js';
import { type Document, parseDocument } from '../data/document.js';
import { adopt, isTree, originOf, type Tree } from '../data/tree.js';
import { dropEmptyGroup, walk } from '../data/walk.js';
import { factsSchema } from '../generated/schemas.js';
import type { Facts } from '../generated/types.js';
import type { Disk } from './disk.js';

/** The text of a config, facts or template file. `from` is the place that named it. */
export function readSourceFile(disk: Disk, file: string, subject: string, from: Place = { file }): string {
  const stats = disk.stat(file);
  const { text, problem } = stats?.isSymbolicLink()
    ? disk.readText(disk.realPath(file) ?? '', LIMITS.sourceBytes)
    : disk.readText(file, LIMITS.sourceBytes, stats);
  if (!problem) return text;
  return fail(`${subject}-unreadable`, `Cannot read ${path.basename(file)}: ${problem.cause}.`, {
    ...from,
    hint: problem.hint,
  });
}

export function expectTree(value: unknown, { file, subject }: Pick<Document, 'subject'> & { file?: string }): Tree {
  if (isTree(value)) return value;
  const hint = 'Write it as keys with values.';
  return fail(`${subject}-invalid`, `The ${subject} must be a group of keys.`, {
    file,
    line: file ? 1 : undefined,
    hint,
  });
}

/** Reads a facts file. It is validated when it is compiled, and faults then point into the file. */
export function readFacts(disk: Disk, file: string): Facts {
  const text = readSourceFile(disk, file, 'facts');
  const document: Document = { file, text, subject: 'facts', schema: factsSchema, base: path.dirname(file) };
  const facts = expectTree(adopt(parseDocument(document) ?? {}, document), document);
  walk(facts, factsSchema(), dropEmptyGroup);
  return facts;
}

/** The path written at `container[key]`: `~` is the home folder, and a relative path starts at the file that has it. */
export function writtenPath(disk: Disk, container: unknown, key: string | number): string | undefined {
  const written = isTree(container) || Array.isArray(container) ? (container as Tree)[key] : undefined;
  if (typeof written !== 'string' || written.trim() === '') return undefined;
  const base = originOf(container, String(key))?.document?.base ?? '';
  return path.resolve(
    base,
    expandHome(written.trim(), () => disk.observe(os.homedir)),
  );
}

export function writtenPaths(disk: Disk, list: readonly string[]): string[] {
  return list.flatMap((_, index) => writtenPath(disk, list, index) ?? []);
}

export function expandHome(written: string, home: () => string): string {
  return written.replace(/^~(?=$|[\\/])/, home);
}
