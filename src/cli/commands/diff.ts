import path from 'node:path';
import { breakBeforePrompt, type Comparable, comparePrompts } from '../../authoring/changes.js';
import { readSavedPrompt } from '../../authoring/saved-prompt.js';
import { type Diagnostic, withoutRepeats } from '../../base/diagnostics.js';
import { formatJson } from '../../base/text.js';
import { loadTokenCounter } from '../../base/tokens.js';
import { Pipeline } from '../../compiler.js';
import type { Facts } from '../../generated/types.js';
import type { Run } from '../command.js';
import type { DIFF_FLAGS } from '../flags.js';
import { factsFrom, optionsFrom } from '../inputs.js';
import { conclude, painter, writeResult, writeStyled } from '../terminal.js';
import { formatChanges } from '../views/changes.js';

export const run: Run<typeof DIFF_FLAGS> = async (flags, [first = '', second = '']) => {
  const diagnostics: Diagnostic[] = [];
  const read = async (file: string): Promise<{ prompt: Comparable; facts?: Facts }> => {
    const saved = readSavedPrompt(path.resolve(file));
    if (saved) return { prompt: saved };
    const facts = factsFrom(flags, file);
    const { prompt } = await new Pipeline(await optionsFrom(flags, facts)).compile(facts);
    diagnostics.push(...prompt.diagnostics);
    return { prompt, facts };
  };
  const before = await read(first);
  const after = await read(second);
  const cause = before.facts && after.facts && breakBeforePrompt(before.facts, after.facts);
  const changes = comparePrompts(before.prompt, after.prompt, await loadTokenCounter(), cause);
  if (flags.json) writeResult(formatJson(changes));
  else writeStyled(formatChanges(changes, painter(process.stdout)));
  return conclude(withoutRepeats(diagnostics), flags.strict);
};
