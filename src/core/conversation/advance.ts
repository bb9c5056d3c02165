import type { Units } from './changes.js';
import { updateBetween } from './changes.js';
import { enclose, withSharedEnclosures } from './enclose.js';
import { intactPlace } from './history.js';
import { resume } from './resume.js';
import type { Step } from './step.js';
import type { Asked, Thread, Threads, Told } from './thread.js';
import { openingOf } from './thread.js';
import { divide, unitsOf } from './units.js';

// A place is a number of messages: 1 is just after the first.

export interface Advanced {
  readonly threads: Threads;
  /** The one of this request's audience. */
  readonly thread: Thread & { readonly told: Told };
  /** The ids of what this request's update tells. */
  readonly toldIds: readonly string[];
  readonly restarted?: string;
  /** Whether the answer that starts at a place may keep its thinking. */
  readonly keepsThinking: (place: number) => boolean;
}

/** Takes a conversation one request further. `known` is `knownUnits`, which the caller may cache. */
export function advance(threads: Threads, step: Step, known: (told: Told) => Units): Advanced {
  const { history, prompt, session, rules } = step;
  const { restricted: isRestricted } = session.run.session;
  const { owner, restricted } = threads;
  const [earlier, other] = isRestricted ? [restricted, owner] : [owner, restricted];
  const fingerprints = history.map(({ fingerprint }) => fingerprint);
  const sharedUpTo = intactPlace(other?.history ?? [], fingerprints);
  // The owner may read what the caller said about a guest's message, but not the other way round.
  const readable = isRestricted ? [] : (restricted?.enclosures ?? []);
  const resumed = withSharedEnclosures(resume(earlier, step, fingerprints), readable, sharedUpTo);

  // The answer starts here. A history may end in its first words, which the model is to continue.
  const place = history.findLastIndex(({ role }) => role !== 'model') + 1;
  const continued = place < history.length ? resumed.asked.find((one) => one.place === place) : undefined;
  const room = roomAt(place, step, continued);

  const { standing, once } = divide(prompt.segments, session.stable.skills.listed);
  const { render } = session.catalog;
  const before = resumed.told ?? { opening: openingOf(standing, prompt.breakpoints, render), updates: [] };
  const update = room.forUpdate ? updateBetween(known(before), unitsOf(standing), render) : undefined;

  // If both audiences have asked here, or thinking is here already, nobody can tell whose answer the history keeps.
  const isContested = place <= sharedUpTo && other?.asked.some((one) => one.place === place);
  const isAnswered = !continued && history.slice(place).some(({ hasThinking }) => hasThinking);
  const asked = [...resumed.asked.filter((one) => one.place < place), continued ?? { place }];
  const thread = {
    basis: step.basis,
    toolOrder: [...new Set([...(earlier?.toolOrder ?? []), ...step.toolNames])],
    history: fingerprints,
    told: update ? { ...before, updates: [...before.updates, { ...update, place }] } : before,
    enclosures: enclose(resumed, once, history, room.forLateText ? place : undefined),
    asked: isContested || isAnswered ? doubtAt(place, asked) : asked,
  };
  const otherThread = other && isContested ? { ...other, asked: doubtAt(place, other.asked) } : other;

  return {
    threads: isRestricted ? { owner: otherThread, restricted: thread } : { owner: thread, restricted: otherThread },
    thread,
    toldIds: update?.changes.map(({ id }) => id) ?? [],
    restarted: resumed.restarted,
    keepsThinking: thinkingRule(thread.asked, rules.bindsThinking, isRestricted),
  };
}

/** What may go just before the answer. What may not waits for a later request. */
function roomAt(
  place: number,
  { history, rules }: Step,
  continued?: Asked,
): Record<'forUpdate' | 'forLateText', boolean> {
  const lastRole = history[place - 1]?.role;
  // An answer that is under way must keep what came before it.
  const isUnderWay = continued !== undefined && !continued.isStale;
  const forUpdate = !isUnderWay && (rules.followsTools || lastRole !== 'tool');
  // Late text has the user's role, so it would part the caller's system message from the answer.
  return { forUpdate, forLateText: forUpdate && !(rules.precedesAnswer && lastRole === 'system') };
}

function doubtAt(place: number, asked: readonly Asked[]): Asked[] {
  return asked.map((one) => (one.place === place ? { ...one, isDoubtful: true } : one));
}

function thinkingRule(
  asked: readonly Asked[],
  bindsThinking: boolean,
  isRestricted: boolean,
): Advanced['keepsThinking'] {
  const surelyOwn = new Map(asked.filter(({ isDoubtful }) => !isDoubtful).map((one) => [one.place, one]));
  return (place) => {
    const origin = surelyOwn.get(place);
    // Bound thinking needs the very text that it was done with.
    if (bindsThinking) return origin !== undefined && !origin.isStale;
    // Thinking from anywhere else may have seen private text.
    return origin !== undefined || !isRestricted;
  };
}
