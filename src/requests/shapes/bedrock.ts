import { defuseData } from '../../core/conversation/tag.js';
import type { Tree } from '../../core/data/tree.js';
import { isTree, valueAt } from '../../core/data/tree.js';
import type { CacheOptions } from '../providers.js';
import { cachePoint, toBedrock, wantsMarks } from '../providers.js';
import type { Shape } from './shape.js';
import { commonRole, expectMessages, withoutParts } from './shape.js';

const isThinking = (part: Tree): boolean => Boolean(part.reasoningContent);
const isToolResult = (part: Tree): boolean => Boolean(part.toolResult);

const isOtherThanPdf = (document: unknown): boolean => isTree(document) && document.format !== 'pdf';

/** The input of Bedrock's `ConverseCommand`. */
export const bedrock: Shape<CacheOptions> = {
  read: (request) => ({
    model: request.modelId,
    system: request.system,
    messages: expectMessages(request.messages, 'messages'),
    tools: valueAt(request, ['toolConfig', 'tools']),
  }),
  write(request, { opening, messages, tools }, options) {
    // These are for a guardrail to assess, so they stay blocks of their own.
    const guarded = Array.isArray(request.system) ? request.system.filter((block) => block?.guardContent) : [];
    return {
      ...request,
      ...(tools && { toolConfig: { ...(request.toolConfig as Tree), tools } }),
      system: [...toBedrock(opening, options).system, ...defuseData(guarded)],
      messages,
    };
  },
  roleOf: commonRole,
  partsKey: () => 'content',
  textPart: (text) => ({ text }),
  isToolResult,
  isVerbatim: (part) => isThinking(part) || Boolean(part.toolUse),
  withoutThinking: (message) => withoutParts(message, isThinking),
  withoutMark: (node) => (node.cachePoint ? undefined : node),
  marking({ marks }, options) {
    if (!wantsMarks(options, marks === 'none')) return undefined;
    return {
      looksFarBack: false,
      // Bedrock refuses a cache point straight after a document that is no PDF, and Nova one after a tool's result.
      canMark: (part) => !isOtherThanPdf(part.document) && !(marks === 'bedrock' && isToolResult(part)),
      marked: (part) => [part, cachePoint(options)],
    };
  },
};
