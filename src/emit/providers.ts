import { fail } from '../base/diagnostics.js';
import { joinBlocks } from '../base/text.js';
import { checkOptions, type OptionRules } from '../data/options.js';
import type { Prompt } from '../prompt.js';

// Each function returns the request fields for the system prompt, to spread into that SDK's call.
// Tools and `turnContext` are the caller's to place.

/** The part of a prompt that payloads are made from. A saved JSON prompt has it too. */
export type Halves = Pick<Prompt, 'stable' | 'dynamic' | 'breakpoints'>;

/** For providers that cache only what is marked. */
export interface CacheOptions {
  /** How long the cache lives. Unset: the provider's default, five minutes. */
  readonly ttl?: '5m' | '1h';
  /** `false` sends no cache marks. */
  readonly cache?: boolean;
}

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

type CacheControl = { type: 'ephemeral'; ttl?: '5m' | '1h' };
type CachePoint = { cachePoint: { type: 'default'; ttl?: '5m' | '1h' } };
type OpenAIPart<Type> = { type: Type; text: string; prompt_cache_breakpoint?: { mode: 'explicit' } };
type OpenAIMessage<Type> = { role: 'system' | 'developer'; content: string | OpenAIPart<Type>[] };
type OpenAICaching = {
  prompt_cache_key?: string;
  prompt_cache_options?: { mode?: 'implicit' | 'explicit'; ttl?: '30m' };
};
type AiSdkMessage = {
  role: 'system';
  content: string;
  providerOptions?: { anthropic: { cacheControl: CacheControl } };
};

interface Block {
  readonly text: string;
  readonly isCached: boolean;
}

const OPENAI_RULES: OptionRules<OpenAIOptions> = {
  breakpoints: 'flag',
  mode: ['implicit', 'explicit'],
  ttl: ['30m'],
  cacheKey: 'text',
  role: ['system', 'developer'],
};
const OPENCLAW_BOUNDARY = 'OPENCLAW_CACHE_BOUNDARY';

/** The stable blocks and the dynamic half; without marks, one block of plain text. None is blank, which providers reject. */
function blocksOf(prompt: Halves, withMarks: boolean): Block[] {
  const { stable, dynamic, breakpoints } = expectHalves(prompt);
  // Without the blank line after it, a block is the same whether or not another follows.
  const cached = [0, ...breakpoints].map((start, index) => ({
    text: stable.slice(start, breakpoints[index]).trimEnd(),
    isCached: true,
  }));
  const blocks = withMarks
    ? [...cached, { text: dynamic, isCached: false }]
    : [{ text: joinBlocks([stable, dynamic]), isCached: false }];
  return blocks.filter(({ text }) => text.trim() !== '');
}

function expectHalves(prompt: Halves): Halves {
  const { stable, dynamic, breakpoints = [] } = prompt ?? {};
  if (typeof stable === 'string' && typeof dynamic === 'string') return { stable, dynamic, breakpoints };
  const hint = 'Pass what compile() resolves to, or what render() returns.';
  return fail('option-invalid', 'A payload is made from a prompt, with its stable and dynamic halves.', { hint });
}

/** The blocks, for a provider that caches only what is marked. */
function markedBlocksOf(prompt: Halves, options: CacheOptions): Block[] {
  checkOptions(options, { ttl: ['5m', '1h'], cache: 'flag' });
  return blocksOf(prompt, options.cache ?? true);
}

function cacheControl({ ttl }: CacheOptions): CacheControl {
  return { type: 'ephemeral', ...(ttl && { ttl }) };
}

/** For Anthropic's `messages.create`. It uses three cache marks at most, which leaves one for the conversation. */
export function toAnthropic(
  prompt: Halves,
  options: CacheOptions = {},
): { system: { type: 'text'; text: string; cache_control?: CacheControl }[] } {
  return {
    system: markedBlocksOf(prompt, options).map(({ text, isCached }) => ({
      type: 'text',
      text,
      ...(isCached && { cache_control: cacheControl(options) }),
    })),
  };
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

/** For Gemini's `models.generateContent`. Gemini has no cache marks; it finds the stable prefix by itself. */
export function toGemini(prompt: Halves): { config: { systemInstruction?: { parts: { text: string }[] } } } {
  const parts = blocksOf(prompt, false).map(({ text }) => ({ text }));
  return { config: parts.length > 0 ? { systemInstruction: { parts } } : {} };
}

/** For Bedrock's `ConverseCommand`. Pass `cache: false` for a model without prompt caching. */
export function toBedrock(prompt: Halves, options: CacheOptions = {}): { system: ({ text: string } | CachePoint)[] } {
  const mark = (): CachePoint => ({ cachePoint: { ...cacheControl(options), type: 'default' } });
  return {
    system: markedBlocksOf(prompt, options).flatMap(({ text, isCached }) =>
      isCached ? [{ text }, mark()] : [{ text }],
    ),
  };
}

/** For the AI SDK's `generateText` and `streamText`, with Anthropic's cache marks. Pass `cache: false` for one message. */
export function toAiSdk(prompt: Halves, options: CacheOptions = {}): { system: AiSdkMessage[] } {
  const toMessage = ({ text, isCached }: Block): AiSdkMessage => ({
    role: 'system',
    content: text,
    ...(isCached && { providerOptions: { anthropic: { cacheControl: cacheControl(options) } } }),
  });
  return { system: markedBlocksOf(prompt, options).map(toMessage) };
}

/** The halves joined by OpenClaw's cache marker, for the `systemPrompt` of its `before_prompt_build` hook. */
export function toOpenClaw(prompt: Halves): string {
  const { stable, dynamic } = expectHalves(prompt);
  // OpenClaw splits at the first marker, so a quoted one would move the boundary.
  const defuse = (text: string): string =>
    text.replaceAll(`<!-- ${OPENCLAW_BOUNDARY} -->`, `<!-- quoted ${OPENCLAW_BOUNDARY} -->`);
  return `${defuse(stable)}\n<!-- ${OPENCLAW_BOUNDARY} -->\n${defuse(dynamic)}`;
}
