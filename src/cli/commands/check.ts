import { type CheckResult, checkProject } from '../../authoring/lint/check.js';
import { PromptcError } from '../../core/base/diagnostics.js';
import { formatJson, plural } from '../../core/base/text.js';
import { type CountTokens, loadTokenCounter } from '../../core/base/tokens.js';
import { CommandDisk } from '../../node/disk.js';
import { openPipelineOn } from '../../node/store.js';
import type { Action } from '../command.js';
import type { CHECK_FLAGS, SharedFlags } from '../flags.js';
import { factsFrom, optionsFrom } from '../inputs.js';
import { table } from '../table.js';
import { conclude, exitCodeOf, painter, writeResult, writeStyled } from '../terminal.js';
import { nextCommand } from '../views/edit-route.js';

export const run: Action<typeof CHECK_FLAGS> = async (flags) => {
  const countTokens = await loadTokenCounter();
  const { cases, findings } = await check(flags, countTokens).catch((thrown: unknown): CheckResult => {
    // A program gets a report of one shape, even of a project that does not compile.
    if (flags.json && thrown instanceof PromptcError) return { cases: [], findings: thrown.diagnostics };
    throw thrown;
  });
  const prompts = cases.map(({ name, compiled: { prompt } }) => ({
    name,
    tokens: countTokens(prompt.text),
    stableHash: prompt.stableHash,
  }));
  if (flags.json) {
    writeResult(formatJson({ prompts, diagnostics: findings }));
    return exitCodeOf(findings, flags.strict);
  }

  const exitCode = conclude(findings, flags.strict);
  const paint = painter(process.stdout);
  const rows = prompts.map(({ name, tokens, stableHash }) => [name, tokens, stableHash]);
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const verdict = `Checked ${plural(cases.length, 'prompt')}: ${plural(errors, 'error')}, ${plural(findings.length - errors, 'warning')}.`;
  const next =
    findings.length > 0
      ? 'Follow the hints, and check again.'
      : `${nextCommand('snapshot gen', flags)} records the scenarios, so that CI can find drift.`;
  const summary = `${paint(exitCode === 0 ? 'green' : 'red', verdict)}\n${paint('dim', `Next: ${next}`)}\n`;
  writeStyled(`${rows.length > 0 ? `${table(rows, paint, ['', 'tokens', 'stableHash'])}\n\n` : ''}${summary}`);
  return exitCode;
};

async function check(flags: SharedFlags, countTokens: CountTokens): Promise<CheckResult> {
  const given = factsFrom(flags);
  const options = await optionsFrom(flags, given);
  const disk = new CommandDisk(options);
  const pipeline = openPipelineOn(disk, options);
  const hermetic = openPipelineOn(disk, { ...options, hermetic: true });
  return checkProject({ pipeline, hermetic, disk, countTokens }, given);
}
