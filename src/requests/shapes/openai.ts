import type { Tree } from '../../core/data/tree.js';
import { openAIMark, toOpenAI, toOpenAIChat } from '../openai.js';
import type { RequestOptions } from '../request-types.js';
import { isThinking } from './anthropic.js';
import { NO_SIGNATURE } from './gemini.js';
import type { Marking, Shape } from './shape.js';
import {
  commonRole,
  expectMessages,
  LEFT_OUT,
  refuseKeptHistory,
  splitSystem,
  without,
  withoutParts,
} from './shape.js';

type ResponsesOptions = RequestOptions['openai'];
type ChatOptions = RequestOptions['openai-chat'];

/** Where compatible servers and gateways put an answer's thinking. */
const THINKING_KEYS = ['reasoning', 'reasoning_content', 'reasoning_details', 'thinking_blocks', 'extra_content'];
/** The results whose `output` may be a list of parts. */
const OUTPUTS_WITH_PARTS = new Set<unknown>(['function_call_output', 'custom_tool_call_output']);

const withoutMark = (node: Tree): Tree => without(node, 'prompt_cache_breakpoint', 'cache_control');

function markingWith(mark: ReturnType<typeof openAIMark>): Marking | undefined {
  return mark && { looksFarBack: !mark.cache_control, marked: (part) => [{ ...part, ...structuredClone(mark) }] };
}

/** Gemini's compatible API signs a call with the thinking that led to it. */
function unsigned(call: Tree): Tree {
  return call.extra_content ? { ...call, extra_content: { google: { thought_signature: NO_SIGNATURE } } } : call;
}

/** A request's own cache options stay, unless ours name the same. */
function withCaching(request: Tree, { prompt_cache_options: ours, ...fields }: Tree): Tree {
  const options = ours ? { prompt_cache_options: { ...(request.prompt_cache_options as Tree), ...ours } } : {};
  return { ...without(request, 'cache_control', 'instructions'), ...fields, ...options };
}

/** OpenAI's Responses API. */
export const openaiResponses: Shape<ResponsesOptions> = {
  read(request) {
    refuseKeptHistory(request, ['previous_response_id', 'conversation']);
    const { model, input, instructions, tools } = request;
    const items = typeof input === 'string' ? [{ role: 'user', content: input }] : expectMessages(input, 'input');
    const { system, messages } = splitSystem(items);
    return { model, system: [instructions, system], messages, tools };
  },
  write(request, { opening, messages, tools }, options) {
    const { input, ...caching } = toOpenAI(opening, options);
    return { ...withCaching(request, caching), ...(tools && { tools }), input: [...input, ...messages] };
  },
  roleOf(item) {
    if (item.role !== undefined) return commonRole(item);
    return /_(output|response)$/.test(String(item.type)) ? 'tool' : 'model';
  },
  partsKey: ({ type }) => (OUTPUTS_WITH_PARTS.has(type) ? 'output' : 'content'),
  textPart: (text) => ({ type: 'input_text', text }),
  takesPlainText: true,
  isToolResult: () => false,
  isVerbatim: ({ type }) => type === 'reasoning_text',
  isSummary: ({ type }) => type === 'compaction',
  withoutThinking: (item) => (item.type === 'reasoning' || String(item.id).startsWith('rs_') ? undefined : item),
  // The API refuses an item that it knows by its id, if the reasoning before it is missing.
  detach: (item) => (item.type === 'message' || item.type === 'function_call' ? without(item, 'id') : item),
  withoutMark,
  updateRole: 'developer',
  marking: (traits, options) => markingWith(openAIMark('responses', traits, options)),
};

/** OpenAI's Chat Completions, and the servers that follow it. */
export const openaiChat: Shape<ChatOptions> = {
  read: ({ model, messages, tools }) => ({ model, ...splitSystem(expectMessages(messages, 'messages')), tools }),
  write(request, { opening, messages, tools }, options) {
    const { messages: system, ...caching } = toOpenAIChat(opening, options);
    return { ...withCaching(request, caching), ...(tools && { tools }), messages: [...system, ...messages] };
  },
  roleOf: commonRole,
  partsKey: () => 'content',
  textPart: (text) => ({ type: 'text', text }),
  takesPlainText: true,
  isToolResult: () => false,
  isVerbatim: isThinking,
  withoutThinking(message) {
    const calls = Array.isArray(message.tool_calls) ? (message.tool_calls as Tree[]) : [];
    let bare = THINKING_KEYS.some((key) => message[key]) ? without(message, ...THINKING_KEYS) : message;
    // DeepSeek and Kimi refuse an earlier answer that lacks this field.
    if (message.reasoning_content) bare = { ...bare, reasoning_content: LEFT_OUT };
    if (calls.some((call) => call.extra_content)) bare = { ...bare, tool_calls: calls.map(unsigned) };
    return withoutParts(bare, isThinking);
  },
  withoutMark,
  updateRole: 'developer',
  marking: (traits, options) => markingWith(openAIMark('chat', traits, options)),
};
