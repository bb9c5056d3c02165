import { lineAt, lineStart } from '../base/text.js';
import type { CountTokens } from '../base/tokens.js';
import { blocksOf } from '../emit/blocks.js';
import type { Facts } from '../generated/types.js';
import type { Prompt } from '../prompt.js';
import { diffLines } from './line-diff.js';
import { type Part, partsOf, type Sectioned } from './parts.js';
import { toolDefinitions } from './tools.js';

/** What `comparePrompts` needs. A prompt saved as JSON has it too. */
export type Comparable = Sectioned & Pick<Prompt, 'text' | 'breakpoints' | 'turnContext'>;

export interface SectionChange {
  readonly id: string;
  readonly cache: Part['cache'];
  readonly change: 'added' | 'removed' | 'changed' | 'moved';
  /** How many tokens it gained, or lost if negative. */
  readonly tokens: number;
  /** A unified diff: each line starts with `@@`, `+`, `-` or a space. */
  readonly lines: readonly string[];
}

/** The first place at which the later prompt departs from the earlier one. */
export interface CacheBreak {
  readonly half: Part['cache'];
  readonly section: string;
  /** Within the section. */
  readonly line: number;
  readonly column: number;
  /** What differs outside the prompt, if that is what breaks it. */
  readonly cause?: string;
  /** The tokens of the cache blocks before it, which are still read from the cache. */
  readonly keptTokens: number;
  /** The tokens from the start of its block to the end of the prompt. The conversation after them is paid again too. */
  readonly repaidTokens: number;
}

export interface Changes {
  readonly sections: readonly SectionChange[];
  /** The diff of `turnContext`, which costs no cache. */
  readonly turnContext: readonly string[];
  readonly stableChanged: boolean;
  /** Unset when the two system prompts are the same. */
  readonly cacheBreak?: CacheBreak;
}

/** A provider's cache belongs to one model, and starts with the tool definitions. */
export function breakBeforePrompt(before: Facts, after: Facts): 'the model' | 'the tool definitions' | undefined {
  const definitions = (facts: Facts): string =>
    JSON.stringify(toolDefinitions(facts).map(({ name, description, parameters }) => [name, description, parameters]));
  if (before.session?.model !== after.session?.model) return 'the model';
  return definitions(before) === definitions(after) ? undefined : 'the tool definitions';
}

/** With `cause`, the cache is already broken before the prompt starts. */
export function comparePrompts(
  before: Comparable,
  after: Comparable,
  countTokens: CountTokens,
  cause?: string,
): Changes {
  const earlier = partsOf(before);
  const later = partsOf(after);
  return {
    sections: compareParts(earlier, later, countTokens),
    turnContext: diffLines(before.turnContext, after.turnContext),
    stableChanged: before.stable !== after.stable,
    cacheBreak: cause
      ? {
          half: 'stable',
          section: later[0]?.id ?? '',
          line: 1,
          column: 1,
          cause,
          keptTokens: 0,
          repaidTokens: countTokens(after.text),
        }
      : findBreak(before, after, earlier, later, countTokens),
  };
}

function compareParts(before: readonly Part[], after: readonly Part[], countTokens: CountTokens): SectionChange[] {
  const earlier = new Map(before.map((part) => [part.id, part]));
  const later = new Set(after.map(({ id }) => id));
  const describe = ({ id, cache }: Part, change: SectionChange['change'], from: string, to: string): SectionChange => ({
    id,
    cache,
    change,
    tokens: countTokens(to) - countTokens(from),
    lines: diffLines(from, to),
  });
  const orderOf = (parts: readonly Part[]): string => parts.map(({ id, cache }) => `${cache} ${id}`).join('\n');
  const oldOrder = orderOf(before.filter(({ id }) => later.has(id)));
  const newOrder = orderOf(after.filter(({ id }) => earlier.has(id)));
  const reordered = new Set(diffLines(oldOrder, newOrder));

  const present = after.flatMap((part) => {
    const was = earlier.get(part.id);
    if (!was) return describe(part, 'added', '', part.text);
    if (was.text !== part.text) return describe(part, 'changed', was.text, part.text);
    return reordered.has(`+${orderOf([part])}`) ? describe(part, 'moved', '', '') : [];
  });
  const removed = before.filter(({ id }) => !later.has(id)).map((part) => describe(part, 'removed', part.text, ''));
  return [...present, ...removed].sort((a, b) => Number(a.cache === 'dynamic') - Number(b.cache === 'dynamic'));
}

function findBreak(
  before: Comparable,
  after: Comparable,
  earlier: readonly Part[],
  later: readonly Part[],
  countTokens: CountTokens,
): CacheBreak | undefined {
  const oldBlocks = blocksOf(before, true).map(({ text }) => text);
  const newBlocks = blocksOf(after, true).map(({ text }) => text);
  const broken = firstDifference(oldBlocks, newBlocks, Object.is);
  if (broken < 0) return undefined;

  const at = firstDifference(earlier, later, (a, b) => a?.text === b?.text && a?.cache === b?.cache);
  const was = earlier[at];
  const now = later[at];
  // Where a section is gone, it is the cause, and not the one that moved up into its place.
  const isGone = was !== undefined && !later.some(({ id, cache }) => id === was.id && cache === was.cache);
  const part = isGone ? was : (now ?? was);
  const offset = was && was.id === now?.id ? sharedStart(was.text, now.text) : 0;
  const text = part?.text ?? '';
  const isStable = before.stable !== after.stable || before.breakpoints.join() !== after.breakpoints.join();
  return {
    half: isStable ? 'stable' : 'dynamic',
    section: part?.id ?? '(a moved breakpoint)',
    line: lineAt(text, offset),
    column: offset - lineStart(text, offset) + 1,
    keptTokens: countTokens(newBlocks.slice(0, broken).join('\n\n')),
    repaidTokens: countTokens(newBlocks.slice(broken).join('\n\n')),
  };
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
