import type { CacheBreak, CacheCost } from './cache-break.js';
import { formatNumber } from './wording.js';

/** What a change means for the cache, in the words that the page, `watch` and `diff` all show. */
export interface Verdict {
  /** Whether what was cached stays so. */
  readonly holds: boolean;
  readonly headline: string;
  /** The most important comes first. */
  readonly details: readonly string[];
}

const TOO_SHORT = 'too short for its model to cache by itself';
const HISTORY_IS_LOST = 'The history of a running chat is paid for again';
const UNLESS_CONVERSATION = 'unless it uses compiler.conversation(), which sends the change as an update';

export function verdictOf(cacheBreak: CacheBreak | undefined): Verdict {
  if (!cacheBreak) {
    const headline = 'The system prompts are the same, so the cache holds for the same model and tools.';
    return { holds: true, headline, details: [] };
  }
  const { half, cause } = cacheBreak;
  const place = describePlace(cacheBreak);
  if (half === 'dynamic') {
    const details = [`The dynamic half changes at ${place}.`, `${HISTORY_IS_LOST}, ${UNLESS_CONVERSATION}.`];
    return { holds: true, headline: 'The stable half stays cached.', details };
  }
  return {
    holds: false,
    headline: `The cache breaks ${whereItBreaks(cacheBreak, place)}.`,
    details: [
      wasCached(cacheBreak)
        ? `${formatNumber(cacheBreak.keptTokens)} tokens stay cached. ${whatIsRepaid(cacheBreak)}.`
        : `The stable half was ${TOO_SHORT}.`,
      // Nothing can keep a cache across models or tools.
      cause ? `${HISTORY_IS_LOST} too.` : `${HISTORY_IS_LOST} too, ${UNLESS_CONVERSATION}.`,
    ],
  };
}

/** For a save that changed nothing that is sent. */
export function verdictOfNoChange(reasons: readonly string[]): Verdict {
  return { holds: true, headline: 'The prompt is the same.', details: reasons };
}

/** The verdict as a phrase, for a table. `formatName` writes a section's id. */
export function shortVerdictOf(cost: CacheCost | undefined, formatName: (id: string) => string): string {
  if (!cost) return 'holds';
  const place = formatName(cost.section);
  if (cost.half === 'dynamic') return `holds in the stable half; the dynamic half changes at ${place}`;
  return `breaks ${whereItBreaks(cost, place)}: ${wasCached(cost) ? whatIsRepaid(cost) : `the stable half was ${TOO_SHORT}`}`;
}

function whereItBreaks({ cause }: CacheCost, place: string): string {
  return cause ? `before the prompt starts, at a change of ${cause}` : `in the stable half, at ${place}`;
}

function wasCached({ keptTokens, repaidTokens }: CacheCost): boolean {
  return keptTokens + repaidTokens > 0;
}

function whatIsRepaid({ repaidTokens }: CacheCost): string {
  return `${formatNumber(repaidTokens)} cached tokens must be paid for again`;
}

function describePlace({ section, line, column, file }: CacheBreak): string {
  if (!file) return `${section}, line ${line}, column ${column}`;
  return file.line === undefined ? file.path : `${file.path}, line ${file.line}`;
}
