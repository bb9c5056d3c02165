import type { Prompt, SectionReport } from '../prompt.js';

/** The text of one included section. */
export interface Part {
  readonly id: string;
  readonly cache: SectionReport['cache'];
  /** Where it starts in its half. */
  readonly offset: number;
  readonly text: string;
}

/** What `partsOf` needs. A prompt saved as JSON has it too. */
export type Sectioned = Pick<Prompt, 'stable' | 'dynamic' | 'sections'>;

const SEPARATOR = '\n\n';

/** Splits a prompt into its sections, by the sizes in its report. */
export function partsOf(prompt: Sectioned): Part[] {
  return (['stable', 'dynamic'] as const).flatMap((cache) => {
    const half = prompt[cache];
    let offset = 0;
    const parts = prompt.sections
      .filter((section) => section.cache === cache && section.status === 'included')
      .map(({ id, chars }): Part => {
        const part = { id, cache, offset, text: half.slice(offset, offset + chars) };
        offset += chars + SEPARATOR.length;
        return part;
      });
    // A hook's text, or an edit to a saved prompt, belongs to no section.
    const addsUp = Math.max(0, offset - SEPARATOR.length) === half.length;
    return addsUp ? parts : [{ id: `(the ${cache} half)`, cache, offset: 0, text: half }];
  });
}

export function textsById(prompt: Sectioned): Map<string, string> {
  return new Map(partsOf(prompt).map(({ id, text }) => [id, text]));
}
