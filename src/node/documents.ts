import path from 'node:path';
import { fail, type Place } from '../core/base/diagnostics.js';
import { LIMITS } from '../core/base/limits.js';
import { createDocument, parseDocument } from '../core/data/document.js';
import { copyWithProvenance, placeOf } from '../core/data/tree.js';
import { readAsMeant, walk } from '../core/data/walk.js';
import { expectTree } from '../core/project/config.js';
import { factsSchema } from '../generated/schemas.js';
import type { Facts } from '../generated/types.js';
import type { Disk } from './disk.js';
import { readPiped } from './pipes.js';

/** The text of a config, facts or template file. `from` is the place that named it. */
export function readSourceFile(disk: Disk, file: string, subject: string, from = (): Place => ({ file })): string {
  const stats = disk.stat(file);
  const { text, problem } = stats?.isSymbolicLink()
    ? disk.readText(disk.follow(file), LIMITS.sourceBytes)
    : disk.readText(file, LIMITS.sourceBytes, stats);
  if (!problem) return text;
  return fail(`${subject}-unreadable`, `Cannot read ${path.basename(file)}: ${problem.cause}.`, {
    ...from(),
    hint: problem.hint,
  });
}

/** Reads a facts file or a pipe. The facts are validated when they are compiled, and faults then point into the text. */
export function readFacts(disk: Disk, file: string): Facts {
  // A pipe gives its text once, and `watch` asks again at every change.
  const piped = disk.memo(readPiped, file);
  const text = piped ?? readSourceFile(disk, file, 'facts');
  const base = piped === undefined ? path.dirname(file) : process.cwd();
  const document = createDocument(file, text, { subject: 'facts', schema: factsSchema, base });
  const parsed = parseDocument(document);
  // With no facts the prompt is the owner's own, private files included, so a failed write must not pass for that.
  if (parsed === undefined || parsed === null) {
    const hint = 'Check whatever writes them. For no facts, write {}.';
    fail(
      'facts-empty',
      `There are no facts: ${piped === undefined ? 'the file holds none' : 'nothing came through'}.`,
      { file, hint },
    );
  }
  const facts = expectTree(copyWithProvenance(parsed, document), document);
  if (facts.session === null) {
    const hint = 'Indent its keys under it. For the defaults, remove it or write session: {}.';
    fail('facts-empty', 'session has nothing under it.', { ...placeOf(facts, ['session']), hint });
  }
  walk(facts, factsSchema(), readAsMeant);
  return facts;
}
