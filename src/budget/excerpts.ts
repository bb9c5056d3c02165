import { joinBlocks, lineAt, normalizeText } from '../base/text.js';
import type { ContextLimits } from '../generated/types.js';
import type { RenderTemplate } from '../template/catalog.js';
import { cut } from './cut.js';
import { boundaryBefore } from './graphemes.js';

const CHARS_PER_TOKEN = 4;
const MOST_OF_WINDOW = 0.3;
const TAIL = 0.3;
const MOST_TAIL_CHARS = 4000;
/** How failures, summaries and JSON end. */
const TELLING_END =
  /\b(errors?|exception|fail(ed|ure)?|fatal|panic|traceback|exit code|summary|total|result|finished|done)\b|\}\s*$/i;

/** Whole lines from line `from` on, within the limit. A notice that more follows stands outside it. */
export function memoryLines(file: string, from: number, count: number, maxChars: number, render: RenderTemplate) {
  const all = normalizeText(file).replace(/\n$/, '').split('\n');
  const wanted = file === '' ? [] : all.slice(from - 1, from - 1 + count);
  const joined = wanted.join('\n');
  const lineEnd = joined.length <= maxChars ? joined.length : joined.lastIndexOf('\n', maxChars);
  const text = joined.slice(0, lineEnd < 0 ? boundaryBefore(joined, maxChars) : lineEnd);
  const lines = wanted.length === 0 ? 0 : lineAt(text, text.length);
  if (lineEnd >= 0 && (lines === 0 || from - 1 + lines >= all.length)) return { text, from, lines };
  const next = lineEnd < 0 ? {} : { nextFrom: from + lines };
  return { text: joinBlocks([text, render('memory-excerpt-notice', next)]), from, lines, truncated: true, ...next };
}

export function toolResultCap({ toolResultMaxChars }: ContextLimits, contextWindow: number | undefined): number {
  const window = contextWindow ?? 0;
  const cap = toolResultMaxChars ?? (window >= 200_000 ? 64_000 : window >= 100_000 ? 32_000 : 16_000);
  return window > 0 ? Math.min(cap, Math.floor(window * MOST_OF_WINDOW * CHARS_PER_TOKEN)) : cap;
}

/** Keeps the head, and the tail too when it seems to hold the outcome. The marker counts toward the cap. */
export function fitToolResult(result: string, cap: number, render: RenderTemplate): string {
  if (result.length <= cap) return result;
  const keepsTail = cap > MOST_TAIL_CHARS && TELLING_END.test(result.slice(-2000));
  const marker = render('tool-result-marker', { chars: result.length });
  return cut(result, cap, { tail: keepsTail ? Math.min(TAIL, MOST_TAIL_CHARS / cap) : 0, marker: () => marker }).text;
}
