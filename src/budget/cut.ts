import { lineAt, lineStart } from '../base/text.js';
import { boundaryAfter, boundaryBefore, shorten } from './graphemes.js';
import { type Outline, openFence, outlineOf } from './outline.js';

/** What a marker may say of the text that it stands for. */
export interface Gap {
  readonly lines?: { readonly from: number; readonly to: number };
  readonly headings: string[];
  readonly moreHeadings: number;
}

export interface Cut {
  readonly text: string;
  /** The lines of which some or all is gone. */
  readonly lost: { readonly from: number; readonly to: number };
}

export interface CutOptions {
  readonly marker: (gap: Gap) => string;
  /** The part of the room that goes to the end of the text. */
  readonly tail: number;
}

const LEAST_USE = 0.9;
const LINE_END_SLACK = 0.08;
const WORD_END_SLACK = 0.03;
const HEADINGS_SHARE = 0.06;
const MOST_HEADING_CHARS = 600;
const MOST_TITLE_CHARS = 60;

/**
 * Cuts a text that is longer than `share`. The rules, strongest first: stay within the share; split no grapheme;
 * carry a marker; close and reopen code fences; use 90% of the share; fall on a line end.
 */
export function cut(text: string, share: number, options: CutOptions): Cut {
  const outline = outlineOf(text);
  const lastLine = lineAt(text, text.length);
  const lostBetween = (headEnd: number, tailStart: number): Cut['lost'] => {
    const tail = text.slice(tailStart - 1);
    const to = lastLine - lineAt(tail, tail.length) + 1;
    return { from: Math.min(to, lineAt(text, headEnd + 1)), to };
  };

  const assemble = (headEnd: number, tailStart: number, isDetailed: boolean): Cut => {
    const lost = lostBetween(headEnd, tailStart);
    const gap = isDetailed ? { lines: lost, ...headingsBetween(outline, headEnd, tailStart, share) } : NO_DETAIL;
    const reopened = outline.fences.find(({ start, end }) => start < tailStart && tailStart < end);
    const tail = tailStart < text.length ? (reopened ? `${reopened.opener}\n` : '') + text.slice(tailStart) : '';
    const parts = [closeFence(text.slice(0, headEnd)), options.marker(gap), closeFence(tail)];
    return { text: parts.filter(Boolean).join('\n'), lost };
  };

  /** Gives up room until the whole fits. With `fixedTail`, only the head gives way. */
  const fit = (isDetailed: boolean, fixedTail?: number): (Cut & { readonly tailStart: number }) | undefined => {
    for (let room = share; ; ) {
      const headRoom = fixedTail === undefined ? Math.floor(room * (1 - options.tail)) : room - text.length + fixedTail;
      if (headRoom < 0) return undefined;
      const headEnd = headEndFor(text, headRoom, share);
      const tailStart = fixedTail ?? (options.tail > 0 ? tailStartFor(text, room - headEnd, share) : text.length);
      const result = assemble(headEnd, tailStart, isDetailed);
      if (result.text.length <= share) return { ...result, tailStart };
      if (room === 0) return undefined;
      room = Math.max(0, headEnd + text.length - tailStart - (result.text.length - share));
    }
  };

  /** Moves the tail to the start of a line, on either side, if the parts stay in proportion and the share is used. */
  const fitToLines = (isDetailed: boolean): Cut | undefined => {
    const rough = fit(isDetailed);
    if (!rough) return undefined;
    const slack = (text.length - rough.tailStart) / 2;
    const moved = [nextLineStart(text, rough.tailStart), lineStart(text, rough.tailStart)]
      .filter(
        (start) =>
          start !== rough.tailStart && Math.abs(start - rough.tailStart) <= slack && text[rough.tailStart - 1] !== '\n',
      )
      .map((start) => fit(isDetailed, start));
    return moved.find((one) => one && one.text.length >= share * LEAST_USE) ?? rough;
  };

  // Detail in the marker must not crowd out the text.
  const hasRoomForDetail = assemble(0, text.length, true).text.length <= share / 2;
  const marked = (hasRoomForDetail ? fitToLines(true) : undefined) ?? fitToLines(false);
  if (marked) return marked;
  const head = text.slice(0, boundaryBefore(text, share));
  const bare = head.slice(0, openFence(head)?.start);
  return { text: bare, lost: lostBetween(bare.length, text.length) };
}

const NO_DETAIL: Gap = { headings: [], moreHeadings: 0 };

function headEndFor(text: string, room: number, share: number): number {
  const lineEnd = text.lastIndexOf('\n', room);
  if (lineEnd > 0 && room - lineEnd <= share * LINE_END_SLACK) return lineEnd;
  const wordEnd = text.lastIndexOf(' ', room);
  return boundaryBefore(text, wordEnd > 0 && room - wordEnd <= share * WORD_END_SLACK ? wordEnd : room);
}

function tailStartFor(text: string, room: number, share: number): number {
  const earliest = text.length - room;
  const toWord = text.slice(earliest - 1, earliest + share * WORD_END_SLACK).search(/\s/);
  let start = boundaryAfter(text, earliest + Math.max(0, toWord));
  const startsLikeFence = /[ \t]*(`{3,}|~{3,})/y;
  startsLikeFence.lastIndex = lineStart(text, start);
  // Half a fence line, or the rest of a line that happens to read as one, would turn code and prose inside out.
  if (startsLikeFence.test(text) && text.indexOf('\n', start) - start < MOST_TITLE_CHARS)
    return nextLineStart(text, start);
  startsLikeFence.lastIndex = start;
  if (text[start - 1] !== '\n' && startsLikeFence.test(text))
    start = boundaryAfter(text, startsLikeFence.lastIndex - 2);
  return start;
}

/** `offset` itself, if a line starts there. */
function nextLineStart(text: string, offset: number): number {
  return text.indexOf('\n', offset - 1) + 1 || text.length;
}

function closeFence(text: string): string {
  const fence = openFence(text);
  return fence ? `${text}\n${fence.closer}` : text;
}

function headingsBetween({ headings }: Outline, from: number, to: number, share: number): Omit<Gap, 'lines'> {
  const lost = headings.filter(({ offset, title }) => offset >= from && offset < to && title !== '');
  const titles = new Set<string>();
  let room = Math.min(MOST_HEADING_CHARS, share * HEADINGS_SHARE);
  let named = 0;
  for (const { title } of lost) {
    const short = shorten(title, MOST_TITLE_CHARS);
    if (!titles.has(short)) room -= short.length + 2;
    if (room < 0) break;
    titles.add(short);
    named++;
  }
  return { headings: [...titles], moreHeadings: lost.length - named };
}
