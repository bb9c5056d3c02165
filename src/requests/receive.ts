import { fail } from '../core/base/diagnostics.js';
import { joinBlocks } from '../core/base/text.js';
import type { HistoryEntry } from '../core/conversation/history.js';
import type { Tree } from '../core/data/tree.js';
import { isTree, merge } from '../core/data/tree.js';
import { hidesKeys } from '../core/session/facts.js';
import type { Facts } from '../generated/types.js';
import { withoutMarks } from './marks.js';
import { historyEntryOf, textsOf } from './messages.js';
import { bareTools } from './request-tools.js';
import type { Shape } from './shapes/shape.js';
import { shapeOf } from './shapes/shapes.js';

/** An SDK's request, as it was when the caller handed it in. Its messages and tools lack the caller's cache marks. */
export interface Received {
  readonly format: string;
  readonly shape: Shape;
  readonly request: Tree;
  readonly model?: string;
  readonly messages: readonly Tree[];
  /** One entry for each message. */
  readonly history: readonly HistoryEntry[];
  readonly tools?: object;
  /** The caller's facts, with what the request says where they are silent. */
  readonly facts: Facts;
}

/** Reads a request in its SDK's shape. Throws if it is not one. */
export function receive(format: string, request: unknown, facts: Facts): Received {
  const shape = shapeOf(format);
  if (!isTree(request)) fail('request-invalid', "The request must be an object, as that SDK's call takes it.");
  const given = shape.read(request);
  const messages = withoutMarks(shape, given.messages);
  const history = messages.map((message) => historyEntryOf(shape, message));
  if (history.every(({ role }) => role === 'model')) {
    const hint = "Add the person's message to its history.";
    fail('request-invalid', 'The request has no message to answer.', { hint });
  }
  const model = typeof given.model === 'string' ? given.model : undefined;
  const tools = bareTools(shape, given.tools);
  const allFacts = withDefaults(facts, { model, tools, system: joinBlocks(textsOf(given.system)) });
  return { format, shape, request: { ...request }, model, messages, history, tools, facts: allFacts };
}

/**
 * Facts of the wrong form stay as they are, so that the compiler refuses them. Merging would turn an unawaited promise of
 * a guest's facts into empty facts, which stand for the owner.
 */
function withDefaults(
  facts: Facts,
  { model, tools, system }: { model?: string; tools?: object; system: string },
): Facts {
  if (!isTree(facts) || ![facts, facts.session, facts.turn].every(isPlainOrUnset)) return facts;
  const { session, turn } = facts as Facts;
  return merge(facts, {
    session: {
      model: session?.model === undefined ? model : undefined,
      tools: session?.tools === undefined ? (tools ?? []) : undefined,
    },
    turn: system && typeof (turn?.extra ?? '') === 'string' ? { extra: joinBlocks([system, turn?.extra]) } : {},
  }) as Facts;
}

function isPlainOrUnset(value: unknown): boolean {
  return value === undefined || (isTree(value) && !hidesKeys(value));
}
