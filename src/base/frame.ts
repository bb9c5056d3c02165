import type { Place } from './diagnostics.js';
import { lineAt, lineStart } from './text.js';

const WIDTH = 120;

export interface TextFile {
  readonly file: string;
  readonly text: string;
}

/** Hides what may be secret in a line, keeping its length. */
export type Mask = (line: string) => string;

/** A place with a code frame: the line before, the line itself and a caret. */
export function placeAt({ file, text }: TextFile, line: number, column: number, mask?: Mask): Place {
  const lines = text.split('\n', line);
  const from = Math.max(0, column - WIDTH + 20);
  const gutter = (label: number | string): string => `${String(label).padStart(String(line).length)} | `;
  const show = (number: number): string => {
    const source = lines[number - 1] ?? '';
    const visible = (mask?.(source) ?? source).slice(from, from + WIDTH);
    return (gutter(number) + visible.replaceAll('\t', ' ').toWellFormed()).trimEnd();
  };
  const before = lines[line - 2]?.trim() ? [show(line - 1)] : [];
  const caret = `${gutter('')}${' '.repeat(Math.max(0, column - 1 - from))}^`;
  return { file, line, column, frame: [...before, show(line), caret].join('\n') };
}

export function placeAtOffset(source: TextFile, offset: number, mask?: Mask): Place {
  return placeAt(source, lineAt(source.text, offset), offset - lineStart(source.text, offset) + 1, mask);
}
