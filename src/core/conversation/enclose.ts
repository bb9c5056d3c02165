import type { HistoryEntry } from './history.js';
import type { Resumed } from './resume.js';
import type { Enclosure } from './thread.js';
import type { MessageText } from './units.js';

/** Takes on what the caller said of the messages, up to `sharedUpTo`, that only the other thread has sent. */
export function withSharedEnclosures(resumed: Resumed, others: readonly Enclosure[], sharedUpTo: number): Resumed {
  const { enclosures, intact } = resumed;
  const isOwn = (one: Enclosure): boolean => enclosures.some(({ id, place }) => id === one.id && place === one.place);
  const shared = others.filter((one) => one.isCallers && one.place > intact && one.place <= sharedUpTo && !isOwn(one));
  return { ...resumed, enclosures: [...enclosures, ...shared] };
}

/**
 * Gives the person's newest message each text that it lacks. A message that has been sent must stay as it is, so then
 * they go to `latePlace`. Without one, they wait.
 */
export function enclose(
  { enclosures, asked, intact }: Resumed,
  texts: readonly MessageText[],
  history: readonly HistoryEntry[],
  latePlace: number | undefined,
): Enclosure[] {
  const newest = history.findLastIndex(({ role }) => role === 'person') + 1;
  // A text that came along with a moved message is only likely to be its own, so the present facts win.
  const isSuperseded = ({ id, place }: Enclosure): boolean =>
    place > intact && place >= newest && texts.some((text) => text.id === id);
  const kept = enclosures.filter((one) => !isSuperseded(one));
  const lacking = texts.filter(({ id }) => !kept.some((one) => one.id === id && one.place >= newest));

  const isUnsent = newest > 0 && !asked.some(({ place, isStale }) => place >= newest && !isStale);
  if (isUnsent) return [...kept, ...lacking.map((text) => ({ ...text, place: newest }))];
  if (latePlace === undefined) return kept;
  return [...kept, ...lacking.map((text): Enclosure => ({ ...text, place: latePlace, isLate: true }))];
}
