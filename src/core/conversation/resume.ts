import { findTurnedPrivate } from './changes.js';
import { align, carryOver } from './history.js';
import type { Step } from './step.js';
import type { Asked, Basis, Enclosure, Thread, Told } from './thread.js';
import { forgetText } from './thread.js';

/** What is left of a thread for the present history. */
export interface Resumed {
  /** Unset: the system prompt is to be built afresh. */
  readonly told?: Told;
  readonly enclosures: readonly Enclosure[];
  readonly asked: readonly Asked[];
  /** The place up to which it has sent these very messages. */
  readonly intact: number;
  readonly restarted?: string;
}

/** Keeps as much of a thread as still holds, now that the caller may have edited, cut or compacted the history. */
export function resume(earlier: Thread | undefined, step: Step, fingerprints: readonly string[]): Resumed {
  if (!earlier) return { enclosures: [], asked: [], intact: 0 };
  const alignment = align(earlier.history, fingerprints);
  const { intact } = alignment;

  const isInOpening = (id: string): boolean => earlier.told?.opening.stretches.some((one) => one.id === id) ?? false;
  const turnedPrivate = findTurnedPrivate(step.prompt, isInOpening, earlier.told?.updates ?? []);
  if (turnedPrivate) {
    // Thinking that saw the file must go too, so no answer counts as this thread's own.
    const enclosures = carryOver(forgetText(earlier).enclosures, alignment);
    return { enclosures, asked: [], intact, restarted: `${turnedPrivate} has become private.` };
  }

  const restarted = whyRestart(earlier, step.basis, intact);
  const told = restarted ? undefined : earlier.told;
  const unchanged = told ? unchangedPlace(told, step, intact) : 0;
  const asked = earlier.asked.map((one): Asked => (one.place > unchanged ? { ...one, isStale: true } : one));
  return {
    told: told && toldUpTo(told, unchanged),
    enclosures: carryOver(earlier.enclosures, alignment),
    asked: carryOver(asked, alignment),
    intact,
    restarted,
  };
}

function whyRestart({ told, basis: earlier }: Thread, basis: Basis, intact: number): string | undefined {
  if (!told) return 'restart() was called.';
  if (basis.format !== earlier.format) return 'The format has changed.';
  if (basis.model !== earlier.model) return 'The model has changed.';
  if (basis.tools !== earlier.tools) return 'The tools have changed.';
  if (intact === 0) return 'The first message has changed.';
  // The model reads nothing before such a summary, so it has lost the updates.
  const hasLostUpdates = basis.summary !== earlier.summary && told.updates.length > 0;
  return hasLostUpdates ? 'The provider has compacted the history.' : undefined;
}

/** The place up to which the messages are the same, and each update may stay where it is. */
function unchangedPlace({ updates }: Told, { rules, history }: Step, intact: number): number {
  const precedesAnswer = (place: number): boolean => place >= history.length || history[place]?.role === 'model';
  const misplaced = rules.precedesAnswer ? updates.find(({ place }) => !precedesAnswer(place)) : undefined;
  return misplaced ? Math.min(intact, misplaced.place - 1) : intact;
}

/** The same object if no update is lost, since what it adds up to is cached by identity. */
function toldUpTo(told: Told, end: number): Told {
  const updates = told.updates.filter(({ place }) => place <= end);
  return updates.length === told.updates.length ? told : { ...told, updates };
}
