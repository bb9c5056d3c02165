import { lineAt } from '../base/text.js';
import type { Origin } from '../prompt.js';

// How a rendered template tells where each piece of its text came from. The text of a file, a plugin or the caller
// reaches it as a Quote, which prints between two marks. A mark is a token between two NULs, and no other text that a
// template prints can have a NUL.

/** What a stretch of text belongs to. Without an origin, it counts as the text around it. */
export interface Label {
  readonly id: string;
  readonly origin?: Origin;
}

/** A stretch of rendered text. Without a label, it is the template's own. */
export interface Piece {
  label?: Label;
  text: string;
}

const MARK = '\0';
/** Opens a quoted text. */
const QUOTE = '"';
/** Opens what one round of a loop printed about an item, such as a file in its wrapper. */
const ITEM = '(';
const CLOSE = `${MARK})${MARK}`;
const LABEL = Symbol('label');

/** Text that carries its marks. Helpers that look at a value see `text`. */
export class Quote {
  readonly marked: string;
  readonly text: string;
  /** An own property, since templates may ask any text for it. */
  readonly length: number;

  constructor(marked: string, text = unmarked(marked)) {
    this.marked = marked;
    this.text = text;
    this.length = text.length;
  }

  toJSON(): string {
    return this.text;
  }
}

/** Data for a template, in which any text may be a quote. */
export type Quoting<Data> = Data extends string
  ? Data | Quote
  : Data extends object
    ? { [Key in keyof Data]: Quoting<Data[Key]> }
    : Data;

/** An empty text stays as it is, so that `{{#if}}` finds it false. */
export function quote(label: Label, marked: string, text = marked): Quote | '' {
  return marked && new Quote(withMarks(QUOTE, label, marked), text);
}

export function joinQuotes(quotes: readonly (Quote | '')[]): Quote | '' {
  const marked = quotes.flatMap((one) => (one ? one.marked : [])).join('\n\n');
  return marked && new Quote(marked);
}

/** Has whatever a loop prints about `item` belong to `label`. */
export function labelled<Item extends object>(label: Label, item: Item): Item {
  return Object.assign(item, { [LABEL]: label });
}

export function markItem(item: unknown, marked: string): string {
  const label = (item as { [LABEL]?: Label } | undefined)?.[LABEL];
  return label ? withMarks(ITEM, label, marked) : marked;
}

/** The marks go inside the white space at either end, which templates trim and test. */
function withMarks(kind: string, label: Label, marked: string): string {
  const body = marked.trim();
  if (body === '') return marked;
  const start = marked.length - marked.trimStart().length;
  const opening = MARK + kind + JSON.stringify(label) + MARK;
  return marked.slice(0, start) + opening + body + CLOSE + marked.slice(start + body.length);
}

export function unmarked(marked: string): string {
  return marked.includes(MARK) ? marked.replace(/\0[^\0]*\0/g, '') : marked;
}

/** A text that no template may take for marks. */
export function withoutNul(text: string): string {
  return text.includes(MARK) ? text.replaceAll(MARK, '') : text;
}

/** Changes the text between the marks. */
export function mapQuote({ marked }: Quote, change: (text: string) => string): Quote {
  const parts = marked.split(MARK).map((part, index) => (index % 2 === 0 ? change(part) : part));
  return new Quote(parts.join(MARK));
}

/** The marks of a quote without its text, for a helper that prints that text in a form of its own. */
export function marksOf(quoted: Quote): string {
  return mapQuote(quoted, () => '').marked;
}

/** Takes a rendered template apart. `quoted` hears the id of each quote that was printed. */
export function piecesOf(marked: string, quoted: Set<string>): Piece[] {
  if (!marked.includes(MARK)) return [{ text: marked }];
  const pieces: Piece[] = [];
  const open: (Label | undefined)[] = [];
  for (const [index, part] of marked.split(MARK).entries()) {
    if (index % 2 === 0) append(pieces, open.at(-1), part);
    else if (part === ')') open.pop();
    else {
      const label: Label = JSON.parse(part.slice(1));
      if (part.startsWith(QUOTE)) quoted.add(label.id);
      open.push(label.origin ? label : open.at(-1));
    }
  }
  return pieces;
}

/** A piece takes the white space after it, so that none is blank and each starts on a line of its own if it can. */
function append(pieces: Piece[], label: Label | undefined, text: string): void {
  const last = pieces.at(-1);
  if (text === '') return;
  if (!last || (pieces.length === 1 && last.text.trim() === '')) {
    pieces[0] = { label, text: (last?.text ?? '') + text };
  } else if (last.label?.id === label?.id || text.trim() === '') {
    if (label?.origin?.lines && label.id === last.label?.id) last.label = movedDown(label, last.text);
    last.text += text;
  } else {
    const lineStart = text.lastIndexOf('\n', text.search(/\S/)) + 1;
    last.text += text.slice(0, lineStart);
    pieces.push({ label, text: text.slice(lineStart) });
  }
}

/** The label of a quote that follows `before`, such as a file's opening tag, in its piece. */
function movedDown({ id, origin }: Label, before: string): Label {
  const linesDown = lineAt(before, before.length) - 1;
  const lines = origin?.lines?.map((range) => ({ ...range, at: (range.at ?? 1) + linesDown }));
  return { id, origin: origin && { ...origin, lines } };
}
