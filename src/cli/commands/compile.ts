import { Pipeline } from '../../compiler.js';
import type { Run } from '../command.js';
import type { COMPILE_FLAGS } from '../flags.js';
import { factsFrom, optionsFrom } from '../inputs.js';
import { writePrompt } from '../output.js';
import { conclude } from '../terminal.js';

export const run: Run<typeof COMPILE_FLAGS> = async (flags) => {
  const facts = factsFrom(flags);
  const { prompt } = await new Pipeline(await optionsFrom(flags, facts)).compile(facts);
  const exitCode = conclude(prompt.diagnostics, flags.strict);
  if (exitCode === 0) writePrompt(prompt, flags);
  return exitCode;
};
