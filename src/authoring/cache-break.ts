import { lineAt, lineStart } from '../core/base/text.js';
import type { CountTokens } from '../core/base/tokens.js';
import type { Prompt, Segment } from '../core/prompt.js';
import { type PrintedSection, sectionsOf, textOf } from '../core/segments.js';
import { schemaText } from '../core/session/tools.js';
import type { Catalog } from '../core/template/catalog.js';
import { blocksOf } from '../requests/blocks.js';
import { isLongEnoughToCache } from './cache-minimum.js';
import { templateLineOf } from './template-line.js';

/** What `comparePrompts` needs. A prompt that 0.1.0 saved does not know its model and tools. */
export type Comparable = Pick<
  Prompt,
  'text' | 'stable' | 'dynamic' | 'breakpoints' | 'turnContext' | 'segments' | 'model'
> &
  Partial<Pick<Prompt, 'tools' | 'toolNotes' | 'modelTraits'>> & {
    /** Those that it was made from. With them, a break is traced to the line of a template. */
    readonly templates?: Catalog['templates'];
  };

/** The first place at which the later prompt departs from the earlier one. */
export interface CacheBreak {
  readonly half: 'stable' | 'dynamic';
  readonly section: string;
  /** Within the section's text. */
  readonly line: number;
  readonly column: number;
  /** The same place in the template, workspace file or skill that the text comes from. */
  readonly file?: { readonly path: string; readonly line?: number };
  /** What differs outside the prompt, if that is what breaks it. */
  readonly cause?: string;
  /** The tokens of the cache blocks before it, which are still read from the cache. */
  readonly keptTokens: number;
  /** The tokens that were cached, and are no longer. The dynamic half never was, so it does not count. */
  readonly repaidTokens: number;
}

/** A break without its exact place, which may lie in a private file. */
export type CacheCost = Omit<CacheBreak, 'line' | 'column' | 'file'>;

/** A provider's cache belongs to one model, and starts with the tool definitions. */
export function breakBeforePrompt(
  before: Comparable,
  after: Comparable,
): 'the model' | 'the tool definitions' | undefined {
  if (!before.tools || !after.tools) return undefined;
  if (before.model !== after.model) return 'the model';
  const definitions = ({ tools = [], toolNotes = {} }: Comparable): string =>
    tools.map((tool) => schemaText(tool) && schemaText(tool, toolNotes[tool.name])).join('');
  return definitions(before) === definitions(after) ? undefined : 'the tool definitions';
}

/** The sections of the two halves. */
export function systemSections({ segments }: Pick<Prompt, 'segments'>): PrintedSection[] {
  return sectionsOf(segments).filter(({ surface }) => surface !== 'turn');
}

/** Undefined if the cache holds to the end of the system prompt. */
export function findBreak(before: Comparable, after: Comparable, countTokens: CountTokens): CacheBreak | undefined {
  const cause = breakBeforePrompt(before, after);
  const oldBlocks = blocksOf(before, true);
  const broken = cause ? 0 : firstDifference(oldBlocks, blocksOf(after, true), (a, b) => a?.text === b?.text);
  if (broken < 0) return undefined;

  const cached = oldBlocks.filter(({ isCached }) => isCached).map(({ text }) => text);
  const cachedTokens = (blocks: readonly string[]): number => {
    const tokens = countTokens(blocks.join('\n\n'));
    return isLongEnoughToCache(before, tokens, countTokens) ? tokens : 0;
  };
  const keptTokens = cachedTokens(cached.slice(0, broken));
  const cost = { keptTokens, repaidTokens: cachedTokens(cached) - keptTokens };
  if (cause) return { half: 'stable', section: after.segments[0]?.section ?? '', line: 1, column: 1, cause, ...cost };
  const isStable = before.stable !== after.stable || before.breakpoints.join() !== after.breakpoints.join();
  return { half: isStable ? 'stable' : 'dynamic', ...placeOfBreak(before, after), ...cost };
}

function placeOfBreak(before: Comparable, after: Comparable): Pick<CacheBreak, 'section' | 'line' | 'column' | 'file'> {
  const earlier = systemSections(before);
  const later = systemSections(after);
  const at = firstDifference(earlier, later, (a, b) => a?.text === b?.text && a?.surface === b?.surface);
  const was = earlier[at];
  const now = later[at];
  // Where a section is gone, it is the cause, and not the one that moved up into its place.
  const isGone = was !== undefined && !later.some(({ id, surface }) => id === was.id && surface === was.surface);
  if (isGone || !now) return { section: was?.id ?? '(a moved breakpoint)', line: 1, column: 1 };

  // With its line end, a last line that is kept does not count as changed when one is added after it.
  const text = `${now.text}\n`;
  const isEdited = was?.id === now.id;
  const offset = isEdited ? sharedStart(`${was.text}\n`, text) : 0;
  return {
    section: now.id,
    line: lineAt(text, offset),
    column: offset - lineStart(text, offset) + 1,
    file: (isEdited && removedAt(was, now, offset)) || sourceAt(now, offset, after.templates),
  };
}

/** The file or skill that stood at `offset`, if it is gone. */
function removedAt(was: PrintedSection, now: PrintedSection, offset: number): CacheBreak['file'] {
  const { id, origin } = segmentAt(was, offset).segment;
  const isGone = !now.segments.some((segment) => segment.id === id);
  return isGone && (origin.kind === 'file' || origin.kind === 'skill') ? { path: origin.name } : undefined;
}

function sourceAt(section: PrintedSection, offset: number, templates: Comparable['templates']): CacheBreak['file'] {
  const { segment, index, start } = segmentAt(section, offset);
  const { kind, name, lines } = segment.origin;
  if (kind === 'skill') return { path: name };
  const text = `${segment.text}\n`;
  if (kind === 'file') {
    const line = lineAt(text, offset - start);
    const range = lines?.findLast(({ at = 1 }) => at <= line);
    return { path: name, line: range && Math.min(range.to + 1, range.from + line - (range.at ?? 1)) };
  }
  if (kind !== 'template' || !templates) return undefined;
  const above = textOf(section.segments.slice(0, index).filter(({ origin }) => origin.name === name));
  const lineEnd = text.indexOf('\n', offset - start);
  return templateLineOf(above + (lineEnd < 0 ? text : text.slice(0, lineEnd)), name, templates);
}

/** Past the section's end, its last segment. */
function segmentAt({ segments }: PrintedSection, offset: number): { segment: Segment; index: number; start: number } {
  let index = 0;
  let start = 0;
  for (const { text } of segments.slice(0, -1)) {
    if (offset < start + text.length) break;
    start += text.length;
    index++;
  }
  return { segment: segments[index] as Segment, index, start };
}

/** -1 if the lists are the same. */
function firstDifference<T>(a: readonly T[], b: readonly T[], isSame: (one?: T, other?: T) => boolean): number {
  const longer = a.length > b.length ? a : b;
  return longer.findIndex((_, index) => !isSame(a[index], b[index]));
}

/** How many characters both texts start with. */
function sharedStart(a: string, b: string): number {
  let length = 0;
  while (length < b.length && a[length] === b[length]) length++;
  return length;
}
