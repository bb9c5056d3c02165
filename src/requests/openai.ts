import { sha256 } from '#digest';
import { fail } from '../core/base/diagnostics.js';
import { checkOptions } from '../core/data/options.js';
import type { ModelTraits } from '../generated/types.js';
import type { Halves } from './blocks.js';
import { blocksOf, traitsOfPrompt } from './blocks.js';
import { cacheControl } from './providers.js';

type Lifetime = '30m' | '12h' | '5m' | '1h';

/** OpenAI caches prefixes by itself. Models before GPT-5.6 reject `breakpoints`, `mode` and `ttl`. */
export interface OpenAIOptions<Ttl extends Lifetime = '30m'> {
  /** Marks the end of each stable block. Unset: on for a model that is known to need marks. */
  readonly breakpoints?: boolean;
  /** `explicit` caches only what is marked, so it needs `breakpoints`. Mark the conversation too. */
  readonly mode?: 'implicit' | 'explicit';
  /** `30m`, or on Responses also `12h`. For Claude on Chat, `5m` or `1h`. */
  readonly ttl?: Ttl;
  /** Routes requests that share a prefix to one cache. One of over 64 characters is sent as its SHA-256. */
  readonly cacheKey?: string;
  /** Unset: `system`, which every compatible server knows, or `developer` with OpenAI's marks. */
  readonly role?: 'system' | 'developer';
}

type Breakpoint = { prompt_cache_breakpoint?: { mode: 'explicit' } };

/** What a content part gains to end a cached prefix. The SDK's types do not know a gateway's `cache_control`. */
type Mark = Breakpoint & { cache_control?: ReturnType<typeof cacheControl> };

type OpenAIMessage<Type> = {
  role: 'system' | 'developer';
  content: string | ({ type: Type; text: string } & Breakpoint)[];
};

type OpenAICaching<Ttl> = {
  prompt_cache_key?: string;
  prompt_cache_options?: { mode?: 'implicit' | 'explicit'; ttl?: Ttl };
};

const LONGEST_CACHE_KEY = 64;

/** The mark for a model on one of the two APIs, if it gets any. It also checks the options. */
export function openAIMark(
  api: 'responses' | 'chat',
  traits: ModelTraits,
  options: OpenAIOptions<Lifetime>,
): Mark | undefined {
  // A gateway takes Claude's own marks on Chat. On Responses it can only convert OpenAI's.
  const isClaude = api === 'chat' && traits.marks === 'anthropic';
  checkOptions(options, {
    breakpoints: 'flag',
    mode: ['implicit', 'explicit'],
    ttl: ['30m', ...(api === 'responses' ? ['12h'] : []), ...(isClaude ? ['5m', '1h'] : [])],
    cacheKey: 'text',
    role: ['system', 'developer'],
  });
  const { breakpoints = traits.marks === 'openai' || traits.marks === 'anthropic', mode, ttl } = options;
  if (mode === 'explicit' && !breakpoints) {
    fail('option-invalid', 'The mode "explicit" caches only what is marked, and without breakpoints nothing is.', {
      hint: 'Add breakpoints: true, or leave mode out.',
    });
  }
  if (!breakpoints) return undefined;
  return isClaude
    ? { cache_control: cacheControl({ ttl: isClaudeLifetime(ttl) ? ttl : undefined }) }
    : { prompt_cache_breakpoint: { mode: 'explicit' } };
}

function isClaudeLifetime(ttl: Lifetime | undefined): ttl is '5m' | '1h' {
  return ttl === '5m' || ttl === '1h';
}

/** For OpenAI's `responses.create`. Put the conversation after `input`. */
export function toOpenAI<Ttl extends '30m' | '12h' = '30m'>(
  prompt: Halves,
  options: OpenAIOptions<Ttl> = {},
): { input: OpenAIMessage<'input_text'>[] } & OpenAICaching<NoInfer<Ttl>> {
  const mark = openAIMark('responses', traitsOfPrompt(prompt), options);
  return { input: openAIMessages(prompt, 'input_text' as const, mark, options), ...openAICaching<Ttl>(options) };
}

/** For OpenAI's `chat.completions.create`, and for compatible servers. Put the conversation after `messages`. */
export function toOpenAIChat(
  prompt: Halves,
  options: OpenAIOptions<'30m' | '5m' | '1h'> = {},
): { messages: OpenAIMessage<'text'>[] } & OpenAICaching<'30m'> {
  const mark = openAIMark('chat', traitsOfPrompt(prompt), options);
  const caching = openAICaching({ ...options, ttl: isClaudeLifetime(options.ttl) ? undefined : options.ttl });
  return { messages: openAIMessages(prompt, 'text' as const, mark, options), ...caching };
}

function openAIMessages<Type>(
  prompt: Halves,
  type: Type,
  mark: Mark | undefined,
  { role }: OpenAIOptions<Lifetime>,
): OpenAIMessage<Type>[] {
  const blocks = blocksOf(prompt, mark !== undefined);
  if (!blocks.some(({ isCached }) => isCached)) {
    return blocks.map(({ text }) => ({ role: role ?? 'system', content: text }));
  }
  const content = blocks.map(({ text, isCached }) => ({ type, text, ...(isCached && structuredClone(mark)) }));
  return [{ role: role ?? (mark?.cache_control ? 'system' : 'developer'), content }];
}

function openAICaching<Ttl extends Lifetime>({ cacheKey, mode, ttl }: OpenAIOptions<Ttl>): OpenAICaching<Ttl> {
  return {
    ...(cacheKey !== undefined && {
      prompt_cache_key: cacheKey.length > LONGEST_CACHE_KEY ? sha256(cacheKey) : cacheKey,
    }),
    ...((mode ?? ttl) !== undefined && { prompt_cache_options: { ...(mode && { mode }), ...(ttl && { ttl }) } }),
  };
}
