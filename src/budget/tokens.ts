import { largestThatFits } from './search.js';

/** How a half of the prompt is made smaller. */
export interface Squeeze {
  /** From 0 to 1: what is left of the files and the skills list. */
  readonly factor: number;
  /** The ids of the sections that are dropped. */
  readonly dropped: ReadonlySet<string>;
}

export const NO_SQUEEZE: Squeeze = { factor: 1, dropped: new Set() };

const STEPS = 4096;
const FACTOR_BEFORE_DROPPING = 0.5;

/**
 * The gentlest squeeze under which `tokensOf` is within `limit`, or the hardest one if none is.
 * `droppable` has the sections that may go, in the order in which they do.
 */
export function squeezeTo(
  limit: number,
  droppable: readonly string[],
  tokensOf: (squeeze: Squeeze) => number,
): Squeeze {
  if (tokensOf(NO_SQUEEZE) <= limit) return NO_SQUEEZE;
  const dropped = new Set<string>();
  const fits = (factor: number): boolean => tokensOf({ factor, dropped }) <= limit;
  for (const id of droppable) {
    if (fits(FACTOR_BEFORE_DROPPING)) break;
    dropped.add(id);
  }
  const steps = fits(0) ? largestThatFits(0, STEPS, (step) => fits(step / STEPS)) : 0;
  return { factor: steps / STEPS, dropped };
}
