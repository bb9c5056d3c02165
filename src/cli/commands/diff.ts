import path from 'node:path';
import { type Comparable, comparePrompts } from '../../authoring/changes.js';
import { readSavedPrompt } from '../../authoring/saved-prompt.js';
import { type Diagnostic, withoutRepeats } from '../../base/diagnostics.js';
import { loadTokenCounter } from '../../base/tokens.js';
import { Pipeline } from '../../compiler.js';
import type { Run } from '../command.js';
import type { DIFF_FLAGS } from '../commands.js';
import { factsFrom, optionsFrom } from '../inputs.js';
import { conclude, painter, writeResult, writeStyled } from '../terminal.js';
import { formatChanges } from '../views/changes.js';

export const run: Run<typeof DIFF_FLAGS> = async (flags, [before = '', after = '']) => {
  const diagnostics: Diagnostic[] = [];
  const promptOf = async (file: string): Promise<Comparable> => {
    const saved = readSavedPrompt(path.resolve(file));
    if (saved) return saved;
    const facts = factsFrom(flags, file);
    const { prompt } = await new Pipeline(await optionsFrom(flags, facts)).compile(facts);
    diagnostics.push(...prompt.diagnostics);
    return prompt;
  };
  const changes = comparePrompts(await promptOf(before), await promptOf(after), await loadTokenCounter());
  if (flags.json) writeResult(`${JSON.stringify(changes, null, 2)}\n`);
  else writeStyled(formatChanges(changes, painter(process.stdout)));
  return conclude(withoutRepeats(diagnostics), flags.strict);
};
