import path from 'node:path';
import { Disk } from '../../node/disk.js';
import { openPipeline } from '../../node/store.js';
import type { Action } from '../command.js';
import type { COMPILE_FLAGS } from '../flags.js';
import { factsFrom, optionsFrom } from '../inputs.js';
import { noteUnlikeGateway } from '../notes.js';
import { writePrompt } from '../output.js';
import { conclude } from '../terminal.js';

export const run: Action<typeof COMPILE_FLAGS> = async (flags) => {
  const inputs = new Set(flags.plugin?.map((file) => path.resolve(file)));
  if (flags.request ?? flags.conversation ?? flags.restart) {
    return (await import('./compile-request.js')).compileRequest(flags, inputs);
  }
  const onInput = inputs.add.bind(inputs);
  const facts = factsFrom(flags, flags.facts, new Disk(onInput));
  const compiled = await openPipeline(await optionsFrom(flags, facts), onInput).compile(facts);
  const exitCode = conclude(compiled.prompt.diagnostics, flags.strict);
  if (exitCode !== 0) return exitCode;
  noteUnlikeGateway(compiled.project);
  writePrompt(compiled, flags, inputs);
  return 0;
};
