import { cachedByIdentity } from '../core/base/cached.js';
import type { Advanced } from '../core/conversation/advance.js';
import { advance } from '../core/conversation/advance.js';
import type { PlacementRules } from '../core/conversation/step.js';
import type { Threads } from '../core/conversation/thread.js';
import { halvesOf, knownUnits } from '../core/conversation/thread.js';
import type { Tree } from '../core/data/tree.js';
import type { Compiled } from '../core/pipeline.js';
import { configuredTraits } from '../core/session/model-traits.js';
import { jsonSchemaOf, toolDefinitions, writtenTools } from '../core/session/tools.js';
import type { ModelTraits } from '../generated/types.js';
import { traitsOfPrompt } from './blocks.js';
import { markHistory } from './marks.js';
import { partsOf } from './messages.js';
import { traitsOf } from './models.js';
import type { Received } from './receive.js';
import { arrangeTools, toolsFingerprint } from './request-tools.js';
import { weave } from './weave.js';

interface Completed extends Pick<Advanced, 'threads' | 'toldIds' | 'restarted'> {
  readonly request: Tree;
}

/** Returns what takes one conversation's threads a request further, and writes that request. */
export function completer(): (threads: Threads, received: Received, compiled: Compiled, options: object) => Completed {
  const known = cachedByIdentity(knownUnits);
  const halves = cachedByIdentity(halvesOf);
  const toJsonSchema = cachedByIdentity(jsonSchemaOf);

  return (threads, received, compiled, options) => {
    const { format, shape, messages, history, facts } = received;
    const { prompt, session } = compiled;
    const model = received.model ?? prompt.model;
    const traits = traitsFor(model, compiled);
    const marking = shape.marking(traits, options);
    const updateRole = updateRoleOf(received, traits, options);
    // The compiler has read the tools already, unless the facts name others, and its cache outlasts a conversation.
    const tools =
      facts.session?.tools === received.tools
        ? prompt.tools
        : toolDefinitions(writtenTools(received.tools ?? []), toJsonSchema);

    const basis = { format, model, tools: toolsFingerprint(tools, prompt.toolNotes), summary: summaryOf(received) };
    const rules = placementRules(received, traits, updateRole);
    const toolNames = tools.map(({ name }) => name);
    const advanced = advance(threads, { basis, toolNames, history, rules, prompt, session }, known);

    const { told, toolOrder, asked } = advanced.thread;
    const woven = weave({ shape, messages, history, advanced, updateRole, hasMarks: marking !== undefined });
    const marked = markHistory(woven, asked, shape, marking);
    const content = {
      opening: { ...halves(told.opening), modelTraits: traits, mostMarks: marked.marksLeft },
      messages: marked.messages,
      tools: received.tools && arrangeTools(received.tools, toolOrder, prompt.toolNotes),
    };
    return { ...advanced, request: shape.write(received.request, content, options) };
  };
}

/** A request may name a deployment or a profile, which the table does not know. The facts then name the model. */
function traitsFor(model: string | undefined, { prompt, session }: Compiled): ModelTraits {
  const ofName = traitsOf(model);
  return { ...(ofName.marks ? ofName : traitsOfPrompt(prompt)), ...configuredTraits(session.run.settings, model) };
}

/** The role of an update's own message. Undefined if it goes in the user's. */
function updateRoleOf(
  { format, shape }: Received,
  traits: ModelTraits,
  options: { role?: string },
): string | undefined {
  // A gateway in another vendor's shape moves a later system message to the top.
  const isBehindGateway = traits.marks !== undefined && (traits.marks === 'anthropic') !== (format === 'anthropic');
  return traits.systemUpdates && !isBehindGateway ? (options.role ?? shape.updateRole) : undefined;
}

function placementRules(
  { shape, messages, history }: Received,
  traits: ModelTraits,
  updateRole?: string,
): PlacementRules {
  const sincePerson = messages.slice(history.findLastIndex(({ role }) => role === 'person') + 1);
  const hasOpenCall = shape.hasOpenCall?.(sincePerson.flatMap((message) => partsOf(shape, message)));
  return {
    precedesAnswer: Boolean(updateRole && shape.updatePrecedesAnswer),
    followsTools: (traits.updatesAfterTools ?? true) && !hasOpenCall,
    bindsThinking: traits.bindsThinking ?? false,
  };
}

function summaryOf({ shape, messages, history }: Received): string | undefined {
  const { isSummary } = shape;
  if (!isSummary) return undefined;
  const index = messages.findLastIndex((message) => isSummary(message) || partsOf(shape, message).some(isSummary));
  return history[index]?.fingerprint;
}
