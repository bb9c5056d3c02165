import { sum } from '../base/lists.js';
import { largestThatFits } from '../base/search.js';
import { type Budget, type FittedFile, injectedChars } from './files.js';
import type { SkillList } from './skills.js';

/** How a half of the prompt is made smaller. */
export interface Squeeze {
  /** From 0 to 1: what is left of the files and the skills list. */
  readonly factor: number;
  /** The ids of the sections that are dropped. */
  readonly dropped: ReadonlySet<string>;
}

export const NO_SQUEEZE: Squeeze = { factor: 1, dropped: new Set() };

const STEPS = 4096;
// Less than this would be no use to the model.
export const LEAST_FILE_CHARS = 200;
const LEAST_SKILLS_CHARS = 400;

/** What a squeeze leaves of `natural` characters. */
export function shrunk(natural: number, least: number, { factor }: Squeeze): number {
  return Math.min(natural, Math.max(least, Math.floor(natural * factor)));
}

export function squeezedFiles(natural: readonly FittedFile[], squeeze: Squeeze, setting: string): Budget {
  const least = sum(natural.map(({ text }) => Math.min(text.length, LEAST_FILE_CHARS)));
  return { chars: shrunk(injectedChars(natural), least, squeeze), setting };
}

export function squeezedSkills(natural: SkillList, squeeze: Squeeze): Budget {
  return { chars: shrunk(natural.text.length, LEAST_SKILLS_CHARS, squeeze), setting: 'prompt.maxTokens' };
}

/**
 * For a text that is too long as it is: the gentlest squeeze that brings `tokensOf` within `limit`, else the hardest.
 * `droppable` has the sections that may go, in the order in which they do, once `factorBeforeDropping` is not enough.
 */
export function squeezeTo(
  limit: number,
  droppable: readonly string[],
  factorBeforeDropping: number,
  tokensOf: (squeeze: Squeeze) => number,
): Squeeze {
  const firstOf = (count: number): Set<string> => new Set(droppable.slice(0, count));
  // The most sections whose loss is still not enough, or -1 if none need go.
  const tooFew = largestThatFits(
    -1,
    droppable.length - 1,
    (count) => tokensOf({ factor: factorBeforeDropping, dropped: firstOf(count) }) > limit,
  );
  const dropped = firstOf(tooFew + 1);
  const fits = (factor: number): boolean => tokensOf({ factor, dropped }) <= limit;
  const steps = fits(0) ? largestThatFits(0, STEPS, (step) => fits(step / STEPS)) : 0;
  return { factor: steps / STEPS, dropped };
}
