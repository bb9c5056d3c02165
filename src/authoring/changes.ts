import { isDeepStrictEqual } from 'node:util';
import type { CountTokens } from '../core/base/tokens.js';
import type { Compiled } from '../core/pipeline.js';
import type { Surface } from '../core/prompt.js';
import type { PrintedSection } from '../core/segments.js';
import { breakBeforePrompt, type CacheBreak, type Comparable, findBreak, systemSections } from './cache-break.js';
import { diffLines } from './line-diff.js';

export interface SectionChange {
  readonly id: string;
  readonly cache: Surface;
  readonly change: 'added' | 'removed' | 'changed' | 'moved';
  /** How many tokens it gained, or lost if negative. */
  readonly tokens: number;
  /** A unified diff: each line starts with `@@`, `+`, `-` or a space. */
  readonly lines: readonly string[];
}

export interface Changes {
  readonly sections: readonly SectionChange[];
  /** The diff of `turnContext`, which costs no cache. */
  readonly turnContext: readonly string[];
  readonly stableChanged: boolean;
  /** Unset when the two system prompts are the same. */
  readonly cacheBreak?: CacheBreak;
}

export function comparable({ prompt, project }: Compiled): Comparable {
  return { ...prompt, templates: project.catalog.templates };
}

/** Whether a provider is sent the same for both. */
export function areAlike(a: Comparable, b: Comparable): boolean {
  const sent = (prompt: Comparable): unknown => [prompt.stable, prompt.breakpoints, prompt.dynamic, prompt.turnContext];
  return isDeepStrictEqual(sent(a), sent(b)) && !breakBeforePrompt(a, b);
}

export function comparePrompts(before: Comparable, after: Comparable, countTokens: CountTokens): Changes {
  return {
    sections: compareSections(systemSections(before), systemSections(after), countTokens),
    turnContext: diffLines(before.turnContext, after.turnContext),
    stableChanged: before.stable !== after.stable,
    cacheBreak: findBreak(before, after, countTokens),
  };
}

export function compareSections(
  before: readonly PrintedSection[],
  after: readonly PrintedSection[],
  countTokens: CountTokens,
): SectionChange[] {
  const earlier = new Map(before.map((section) => [section.id, section]));
  const later = new Set(after.map(({ id }) => id));
  const describe = (
    { id, surface }: PrintedSection,
    change: SectionChange['change'],
    from: string,
    to: string,
  ): SectionChange => ({
    id,
    cache: surface,
    change,
    tokens: countTokens(to) - countTokens(from),
    lines: diffLines(from, to),
  });
  const orderOf = (sections: readonly PrintedSection[]): string =>
    sections.map(({ id, surface }) => `${surface} ${id}`).join('\n');
  const oldOrder = orderOf(before.filter(({ id }) => later.has(id)));
  const newOrder = orderOf(after.filter(({ id }) => earlier.has(id)));
  const reordered = new Set(diffLines(oldOrder, newOrder));

  const present = after.flatMap((section) => {
    const was = earlier.get(section.id);
    if (!was) return describe(section, 'added', '', section.text);
    if (was.text !== section.text) return describe(section, 'changed', was.text, section.text);
    return reordered.has(`+${orderOf([section])}`) ? describe(section, 'moved', '', '') : [];
  });
  const removed = before
    .filter(({ id }) => !later.has(id))
    .map((section) => describe(section, 'removed', section.text, ''));
  return [...present, ...removed].sort((a, b) => Number(a.cache === 'dynamic') - Number(b.cache === 'dynamic'));
}
