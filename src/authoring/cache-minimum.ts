import { sum } from '../core/base/lists.js';
import type { CountTokens } from '../core/base/tokens.js';
import type { Prompt } from '../core/prompt.js';
import { schemaText } from '../core/session/tools.js';
import { traitsOf } from '../requests/models.js';

type ModelAndTools = Partial<Pick<Prompt, 'model' | 'modelTraits' | 'tools' | 'toolNotes'>>;

/** The fewest tokens that the model caches, if that is known. */
export function cacheMinimum({ model, modelTraits }: ModelAndTools): number | undefined {
  return traitsOf(model, modelTraits).minTokens;
}

/** The tools' definitions stand before the prompt, so they count towards the minimum. */
export function toolTokens({ tools = [], toolNotes = {} }: ModelAndTools, countTokens: CountTokens): number {
  return sum(tools.map((tool) => countTokens(schemaText(tool, toolNotes[tool.name]))));
}

/** Whether the model caches the first `tokens` of a prompt. */
export function isLongEnoughToCache(prompt: ModelAndTools, tokens: number, countTokens: CountTokens): boolean {
  const lacking = (cacheMinimum(prompt) ?? 0) - tokens;
  return lacking <= 0 || toolTokens(prompt, countTokens) >= lacking;
}
