import { warning } from '../../core/base/diagnostics.js';
import { placeOf } from '../../core/data/tree.js';
import { cacheMinimum, toolTokens } from '../cache-minimum.js';
import type { Rule } from './subject.js';

/** Other vendors' tokenizers may count more than o200k does, so a half that is near the minimum passes. */
const SURELY_SHORT = 0.8;

export const stableHalfTooShort: Rule = ({ cases, countTokens }) =>
  cases.flatMap(({ name, file, facts, compiled: { prompt } }) => {
    const minTokens = cacheMinimum(prompt);
    // The other modes are short by design, unless a scenario says that one is in use.
    if (minTokens === undefined || prompt.mode === 'none' || (prompt.mode === 'minimal' && file === undefined))
      return [];
    const tokens = countTokens(prompt.stable) + toolTokens(prompt, countTokens);
    if (tokens >= minTokens * SURELY_SHORT) return [];
    const message = `The stable half of ${name} has about ${tokens} tokens with the tool definitions given, but ${prompt.model} caches nothing under ${minTokens}.`;
    return warning('stable-too-short', message, {
      ...placeOf(facts, ['session', 'model']),
      hint: "Give the tools' whole definitions in session.tools, since they count, or move lasting text to stable sections. If a short prompt is what you want, set minTokens: 0 for the model under prompt.models.",
    });
  });
