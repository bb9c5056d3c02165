import { fail } from '../core/base/diagnostics.js';
import { joinBlocks } from '../core/base/text.js';
import { fingerprint } from '../core/conversation/fingerprint.js';
import type { HistoryEntry } from '../core/conversation/history.js';
import { defuseData } from '../core/conversation/tag.js';
import type { Tree } from '../core/data/tree.js';
import { isTree } from '../core/data/tree.js';
import type { Shape } from './shapes/shape.js';
import { LEFT_OUT } from './shapes/shape.js';

// What can be done to a message of any shape.

/** What a provider's own tool found may come in the same item as its call. */
const FINDINGS = ['output', 'outputs', 'results', 'tools', 'error', 'refusal'];

/** A message's content as a list. */
export function partsOf(shape: Shape, message: Tree): readonly Tree[] {
  const content = message[shape.partsKey(message)];
  if (Array.isArray(content)) return content;
  return typeof content === 'string' && content !== '' ? [shape.textPart(content)] : [];
}

export function withParts(shape: Shape, message: Tree, parts: readonly Tree[] | string): Tree {
  return { ...message, [shape.partsKey(message)]: parts };
}

export function historyEntryOf(shape: Shape, message: Tree): HistoryEntry {
  const parts = partsOf(shape, message);
  if (!parts.every(isTree))
    fail('request-invalid', `A message's ${shape.partsKey(message)} must be text, or a list of parts.`);
  const role = shape.roleOf(message);
  const hasOnlyResults = parts.length > 0 && parts.every(shape.isToolResult);
  return {
    role: role === 'user' ? (hasOnlyResults ? 'tool' : 'person') : role,
    // A text and a list of that one text are the same message.
    fingerprint: fingerprint(parts.length > 0 ? withParts(shape, message, parts) : message),
    hasThinking: role === 'model' && shape.withoutThinking(message) !== message,
  };
}

/** With the update's tag defused in all but the model's own thinking and calls. */
export function defuseMessage(shape: Shape, message: Tree): Tree {
  if (shape.roleOf(message) !== 'model') return defuseData(message);
  const keys = [shape.partsKey(message), ...FINDINGS].filter((key) => message[key]);
  const texts = keys.map((key) => [key, defuseData(message[key], shape.isVerbatim)] as const);
  return texts.every(([key, text]) => text === message[key]) ? message : { ...message, ...Object.fromEntries(texts) };
}

/** The messages of one answer without their thinking. */
export function withoutThinking(shape: Shape, answer: readonly Tree[]): Tree[] {
  return answer.flatMap<Tree>((message) => {
    const bare = shape.withoutThinking(message);
    if (!bare) return [];
    const isEmptied = bare !== message && partsOf(shape, message).length > 0 && partsOf(shape, bare).length === 0;
    return isEmptied ? withParts(shape, bare, [shape.textPart(LEFT_OUT)]) : (shape.detach?.(bare) ?? bare);
  });
}

/** With texts before the person's words, but after any tool results, and at the end. A plain text stays one. */
export function withTexts(shape: Shape, message: Tree, before: readonly string[], after: readonly string[]): Tree {
  if (before.length + after.length === 0) return message;
  const content = message[shape.partsKey(message)];
  if (typeof content === 'string') return withParts(shape, message, joinBlocks([...before, content, ...after]));
  const parts = partsOf(shape, message);
  const start = parts.findLastIndex(shape.isToolResult) + 1;
  return withParts(shape, message, [
    ...parts.toSpliced(start, 0, ...before.map(shape.textPart)),
    ...after.map(shape.textPart),
  ]);
}

/** The texts of a system prompt in any SDK's form. */
export function textsOf(system: unknown): string[] {
  if (typeof system === 'string') return [system];
  if (Array.isArray(system)) return system.flatMap(textsOf);
  return isTree(system) ? textsOf(system.text ?? system.content ?? system.parts) : [];
}
