import { groupBy } from '../core/base/lists.js';
import { joinBlocks } from '../core/base/text.js';
import type { Advanced } from '../core/conversation/advance.js';
import type { Update } from '../core/conversation/changes.js';
import type { HistoryEntry } from '../core/conversation/history.js';
import { defuse } from '../core/conversation/tag.js';
import type { Enclosure } from '../core/conversation/thread.js';
import type { Tree } from '../core/data/tree.js';
import { defuseMessage, partsOf, withoutThinking, withParts, withTexts } from './messages.js';
import type { Shape } from './shapes/shape.js';

/** A request's history, with what a conversation puts into it. */
interface Weaving {
  readonly shape: Shape;
  /** Without the caller's marks. */
  readonly messages: readonly Tree[];
  readonly history: readonly HistoryEntry[];
  readonly advanced: Advanced;
  /** Unset: updates go in the user's message. */
  readonly updateRole?: string;
  readonly hasMarks: boolean;
}

export interface Woven {
  readonly messages: readonly Tree[];
  /** For each place of the caller's history at which an answer may start, the same place among `messages`. */
  readonly places: ReadonlyMap<number, number>;
}

/** Puts our texts among the caller's messages, and takes out the thinking that may not stay. */
export function weave(weaving: Weaving): Woven {
  const { shape, history, advanced } = weaving;
  const updatesAt = groupBy(advanced.thread.told.updates, ({ place }) => String(place));
  const enclosuresAt = groupBy(advanced.thread.enclosures, ({ place }) => String(place));
  const given = weaving.messages.map((message) => defuseMessage(shape, message));
  const messages: Tree[] = [];
  const places = new Map<number, number>();

  for (let start = 0; start < given.length; ) {
    let end = start + 1;
    if (history[start]?.role === 'model') {
      // One answer may be several messages.
      while (history[end]?.role === 'model') end++;
      const answer = given.slice(start, end);
      const hasThinking = history.slice(start, end).some((entry) => entry.hasThinking);
      messages.push(...(hasThinking && !advanced.keepsThinking(start) ? withoutThinking(shape, answer) : answer));
    } else {
      const message = markable(weaving, given[start] as Tree);
      messages.push(...withOurText(weaving, message, enclosuresAt.get(String(end)), updatesAt.get(String(end))));
      places.set(end, messages.length);
    }
    start = end;
  }
  return { messages, places };
}

/** Only a part can take a mark. Every text becomes one, so that a message keeps its form when the mark moves on. */
function markable({ shape, hasMarks }: Weaving, message: Tree): Tree {
  const content = message[shape.partsKey(message)];
  const isText = typeof content === 'string' && content !== '';
  return hasMarks && isText ? withParts(shape, message, partsOf(shape, message)) : message;
}

/** One of the caller's messages, and any of ours that follow it. */
function withOurText(
  weaving: Weaving,
  message: Tree,
  enclosures: readonly Enclosure[] = [],
  updates: readonly Update[] = [],
): Tree[] {
  if (enclosures.length + updates.length === 0) return [message];
  const { shape, updateRole } = weaving;
  const before = enclosures.filter(({ isLate }) => !isLate).map(({ text }) => defuse(text));
  const late = enclosures.filter(({ isLate }) => isLate).map(({ text }) => defuse(text));
  const told = updates.map(({ text }) => text);
  const after = updateRole ? late : [...late, ...told];
  const inUsersRole =
    shape.roleOf(message) === 'user'
      ? [withTexts(shape, message, before, after)]
      : [message, ...ownMessage(weaving, 'user', after)];
  return updateRole ? [...inUsersRole, ...ownMessage(weaving, updateRole, told)] : inUsersRole;
}

/** A message of ours, or none if there is no text for it. */
function ownMessage({ shape, hasMarks }: Weaving, role: string, texts: readonly string[]): Tree[] {
  if (texts.length === 0) return [];
  const content = shape.takesPlainText && !hasMarks ? joinBlocks(texts) : texts.map(shape.textPart);
  return [withParts(shape, { role }, content)];
}
