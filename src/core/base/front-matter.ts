import { lineAt } from './text.js';

export interface FrontMatter {
  /** Where its first field starts. */
  readonly start: number;
  /** Where its closing line starts, or undefined if nothing closes it. */
  readonly end: number | undefined;
  readonly bodyStart: number;
  /** The line of the opening `---`. */
  readonly line: number;
}

/** Finds the block between two `---` lines that opens a file. Blank lines may come first. */
export function findFrontMatter(text: string): FrontMatter | undefined {
  const start = firstFieldStart(text);
  return start === undefined ? undefined : frontMatterFrom(text, start);
}

/** Just after the opening `---` line, if the text has one. */
export function firstFieldStart(text: string): number | undefined {
  return /^\s*---[ \t]*(ya?ml[ \t]*)?(\n|$)/i.exec(text)?.[0].length;
}

/** The front matter whose first field starts at `start`. */
export function frontMatterFrom(text: string, start: number): FrontMatter {
  const closing = /(?<![^\n])---+[ \t]*(\n|$)/g;
  closing.lastIndex = start;
  const end = closing.exec(text)?.index;
  const bodyStart = end === undefined ? text.length : closing.lastIndex;
  return { start, end, bodyStart, line: lineAt(text, start) - 1 };
}
