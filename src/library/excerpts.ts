import { fail } from '../base/diagnostics.js';
import { fitToolResult, memoryLines, toolResultCap } from '../budget/excerpts.js';
import type { ContextLimits } from '../generated/types.js';
import { inlineSources } from '../template/embedded.js';
import { catalogOf, defaultCatalog, defaultSettings } from './built-in.js';

/** What both excerpts take. */
export interface ExcerptOptions {
  /** An agent's limits: `resolveAgentSystemPromptConfig(config, agent).contextLimits`. Unset: the defaults. */
  readonly contextLimits?: Partial<ContextLimits>;
  /** Your own wording of the notices, as `{ id: source }`. */
  readonly templates?: Readonly<Record<string, string>>;
}

/** Some lines of a memory file, as a `memory_get` tool returns them. */
export interface MemoryExcerpt {
  readonly text: string;
  readonly path?: string;
  readonly from: number;
  /** How many lines `text` has of the file. */
  readonly lines: number;
  readonly truncated?: boolean;
  /** The line to go on from. Unset when one line was too long. */
  readonly nextFrom?: number;
}

/** Whole lines of a memory file's text, from line `from` (the first is 1), within `memoryGetMaxChars`. */
export function excerptMemory(
  text: string,
  options: ExcerptOptions & { readonly path?: string; readonly from?: number; readonly lines?: number } = {},
): MemoryExcerpt {
  const { limits, render } = prepare(text, options);
  // A model chooses these two, so they are brought into range rather than refused.
  const atLeastOne = (value: number | undefined, fallback: number): number =>
    Number.isFinite(value) ? Math.max(1, Math.floor(value ?? 1)) : fallback;
  const from = atLeastOne(options.from, 1);
  const count = atLeastOne(options.lines, limits.memoryGetDefaultLines);
  return { path: options.path, ...memoryLines(text, from, count, limits.memoryGetMaxChars, render) };
}

/** A tool's result within `toolResultMaxChars`, or within a cap that follows the model's `contextWindow` in tokens. */
export function excerptToolResult(
  text: string,
  options: ExcerptOptions & { readonly contextWindow?: number } = {},
): string {
  const { limits, render } = prepare(text, options);
  return fitToolResult(text, toolResultCap(limits, options.contextWindow), render);
}

function prepare(text: string, { contextLimits = {}, templates }: ExcerptOptions) {
  if (typeof text !== 'string') fail('option-invalid', 'An excerpt is made from text.');
  const given = Object.entries(contextLimits).filter(([, value]) => value !== undefined);
  const wrong = given.find(([, value]) => !Number.isInteger(value) || value < 1);
  if (wrong) fail('option-invalid', `contextLimits.${wrong[0]} must be a whole number from 1 up.`);
  const limits: ContextLimits = { ...defaultSettings().contextLimits, ...Object.fromEntries(given) };
  const { render } = templates ? catalogOf(inlineSources('templates', templates), defaultSettings()) : defaultCatalog();
  return { limits, render };
}
