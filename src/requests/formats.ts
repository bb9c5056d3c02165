import { formatJson, joinBlocks } from '../core/base/text.js';
import type { Prompt } from '../core/prompt.js';
import { type OpenAIOptions, toOpenAI, toOpenAIChat } from './openai.js';
import { type CacheOptions, toAiSdk, toAnthropic, toBedrock, toGemini, toOpenClaw } from './providers.js';
import type { RequestFormat } from './request-types.js';

export interface FormatOptions {
  readonly ttl?: string;
  /** Unset: as the model needs. */
  readonly cache?: boolean;
}

// Each provider checks the lifetime itself.
const asCacheOptions = (options: FormatOptions): CacheOptions => options as CacheOptions;
const asOpenAIOptions = ({ ttl, cache }: FormatOptions): OpenAIOptions => ({ ttl: ttl as '30m', breakpoints: cache });

/** The command's options, as a format's own function takes them. */
export function optionsOf(format: RequestFormat, options: FormatOptions): object {
  if (format === 'gemini') return {};
  return format.startsWith('openai') ? asOpenAIOptions(options) : asCacheOptions(options);
}

const FORMATS = {
  text: (prompt) => prompt.text,
  json: (prompt) => prompt,
  anthropic: (prompt, options) => toAnthropic(prompt, asCacheOptions(options)),
  openai: (prompt, options) => toOpenAI(prompt, asOpenAIOptions(options)),
  'openai-chat': (prompt, options) => toOpenAIChat(prompt, asOpenAIOptions(options)),
  gemini: toGemini,
  bedrock: (prompt, options) => toBedrock(prompt, asCacheOptions(options)),
  'ai-sdk': (prompt, options) => toAiSdk(prompt, asCacheOptions(options)),
  codex: ({ stable, dynamic, turnContext }) => ({
    developerInstructions: stable,
    collaborationInstructions: dynamic,
    turnInput: turnContext,
  }),
  openclaw: toOpenClaw,
} satisfies Record<string, (prompt: Prompt, options: FormatOptions) => string | object>;

export type Format = keyof typeof FORMATS;

export const FORMAT_NAMES = Object.keys(FORMATS) as Format[];

/** A prompt as the text of a file, with its final line end. */
export function emit(prompt: Prompt, format: Format, options: FormatOptions = {}): string {
  const hasTurnField = format === 'json' || format === 'codex';
  const result: string | object = FORMATS[format](hasTurnField ? prompt : withTurnContextLast(prompt), options);
  return typeof result === 'string' ? `${result}\n` : formatJson(result);
}

/** The command has no user's message to put `turnContext` before, so it ends the uncached half. */
function withTurnContextLast(prompt: Prompt): Prompt {
  const { text, dynamic, turnContext } = prompt;
  return { ...prompt, text: joinBlocks([text, turnContext]), dynamic: joinBlocks([dynamic, turnContext]) };
}
