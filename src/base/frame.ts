import type { Place } from './diagnostics.js';

const WIDTH = 120;
/** How much of a long line is shown after the caret. */
const LOOKAHEAD = 20;

export interface TextFile {
  readonly file: string;
  readonly text: string;
}

/** Hides what may be secret in a line, keeping its length. */
export type Mask = (line: string) => string;

const lineStarts = new WeakMap<TextFile, readonly number[]>();

/** Kept, so that a file with many faults is scanned once. */
function lineStartsOf(source: TextFile): readonly number[] {
  const known = lineStarts.get(source);
  if (known) return known;
  const starts = [0];
  for (let end = source.text.indexOf('\n'); end >= 0; end = source.text.indexOf('\n', end + 1)) starts.push(end + 1);
  lineStarts.set(source, starts);
  return starts;
}

/** A place with a code frame: the line before, the line itself and a caret. */
export function placeAt(source: TextFile, line: number, column: number, mask?: Mask): Place {
  const { file, text } = source;
  const starts = lineStartsOf(source);
  const skipped = Math.max(0, column - WIDTH + LOOKAHEAD);
  const visible = (number: number): string => {
    const start = (starts[number - 1] ?? text.length) + skipped;
    const [part = ''] = start < (starts[number] ?? Infinity) ? text.slice(start, start + WIDTH).split('\n', 1) : [];
    return (mask?.(part) ?? part).replaceAll('\t', ' ').toWellFormed();
  };
  const row = (label: number | string, content: string): string =>
    `${String(label).padStart(String(line).length)} | ${content}`.trimEnd();
  const before = visible(line - 1).trim() ? [row(line - 1, visible(line - 1))] : [];
  const caret = row('', `${' '.repeat(Math.max(0, column - 1 - skipped))}^`);
  return { file, line, column, frame: [...before, row(line, visible(line)), caret].join('\n') };
}

export function placeAtOffset(source: TextFile, offset: number, mask?: Mask): Place {
  const starts = lineStartsOf(source);
  let index = 0;
  for (let stride = 2 ** Math.floor(Math.log2(starts.length)); stride >= 1; stride /= 2) {
    if ((starts[index + stride] ?? Infinity) <= offset) index += stride;
  }
  return placeAt(source, index + 1, offset - (starts[index] ?? 0) + 1, mask);
}
