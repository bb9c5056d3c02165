import type { Diagnostic } from '../../core/base/diagnostics.js';
import { groupBy } from '../../core/base/lists.js';
import type { CountTokens } from '../../core/base/tokens.js';
import type { Prompt } from '../../core/prompt.js';
import type { CacheBreak, CacheCost } from '../cache-break.js';
import { comparePrompts, type SectionChange } from '../changes.js';

/** One side's prompt. `real` has private text, so a review takes only numbers and ids from it. */
export interface SidePrompt {
  readonly real: Prompt;
  readonly masked: Prompt;
}

/** A scenario on both sides. A side that lacks it, or cannot compile it, has no prompt. */
export interface Pair {
  readonly name: string;
  readonly isNew: boolean;
  readonly before?: SidePrompt;
  readonly after?: SidePrompt;
}

export interface ScenarioReview {
  readonly name: string;
  readonly change: 'added' | 'removed' | 'changed' | 'same' | 'uncompared';
  /** Of the system prompt and `turnContext` together. */
  readonly tokensBefore?: number;
  readonly tokensAfter?: number;
  readonly cacheBreak?: CacheCost;
}

/** A change that some scenarios share. It has no lines if it only moves the section, or lies in private text. */
export interface SharedEdit extends Pick<SectionChange, 'cache' | 'change' | 'tokens' | 'lines'> {
  readonly scenarios: readonly string[];
}

interface SectionReview {
  readonly id: string;
  readonly edits: readonly SharedEdit[];
}

/** What a change does to a project's prompts. It holds no private text. */
export interface Review {
  readonly base: string;
  readonly commit: string;
  readonly scenarios: readonly ScenarioReview[];
  readonly sections: readonly SectionReview[];
  readonly diagnostics: readonly Diagnostic[];
}

interface ScenarioEdit extends Omit<SharedEdit, 'scenarios'> {
  readonly id: string;
  readonly scenario: string;
}

export function summarize(pairs: readonly Pair[], countTokens: CountTokens): Pick<Review, 'scenarios' | 'sections'> {
  const compared = pairs.map((pair) => compare(pair, countTokens));
  const all = compared.flatMap(({ edits }) => edits);
  const sections = [...groupBy(all, ({ id }) => id)].map(([id, edits]) => ({
    id,
    edits: [...groupBy(edits, identityOfEdit).values()].map((same): SharedEdit => {
      const [{ cache, change, tokens, lines }] = same;
      return { scenarios: same.map(({ scenario }) => scenario), cache, change, tokens, lines };
    }),
  }));
  return { scenarios: compared.map(({ scenario }) => scenario), sections };
}

/** The lines around an edit may differ by scenario, while the edit is the same. */
function identityOfEdit({ cache, change, tokens, lines }: ScenarioEdit): string {
  return JSON.stringify([cache, change, lines.length > 0 ? lines.filter((line) => /^[+-]/.test(line)) : tokens]);
}

function compare(
  { name, isNew, before, after }: Pair,
  countTokens: CountTokens,
): { scenario: ScenarioReview; edits: ScenarioEdit[] } {
  const tokensOf = ({ real }: SidePrompt): number => countTokens(real.text) + countTokens(real.turnContext);
  const sizes = { tokensBefore: before && tokensOf(before), tokensAfter: after && tokensOf(after) };
  if (!after) return { scenario: { name, change: 'removed', ...sizes }, edits: [] };
  if (!before) return { scenario: { name, change: isNew ? 'added' : 'uncompared', ...sizes }, edits: [] };

  const real = comparePrompts(before.real, after.real, countTokens);
  const masked = comparePrompts(before.masked, after.masked, countTokens);
  const edits = real.sections.map(({ id, cache, change, tokens }): ScenarioEdit => {
    const { lines = [] } = masked.sections.find((section) => section.id === id) ?? {};
    return { id, scenario: name, cache, change, tokens, lines };
  });
  if (real.turnContext.length > 0) {
    const tokens = countTokens(after.real.turnContext) - countTokens(before.real.turnContext);
    edits.push({
      id: 'turnContext',
      scenario: name,
      cache: 'turn',
      change: 'changed',
      tokens,
      lines: masked.turnContext,
    });
  }
  const cacheBreak = real.cacheBreak && withoutPlace(real.cacheBreak);
  const change = edits.length > 0 || cacheBreak ? 'changed' : 'same';
  return { scenario: { name, change: isNew ? 'added' : change, ...sizes, cacheBreak }, edits };
}

function withoutPlace({ half, section, cause, keptTokens, repaidTokens }: CacheBreak): CacheCost {
  return { half, section, cause, keptTokens, repaidTokens };
}
