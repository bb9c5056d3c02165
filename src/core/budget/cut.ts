import { headingAt, type Landmarks, landmarksOf, openFence } from '../base/markdown.js';
import { largestThatFits } from '../base/search.js';
import { lineAt } from '../base/text.js';
import { headEndWithin, type Leeway, lineStartsNear, NO_LEEWAY, tailStartWithin } from './cut-points.js';
import { boundaryBefore, shorten } from './graphemes.js';

// A cut is a head, a marker and a tail. The marker's size depends on what lies between the two, and so do the fences
// that must be closed. So each candidate is put together as a draft, and measured.

/** What a marker may say of the text that it stands for. */
export interface Gap {
  readonly lines?: { readonly from: number; readonly to: number };
  readonly headings: string[];
  readonly moreHeadings: number;
}

export interface Cut {
  readonly text: string;
  /** The lines of which some or all is gone, and how many there are in all. */
  readonly lost: { readonly from: number; readonly to: number; readonly of: number };
}

export interface CutOptions {
  readonly marker: (gap: Gap) => string;
  /** The part of the room that goes to the end of the text. */
  readonly tail: number;
}

/** What stays the same from one draft to the next. */
interface Job extends CutOptions {
  readonly text: string;
  readonly share: number;
  readonly landmarks: Landmarks;
  readonly lastLine: number;
  /** The marker gives lines and headings. */
  readonly isDetailed: boolean;
}

/** The text before `headEnd` and from `tailStart` on is kept. */
interface Ends {
  readonly headEnd: number;
  readonly tailStart: number;
}

type Draft = Cut & Ends;

// These five are parts of the share.
const LEAST_USE = 0.9;
const LINE_END_LEEWAY = 0.08;
const WORD_END_LEEWAY = 0.03;
const MOST_FOR_MARKER = 0.5;
const MOST_FOR_HEADINGS = 0.06;

const MOST_HEADING_CHARS = 600;
const MOST_TITLE_CHARS = 60;
export const NO_DETAIL: Gap = { headings: [], moreHeadings: 0 };

/**
 * Cuts a text that is longer than `share`. The rules, strongest first: stay within the share; split no grapheme;
 * carry a marker; close and reopen code fences; use 90% of the share; fall on a line end.
 */
export function cut(text: string, share: number, options: CutOptions): Cut {
  const lastLine = lineAt(text, text.length);
  const job: Job = { ...options, text, share, landmarks: landmarksOf(text), lastLine, isDetailed: true };
  const chosen = withDetailedMarker(job) ?? neatestDraft({ ...job, isDetailed: false }) ?? withoutMarker(job);
  return { text: chosen.text, lost: chosen.lost };
}

/** Undefined where the detail would crowd out the text. */
function withDetailedMarker(job: Job): Draft | undefined {
  const markerAlone = draftOf(job, { headEnd: 0, tailStart: job.text.length });
  if (markerAlone.text.length > job.share * MOST_FOR_MARKER) return undefined;
  const draft = neatestDraft(job);
  return draft && usesShare(job, draft) ? draft : undefined;
}

/** For a share that is too small for any marker: the head alone, up to any fence that it would leave open. */
function withoutMarker(job: Job): Cut {
  const head = job.text.slice(0, boundaryBefore(job.text, job.share));
  const text = head.slice(0, openFence(head)?.start);
  return { text, lost: lostLines(job, { headEnd: text.length, tailStart: job.text.length }) };
}

/** Of the drafts that use the share: between lines, else words, else anywhere. Undefined if no marker fits. */
function neatestDraft(job: Job): Draft | undefined {
  const { text, share } = job;
  const leeway = { forLine: share * LINE_END_LEEWAY, forWord: share * WORD_END_LEEWAY };
  const byWords = shrinkToFit(job, (room) => endsWithin(job, room, leeway));
  if (!byWords) return undefined;
  for (const tailStart of lineStartsNear(text, byWords.tailStart)) {
    const tailChars = text.length - tailStart;
    const byLines = shrinkToFit(job, (room) => ({ headEnd: headEndWithin(text, room - tailChars, leeway), tailStart }));
    if (byLines && usesShare(job, byLines)) return byLines;
  }
  if (usesShare(job, byWords)) return byWords;
  const fullest = fullestDraft(job);
  return fullest.text.length > byWords.text.length && fullest.text.length <= share ? fullest : byWords;
}

