import { sum } from '../base/lists.js';
import { headingsOf, passageEnd } from '../base/markdown.js';
import { evenCap } from '../base/search.js';
import { foldName, lineAt } from '../base/text.js';
import { type Cut, type CutOptions, cut, NO_DETAIL } from './cut.js';

/** Some whole lines of a text, as they go into the prompt. */
export interface Slice {
  readonly text: string;
  /** How many lines of the file come before it. */
  readonly linesBefore: number;
  /** Counted from its own first line. */
  readonly lost?: Cut['lost'];
}

export interface SparingOptions extends CutOptions {
  /** The headings of the passages to spare, the most important first. */
  readonly keep: readonly string[];
  readonly linesBefore: number;
}

interface Span {
  readonly start: number;
  readonly end: number;
}

/** Cuts a text to `share`, but for the passages of `keep` that fit. The slices are to be joined by line ends. */
export function cutSparing(text: string, share: number, options: SparingOptions): Slice[] {
  const leastGap = options.keep.length > 0 ? options.marker(NO_DETAIL).length : 0;
  const roomBeside = (spans: readonly Span[]): number =>
    share - sum(spans.map(({ start, end }) => end - start)) - (spans.length + gapsBetween(spans, text).length - 1);
  let spared: Span[] = [];
  for (const passage of passagesOf(text, options.keep)) {
    if (spared.some((span) => holds(span, passage))) continue;
    const spans = [...spared.filter((span) => !holds(passage, span)), passage].sort(byStart);
    const needed = sum(gapsBetween(spans, text).map(({ start, end }) => Math.min(end - start, leastGap)));
    if (needed <= roomBeside(spans)) spared = spans;
  }

  const gaps = gapsBetween(spared, text);
  const cap = evenCap(
    gaps.map(({ start, end }) => end - start),
    roomBeside(spared),
  );
  return [...spared, ...gaps].sort(byStart).map((span) => {
    const whole = text.slice(span.start, span.end);
    const linesBefore = options.linesBefore + lineAt(text, span.start) - 1;
    if (spared.includes(span) || whole.length <= cap) return { text: whole, linesBefore };
    const marker: CutOptions['marker'] = ({ lines, ...gap }) =>
      options.marker({ ...gap, lines: lines && { from: lines.from + linesBefore, to: lines.to + linesBefore } });
    return { ...cut(whole, cap, { tail: options.tail, marker }), linesBefore };
  });
}

/** The passages under these headings, each without the line end that closes it. */
export function passagesOf(text: string, titles: readonly string[]): Span[] {
  const headings = titles.length > 0 ? headingsOf(text) : [];
  return titles.flatMap((written) => {
    const wanted = foldName(written.replace(/^#+\s/, '').trim());
    const heading = headings.find(({ title }) => foldName(title) === wanted);
    return heading ? { start: heading.offset, end: (passageEnd(headings, heading) ?? text.length + 1) - 1 } : [];
  });
}

function gapsBetween(spans: readonly Span[], { length }: string): Span[] {
  const starts = [0, ...spans.map(({ end }) => end + 1)];
  return starts
    .map((start, index) => ({ start, end: (spans[index]?.start ?? length + 1) - 1 }))
    .filter(({ start, end }) => start <= end);
}

function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

function byStart(a: Span, b: Span): number {
  return a.start - b.start;
}
