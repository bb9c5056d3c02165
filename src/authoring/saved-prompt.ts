import { fail } from '../base/diagnostics.js';
import { isTree } from '../data/tree.js';
import { Disk } from '../load/disk.js';
import type { Comparable } from './changes.js';
import { readWhole } from './read.js';

/** Facts have none of these, and the JSON of each output format has one. */
const OUTPUT_KEYS = ['stable', 'system', 'input', 'messages', 'config', 'developerInstructions'];

/** A prompt that `compile --format json` saved. Undefined for any other file, which is then read as facts. */
export function readSavedPrompt(file: string): Comparable | undefined {
  const { text = '' } = readWhole(new Disk(), file);
  let saved: unknown;
  try {
    saved = JSON.parse(text);
  } catch {
    return text.includes('"dynamicHash"') ? refuse(file) : undefined;
  }
  if (!isTree(saved) || !OUTPUT_KEYS.some((key) => key in saved)) return undefined;
  const { stable, dynamic, turnContext, breakpoints, sections } = saved;
  const isSection = (section: unknown): boolean =>
    isTree(section) && typeof section.id === 'string' && typeof section.chars === 'number';
  const isWhole =
    [stable, dynamic, turnContext].every((text) => typeof text === 'string') &&
    Array.isArray(breakpoints) &&
    breakpoints.every(Number.isInteger) &&
    Array.isArray(sections) &&
    sections.every(isSection);
  return isWhole ? (saved as unknown as Comparable) : refuse(file);
}

function refuse(file: string): never {
  return fail('prompt-invalid', 'This is not a whole saved prompt.', {
    file,
    hint: 'Save it with "promptc compile --format json --out FILE".',
  });
}
