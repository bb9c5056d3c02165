import { checkOptions, type OptionRules } from '../data/options.js';
import { blocksOf, type Halves } from './blocks.js';

/** OpenAI caches prefixes by itself. Models before GPT-5.6 reject `breakpoints`, `mode` and `ttl`, so all are opt-in. */
export interface OpenAIOptions {
  /** Marks the end of each stable block. */
  readonly breakpoints?: boolean;
  /** `explicit` caches only what is marked, so mark the conversation too. */
  readonly mode?: 'implicit' | 'explicit';
  readonly ttl?: '30m';
  /** Routes requests that share a prefix to one cache. */
  readonly cacheKey?: string;
  /** Unset: `system`, which every compatible server knows, or `developer` with `breakpoints`. */
  readonly role?: 'system' | 'developer';
}

type OpenAIPart<Type> = { type: Type; text: string; prompt_cache_breakpoint?: { mode: 'explicit' } };

type OpenAIMessage<Type> = { role: 'system' | 'developer'; content: string | OpenAIPart<Type>[] };

type OpenAICaching = {
  prompt_cache_key?: string;
  prompt_cache_options?: { mode?: 'implicit' | 'explicit'; ttl?: '30m' };
};

const OPENAI_RULES: OptionRules<OpenAIOptions> = {
  breakpoints: 'flag',
  mode: ['implicit', 'explicit'],
  ttl: ['30m'],
  cacheKey: 'text',
  role: ['system', 'developer'],
};

/** For OpenAI's `responses.create`. Put the conversation after `input`. */
export function toOpenAI(
  prompt: Halves,
  options: OpenAIOptions = {},
): { input: OpenAIMessage<'input_text'>[] } & OpenAICaching {
  return { input: openAIMessages(prompt, 'input_text' as const, options), ...openAICaching(options) };
}

/** For OpenAI's `chat.completions.create`, and for compatible servers. Put the conversation after `messages`. */
export function toOpenAIChat(
  prompt: Halves,
  options: OpenAIOptions = {},
): { messages: OpenAIMessage<'text'>[] } & OpenAICaching {
  return { messages: openAIMessages(prompt, 'text' as const, options), ...openAICaching(options) };
}

function openAIMessages<Type>(prompt: Halves, type: Type, options: OpenAIOptions): OpenAIMessage<Type>[] {
  checkOptions(options, OPENAI_RULES);
  const { breakpoints = false, role } = options;
  const blocks = blocksOf(prompt, breakpoints);
  if (!blocks.some(({ isCached }) => isCached)) {
    return blocks.map(({ text }) => ({ role: role ?? 'system', content: text }));
  }
  const content = blocks.map(
    ({ text, isCached }): OpenAIPart<Type> => ({
      type,
      text,
      ...(isCached && { prompt_cache_breakpoint: { mode: 'explicit' } }),
    }),
  );
  return [{ role: role ?? 'developer', content }];
}

function openAICaching({ cacheKey, mode, ttl }: OpenAIOptions): OpenAICaching {
  return {
    ...(cacheKey !== undefined && { prompt_cache_key: cacheKey }),
    ...((mode ?? ttl) !== undefined && { prompt_cache_options: { ...(mode && { mode }), ...(ttl && { ttl }) } }),
  };
}
