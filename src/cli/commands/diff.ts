import path from 'node:path';
import type { Comparable } from '../../authoring/cache-break.js';
import { comparable, comparePrompts } from '../../authoring/changes.js';
import { reviewAgainst } from '../../authoring/review/review.js';
import { readSavedPrompt } from '../../authoring/saved-prompt.js';
import { type Diagnostic, withoutRepeats } from '../../core/base/diagnostics.js';
import { formatJson } from '../../core/base/text.js';
import { loadTokenCounter } from '../../core/base/tokens.js';
import { CommandDisk } from '../../node/disk.js';
import { openPipelineOn } from '../../node/store.js';
import type { Action } from '../command.js';
import { refuseBoth, UsageError } from '../command.js';
import type { DIFF_FLAGS, FlagValues } from '../flags.js';
import { factsFrom, optionsFrom } from '../inputs.js';
import { conclude, painter, writeResult, writeStyled } from '../terminal.js';
import { formatChanges } from '../views/changes.js';
import { formatReview, formatReviewAsMarkdown } from '../views/review.js';

type Flags = FlagValues<typeof DIFF_FLAGS>;

const USAGE = 'Write "promptc diff A B", or "promptc diff --base REF".';

export const run: Action<typeof DIFF_FLAGS> = async (flags, [first, second]) => {
  refuseBoth(flags, 'markdown', 'json');
  if (flags.base !== undefined) {
    if (first !== undefined) throw new UsageError('--base compares every scenario, so it takes no file.', USAGE);
    return diffWithRevision(flags, flags.base);
  }
  if (flags.markdown) throw new UsageError('--markdown needs --base.', USAGE);
  if (first === undefined || second === undefined)
    throw new UsageError(`diff needs ${first === undefined ? 'A' : 'B'}.`, USAGE);
  return diffFiles(flags, first, second);
};

async function diffWithRevision(flags: Flags, ref: string): Promise<number> {
  const given = factsFrom(flags);
  const review = await reviewAgainst(ref, await optionsFrom(flags, given), given, await loadTokenCounter());
  if (flags.json) writeResult(formatJson(review));
  else if (flags.markdown) writeResult(formatReviewAsMarkdown(review));
  else writeStyled(formatReview(review, painter(process.stdout)));
  return conclude(review.diagnostics, flags.strict);
}

async function diffFiles(flags: Flags, first: string, second: string): Promise<number> {
  const diagnostics: Diagnostic[] = [];
  const disk = new CommandDisk({ plugins: flags.plugin });
  const read = async (file: string): Promise<Comparable> => {
    const saved = readSavedPrompt(path.resolve(file));
    if (saved) return saved;
    const facts = factsFrom(flags, file);
    const compiled = await openPipelineOn(disk, await optionsFrom(flags, facts)).compile(facts);
    diagnostics.push(...compiled.prompt.diagnostics);
    return comparable(compiled);
  };
  const before = await read(first);
  const after = await read(second);
  const changes = comparePrompts(before, after, await loadTokenCounter());
  if (flags.json) writeResult(formatJson(changes));
  else writeStyled(formatChanges(changes, painter(process.stdout)));
  return conclude(withoutRepeats(diagnostics), flags.strict);
}
