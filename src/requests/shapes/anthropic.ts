import type { Tree } from '../../core/data/tree.js';
import type { CacheOptions } from '../providers.js';
import { cacheControl, toAnthropic, wantsMarks } from '../providers.js';
import type { Shape } from './shape.js';
import { commonRole, expectMessages, isAnyUnanswered, splitSystem, without, withoutParts } from './shape.js';

export const isThinking = ({ type }: Tree): boolean => type === 'thinking' || type === 'redacted_thinking';
// A server's own tools have types such as `server_tool_use` and `web_search_tool_result`.
const isCall = ({ type }: Tree): boolean => String(type).endsWith('tool_use');
const isResult = ({ type }: Tree): boolean => String(type).endsWith('tool_result');

/** Anthropic's Messages API. */
export const anthropic: Shape<CacheOptions> = {
  read(request) {
    const { system, messages } = splitSystem(expectMessages(request.messages, 'messages'));
    return { model: request.model, system: [request.system, system], messages, tools: request.tools };
  },
  write: (request, { opening, messages, tools }, options) => ({
    ...without(request, 'cache_control'),
    ...(tools && { tools }),
    ...toAnthropic(opening, options),
    messages,
  }),
  roleOf: commonRole,
  partsKey: () => 'content',
  textPart: (text) => ({ type: 'text', text }),
  takesPlainText: true,
  isToolResult: isResult,
  isVerbatim: (part) => isThinking(part) || isCall(part) || (part.type === 'compaction' && Boolean(part.signature)),
  hasOpenCall: (parts) =>
    isAnyUnanswered(
      parts.filter(isCall).map(({ id }) => id),
      parts.map((part) => part.tool_use_id),
    ),
  isSummary: ({ type, content }) => type === 'compaction' && Boolean(content),
  withoutThinking: (message) => withoutParts(message, isThinking),
  withoutMark: (node) => without(node, 'cache_control'),
  updateRole: 'system',
  updatePrecedesAnswer: true,
  marking: (_, options) =>
    wantsMarks(options)
      ? {
          looksFarBack: false,
          canMark: (_, message) => message.clear_at !== 'next_user_message',
          marked: (part) => [{ ...part, cache_control: cacheControl(options) }],
        }
      : undefined,
};
