import { writeFileAtomic } from '../authoring/write.js';
import { emit } from '../emit/formats.js';
import type { Prompt } from '../prompt.js';
import type { OutputFlags } from './flags.js';
import { writeResult } from './terminal.js';

/** Writes a prompt in the format and to the place that the flags ask for. */
export function writePrompt(prompt: Prompt, flags: OutputFlags): void {
  const cache = flags['cache-marks'] && flags['cache-marks'] === 'on';
  const text = emit(prompt, flags.format ?? 'text', { ttl: flags.ttl, cache });
  if (flags.out === undefined) writeResult(text);
  else writeFileAtomic(flags.out, text);
}
