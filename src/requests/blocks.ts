import { fail } from '../core/base/diagnostics.js';
import { joinBlocks } from '../core/base/text.js';
import type { Prompt } from '../core/prompt.js';
import type { ModelTraits } from '../generated/types.js';
import { traitsOf } from './models.js';

/** The part of a prompt that payloads are made from. A saved JSON prompt has it too. */
export type Halves = Pick<Prompt, 'stable' | 'dynamic' | 'breakpoints' | 'model' | 'modelTraits'>;

/** A conversation's system prompt, which leaves some of the provider's marks for the history. */
export interface HalvesWithMarkLimit extends Halves {
  readonly mostMarks?: number;
}

export interface Block {
  readonly text: string;
  readonly isCached: boolean;
}

/** The stable blocks and the dynamic half; without marks, one block of plain text. None is blank, which providers reject. */
export function blocksOf(prompt: HalvesWithMarkLimit, withMarks: boolean): Block[] {
  const { stable, dynamic, breakpoints } = expectHalves(prompt);
  // Without the blank line after it, a block is the same whether or not another follows.
  const cached = [0, ...breakpoints].map((start, index) => ({
    text: stable.slice(start, breakpoints[index]).trimEnd(),
    // The end of the half keeps its mark, and so do as many of the first blocks as may.
    isCached: index === breakpoints.length || index < (prompt.mostMarks ?? Infinity) - 1,
  }));
  const blocks = withMarks
    ? [...cached, { text: dynamic, isCached: false }]
    : [{ text: joinBlocks([stable, dynamic]), isCached: false }];
  return blocks.filter(({ text }) => text.trim() !== '');
}

export function traitsOfPrompt(prompt: Halves): ModelTraits {
  return traitsOf(prompt?.model, prompt?.modelTraits);
}

export function expectHalves(prompt: Halves): Halves {
  const { stable, dynamic, breakpoints = [] } = prompt ?? {};
  if (typeof stable === 'string' && typeof dynamic === 'string') return { stable, dynamic, breakpoints };
  const hint = 'Pass what compile() resolves to, or what render() returns.';
  return fail('option-invalid', 'A payload is made from a prompt, with its stable and dynamic halves.', { hint });
}
