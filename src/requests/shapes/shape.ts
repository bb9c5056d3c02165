import { fail } from '../../core/base/diagnostics.js';
import type { Tree } from '../../core/data/tree.js';
import { isTree } from '../../core/data/tree.js';
import type { ModelTraits } from '../../generated/types.js';
import type { HalvesWithMarkLimit } from '../blocks.js';

/** What a conversation needs to know of one SDK's requests. No function here changes its argument. */
export interface Shape<Options = object> {
  /** Throws if the request is not of this shape, or leaves its history with the provider. */
  readonly read: (request: Tree) => ReadRequest;
  readonly write: (request: Tree, content: RequestContent, options: Options) => Tree;
  readonly roleOf: (message: Tree) => Role;
  /** The key under which a message has its text or its list of parts. */
  readonly partsKey: (message: Tree) => string;
  readonly textPart: (text: string) => Tree;
  /** A message's content may be one text, which is all that some servers take. */
  readonly takesPlainText?: boolean;
  readonly isToolResult: (part: Tree) => boolean;
  /** Whether a part of an answer is thinking or a tool call, which are never altered. */
  readonly isVerbatim: (part: Tree) => boolean;
  /** Whether one of a turn's calls has no result yet, so that any text after the others' results would end the turn. */
  readonly hasOpenCall?: (parts: readonly Tree[]) => boolean;
  /** Whether a message or a part is the provider's summary, which takes the place of all before it. */
  readonly isSummary?: (node: Tree) => boolean;
  /** An answer without its thinking: the same object if it has none, and undefined if it is nothing else. */
  readonly withoutThinking: (message: Tree) => Tree | undefined;
  /** For the rest of an answer whose thinking was dropped. */
  readonly detach?: (message: Tree) => Tree;
  /** A message, part or tool without the caller's mark: the same object if it has none, and undefined if it is one. */
  readonly withoutMark: (node: Tree) => Tree | undefined;
  /** The role of an update's own message, for a model that takes one. */
  readonly updateRole?: 'system' | 'developer';
  /** Such a message must be the last, or stand just before an answer. */
  readonly updatePrecedesAnswer?: boolean;
  /** How to mark the history, if the model gets marks. */
  readonly marking: (traits: ModelTraits, options: Options) => Marking | undefined;
}

/** `tool` is for an API that gives results a message of their own. */
type Role = 'user' | 'tool' | 'model' | 'system';

interface ReadRequest {
  readonly model?: unknown;
  /** The caller's own system prompt, in any of the SDK's forms. */
  readonly system: unknown;
  readonly messages: readonly Tree[];
  /** A list, or a map by name. */
  readonly tools?: unknown;
}

interface RequestContent {
  readonly opening: HalvesWithMarkLimit;
  readonly messages: readonly Tree[];
  readonly tools?: object;
}

export interface Marking {
  /** Where a mark finds an earlier one at any distance, the provider keeps one of the four for itself. */
  readonly looksFarBack: boolean;
  /** Unset: any part can take a mark. */
  readonly canMark?: (part: Tree, message: Tree) => boolean;
  /** What takes the place of a part to mark it. */
  readonly marked: (part: Tree) => Tree[];
}

/** Stands where thinking was dropped, for the providers that refuse an empty answer, or one with no thinking. */
export const LEFT_OUT = '…';

export function expectMessages(value: unknown, key: string): Tree[] {
  if (Array.isArray(value) && value.every(isTree)) return value;
  const hint = "Pass the SDK's own request, with the history in it, and name that SDK's format.";
  return fail('request-invalid', `The request's ${key} must be a list of messages.`, { hint });
}

/** Refuses a request in which any of `keys` is set. */
export function refuseKeptHistory(holder: unknown, keys: readonly string[]): void {
  const key = keys.find((one) => isTree(holder) && holder[one]);
  if (key === undefined) return;
  const message = `With ${key}, the provider keeps the history, so promptc cannot see or place its updates in it.`;
  fail('request-history-kept', message, { hint: `Leave ${key} out, and send the whole history with each request.` });
}

/** The same object if it has none of the keys. */
export function without(node: Tree, ...keys: string[]): Tree {
  if (!keys.some((key) => key in node)) return node;
  return Object.fromEntries(Object.entries(node).filter(([key]) => !keys.includes(key)));
}

/** A message whose content lacks some parts. The same object if it had none of them. */
export function withoutParts(message: Tree, isUnwanted: (part: Tree) => boolean): Tree {
  const { content } = message;
  if (!Array.isArray(content) || !content.some(isUnwanted)) return message;
  return { ...message, content: content.filter((part) => !isUnwanted(part)) };
}

/** Whether some call's id is among no result's. */
export function isAnyUnanswered(callIds: readonly unknown[], resultIds: readonly unknown[]): boolean {
  const answered = new Set(resultIds);
  return callIds.some((id) => !answered.has(id));
}

/** Separates the system messages that open a list from the history after them. */
export function splitSystem(messages: readonly Tree[]): { system: Tree[]; messages: Tree[] } {
  const first = messages.findIndex(({ role }) => role !== 'system' && role !== 'developer');
  const count = first === -1 ? messages.length : first;
  return { system: messages.slice(0, count), messages: messages.slice(count) };
}

/** The roles that most SDKs share. */
export function commonRole({ role }: Tree): Role {
  if (role === 'assistant') return 'model';
  if (role === 'tool' || role === 'function') return 'tool';
  return role === 'system' || role === 'developer' ? 'system' : 'user';
}
