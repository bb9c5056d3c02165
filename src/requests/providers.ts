import { checkOptions } from '../core/data/options.js';
import type { ModelTraits } from '../generated/types.js';
import { type Block, blocksOf, expectHalves, type Halves, traitsOfPrompt } from './blocks.js';

// Each function here and in openai.ts returns the request fields for the system prompt, to spread into that SDK's call.
// Tools and `turnContext` are the caller's to place.

/** For providers that cache only what is marked. */
export interface CacheOptions {
  /** How long the cache lives. Unset: the provider's default, five minutes. */
  readonly ttl?: '5m' | '1h';
  /** `false` sends no cache marks. */
  readonly cache?: boolean;
}

type CacheControl = { type: 'ephemeral'; ttl?: '5m' | '1h' };
type CachePoint = { cachePoint: { type: 'default'; ttl?: '5m' | '1h' } };
type Breakpoint = { promptCacheBreakpoint: { mode: 'explicit' } };
type AiSdkMarks = {
  anthropic?: { cacheControl: CacheControl };
  bedrock?: CachePoint;
  openai?: Breakpoint;
  azure?: Breakpoint;
};
type AiSdkMessage = { role: 'system'; content: string; providerOptions?: AiSdkMarks };

const OPENCLAW_BOUNDARY = 'OPENCLAW_CACHE_BOUNDARY';

/** Whether to send marks. `isKnownToRefuse` is what the table of models says. */
export function wantsMarks(options: CacheOptions, isKnownToRefuse = false): boolean {
  checkOptions(options, { ttl: ['5m', '1h'], cache: 'flag' });
  return options.cache ?? !isKnownToRefuse;
}

export function cacheControl({ ttl }: CacheOptions): CacheControl {
  return { type: 'ephemeral', ...(ttl && { ttl }) };
}

export function cachePoint(options: CacheOptions): CachePoint {
  return { cachePoint: { ...cacheControl(options), type: 'default' } };
}

/** Each provider of the AI SDK reads only its own key, and Claude and GPT may each come through either of two. */
export function aiSdkMarks({ marks }: ModelTraits, options: CacheOptions): AiSdkMarks {
  const anthropic = { cacheControl: cacheControl(options) };
  if (marks === 'anthropic') return { anthropic, bedrock: cachePoint(options) };
  if (marks === 'bedrock') return { bedrock: cachePoint(options) };
  const openai: Breakpoint = { promptCacheBreakpoint: { mode: 'explicit' } };
  return marks === 'openai' ? { openai, azure: openai } : { anthropic };
}

/** For Anthropic's `messages.create`. It uses three cache marks at most, which leaves one for the conversation. */
export function toAnthropic(
  prompt: Halves,
  options: CacheOptions = {},
): { system: { type: 'text'; text: string; cache_control?: CacheControl }[] } {
  return {
    system: blocksOf(prompt, wantsMarks(options)).map(({ text, isCached }) => ({
      type: 'text',
      text,
      ...(isCached && { cache_control: cacheControl(options) }),
    })),
  };
}

/** For Gemini's `models.generateContent`. Gemini has no cache marks; it finds the stable prefix by itself. */
export function toGemini(prompt: Halves): { config: { systemInstruction?: { parts: { text: string }[] } } } {
  const parts = blocksOf(prompt, false).map(({ text }) => ({ text }));
  return { config: parts.length > 0 ? { systemInstruction: { parts } } : {} };
}

/** For Bedrock's `ConverseCommand`. Pass `cache: false` for a model without prompt caching that promptc does not know. */
export function toBedrock(prompt: Halves, options: CacheOptions = {}): { system: ({ text: string } | CachePoint)[] } {
  const blocks = blocksOf(prompt, wantsMarks(options, traitsOfPrompt(prompt).marks === 'none'));
  return { system: blocks.flatMap(({ text, isCached }) => (isCached ? [{ text }, cachePoint(options)] : [{ text }])) };
}

/**
 * For the AI SDK, with the marks of the prompt's model. `generateText` and `streamText` read `system`, and
 * `ToolLoopAgent` reads `instructions`.
 */
export function toAiSdk(
  prompt: Halves,
  options: CacheOptions = {},
): { system: AiSdkMessage[]; instructions: AiSdkMessage[] } {
  const traits = traitsOfPrompt(prompt);
  const toMessage = ({ text, isCached }: Block): AiSdkMessage => ({
    role: 'system',
    content: text,
    ...(isCached && { providerOptions: aiSdkMarks(traits, options) }),
  });
  const system = blocksOf(prompt, wantsMarks(options, traits.marks === 'none')).map(toMessage);
  return { system, instructions: system };
}

/** The halves joined by OpenClaw's cache marker. It must not replace a gateway's prompt, whose rules it lacks: use the plugin. */
export function toOpenClaw(prompt: Halves): string {
  const { stable, dynamic } = expectHalves(prompt);
  // OpenClaw splits at the first marker, so a quoted one would move the boundary.
  const quoteBoundary = (text: string): string =>
    text.replaceAll(`<!-- ${OPENCLAW_BOUNDARY} -->`, `<!-- quoted ${OPENCLAW_BOUNDARY} -->`);
  return `${quoteBoundary(stable)}\n<!-- ${OPENCLAW_BOUNDARY} -->\n${quoteBoundary(dynamic)}`;
}
