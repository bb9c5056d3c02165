import { once } from '../base/lazy.js';
import { lineStart } from '../base/text.js';

const segmenter = once(() => new Intl.Segmenter('en', { granularity: 'grapheme' }));

/** The grapheme that `offset` falls in or starts. Only its line is segmented, since a line end is always a boundary. */
function graphemeAt(text: string, offset: number): { start: number; end: number } {
  if (offset >= text.length) return { start: text.length, end: text.length };
  if (offset <= 0) return { start: 0, end: 0 };
  const from = lineStart(text, offset);
  const to = text.indexOf('\n', offset);
  const grapheme = segmenter()
    .segment(text.slice(from, to < 0 ? undefined : to + 1))
    .containing(offset - from);
  const start = from + (grapheme?.index ?? 0);
  return { start, end: start + (grapheme?.segment.length ?? 0) };
}

/** The last offset up to `offset` that splits no grapheme. */
export function boundaryBefore(text: string, offset: number): number {
  return graphemeAt(text, offset).start;
}

/** The first offset from `offset` on that splits no grapheme. */
export function boundaryAfter(text: string, offset: number): number {
  const { start, end } = graphemeAt(text, offset);
  return start < offset ? end : start;
}

/** The part of `max` that a shortened line keeps, at the least, to end after a whole word. */
export const LEAST_KEPT = 0.8;

/** Shortens one line to `max` characters with an ellipsis, after a whole word if one ends near there. */
export function shorten(line: string, max: number): string {
  if (line.length <= max) return line;
  const wordEnd = line.lastIndexOf(' ', max - 1);
  return `${line.slice(0, wordEnd >= max * LEAST_KEPT ? wordEnd : boundaryBefore(line, max - 1))}…`;
}