function usesShare({ share }: Job, draft: Draft): boolean {
  return draft.text.length >= share * LEAST_USE;
}

/** Gives up room for text until the marker and the fences fit too. */
function shrinkToFit(job: Job, endsFor: (room: number) => Ends): Draft | undefined {
  let room = job.share;
  while (true) {
    const draft = draftOf(job, endsFor(room));
    const excess = draft.text.length - job.share;
    if (excess <= 0) return draft;
    if (room === 0) return undefined;
    const keptChars = draft.headEnd + job.text.length - draft.tailStart;
    room = Math.max(0, Math.min(room, keptChars) - excess);
  }
}

/** Keeps all that it can, even if that splits a word. */
function fullestDraft(job: Job): Draft {
  const draftWithin = (room: number): Draft => draftOf(job, endsWithin(job, room, NO_LEEWAY));
  return draftWithin(largestThatFits(0, job.share, (room) => draftWithin(room).text.length <= job.share));
}

/** Divides `room` between the head and the tail. The tail gets what the head leaves. */
function endsWithin({ text, tail }: Job, room: number, leeway: Leeway): Ends {
  const headEnd = headEndWithin(text, Math.floor(room * (1 - tail)), leeway);
  return { headEnd, tailStart: tail > 0 ? tailStartWithin(text, room - headEnd, leeway) : text.length };
}

function draftOf(job: Job, ends: Ends): Draft {
  const lost = lostLines(job, ends);
  const gap = job.isDetailed ? { lines: { from: lost.from, to: lost.to }, ...headingsBetween(job, ends) } : NO_DETAIL;
  const parts = [closeFence(job.text.slice(0, ends.headEnd)), job.marker(gap), closeFence(tailOf(job, ends))];
  return { ...ends, text: parts.filter(Boolean).join('\n'), lost };
}

/** A tail that starts inside a code fence opens it again. */
function tailOf({ text, landmarks }: Job, { tailStart }: Ends): string {
  if (tailStart >= text.length) return '';
  const fence = landmarks.fences.find(({ start, end }) => start < tailStart && tailStart < end);
  return fence ? `${fence.opener}\n${text.slice(tailStart)}` : text.slice(tailStart);
}

function closeFence(text: string): string {
  const fence = openFence(text);
  return fence ? `${text}\n${fence.closer}` : text;
}

function lostLines({ text, lastLine }: Job, { headEnd, tailStart }: Ends): Cut['lost'] {
  // Counted back from the end, since the tail is short and the text may be very long.
  const fromLastLost = text.slice(tailStart - 1);
  const to = lastLine - lineAt(fromLastLost, fromLastLost.length) + 1;
  return { from: Math.min(to, lineAt(text, headEnd + 1)), to, of: lastLine };
}

/** As many titles of the lost headings as the marker has room for, and a count of the rest. */
function headingsBetween({ text, landmarks, share }: Job, ends: Ends): Omit<Gap, 'lines'> {
  const { headings } = landmarks;
  const countBefore = (offset: number): number =>
    largestThatFits(0, headings.length, (count) => (headings[count - 1] ?? 0) < offset);
  const end = countBefore(ends.tailStart);
  const titles = new Set<string>();
  let room = Math.min(MOST_HEADING_CHARS, share * MOST_FOR_HEADINGS);
  let next = countBefore(ends.headEnd);
  for (; next < end; next++) {
    const title = shorten(headingAt(text, headings[next] ?? 0).title, MOST_TITLE_CHARS);
    room -= title.length + ', '.length;
    if (room < 0) break;
    if (title) titles.add(title);
  }
  return { headings: [...titles], moreHeadings: end - next };
}
