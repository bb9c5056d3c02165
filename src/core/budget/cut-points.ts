import { FENCE_START, openFence } from '../base/markdown.js';
import { lineStart } from '../base/text.js';
import { boundaryAfter, boundaryBefore } from './graphemes.js';

// Where the head of a text may end, and its tail start, when each has so much room.

/** How many characters an end may give up, to fall between lines or between words. */
export interface Leeway {
  readonly forLine: number;
  readonly forWord: number;
}

export const NO_LEEWAY: Leeway = { forLine: 0, forWord: 0 };

/** No longer rest of a line is taken for a part of a fence. */
const MOST_FENCE_CHARS = 16;

/** Where a head of at most `room` characters ends: after a line, else a word, else a grapheme. */
export function headEndWithin(text: string, room: number, leeway: Leeway): number {
  if (room <= 0) return 0;
  const lineEnd = text.lastIndexOf('\n', room);
  if (lineEnd > 0 && room - lineEnd <= leeway.forLine) return lineEnd;
  const wordEnd = text.lastIndexOf(' ', room);
  const isWordNear = wordEnd > 0 && room - wordEnd <= leeway.forWord;
  return boundaryBefore(text, isWordNear ? wordEnd : room);
}

/** Where a tail of at most `room` characters starts: at a word, else a grapheme. */
export function tailStartWithin(text: string, room: number, leeway: Leeway): number {
  const earliest = text.length - room;
  const toWord = text.slice(earliest - 1, earliest + leeway.forWord).search(/\s/);
  return clearOfFences(text, boundaryAfter(text, earliest + Math.max(0, toWord)));
}

/** Moves a tail's start on where a wrong fence would turn its code and its prose inside out. */
function clearOfFences(text: string, start: number): number {
  const rest = text.slice(start, nextLineStart(text, start + 1));
  const line = text.slice(lineStart(text, start), start) + rest;
  const isInFenceLine = rest.length <= MOST_FENCE_CHARS && openFence(line) !== undefined;
  if (isInFenceLine) return nextLineStart(text, start);
  if (text[start - 1] === '\n') return start;
  // The rest of a line may happen to read as a fence. Two of its marks are too few for one.
  const lookalike = FENCE_START.exec(rest)?.[0];
  return lookalike ? boundaryAfter(text, start + lookalike.length - 2) : start;
}

/** The starts of the lines on either side of a tail's start, unless they would change its size by more than half. */
export function lineStartsNear(text: string, tailStart: number): number[] {
  if (text[tailStart - 1] === '\n') return [];
  const furthest = (text.length - tailStart) / 2;
  const starts = [nextLineStart(text, tailStart), lineStart(text, tailStart)];
  return starts.filter((start) => Math.abs(start - tailStart) <= furthest);
}

/** `offset` itself, if a line starts there. */
function nextLineStart(text: string, offset: number): number {
  const lineEnd = text.indexOf('\n', offset - 1);
  return lineEnd < 0 ? text.length : lineEnd + 1;
}
