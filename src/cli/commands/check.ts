import { lint } from '../../authoring/lint/lint.js';
import { compileScenarios, type Trial, tryCompiling } from '../../authoring/scenarios.js';
import { type Diagnostic, withoutRepeats } from '../../base/diagnostics.js';
import { plural } from '../../base/text.js';
import { loadTokenCounter } from '../../base/tokens.js';
import { Pipeline } from '../../compiler.js';
import { merge } from '../../data/tree.js';
import type { Facts } from '../../generated/types.js';
import type { Project } from '../../load/project.js';
import { modeOf } from '../../resolve/run.js';
import type { Run } from '../command.js';
import { FACT_FLAGS, type SHARED_FLAGS } from '../flags.js';
import { factsFrom, optionsFrom } from '../inputs.js';
import { table } from '../table.js';
import { conclude, painter, writeStyled } from '../terminal.js';

export const run: Run<typeof SHARED_FLAGS> = async (flags) => {
  const given = factsFrom(flags);
  const options = await optionsFrom(flags, given);
  const pipeline = new Pipeline(options);
  const project = pipeline.project();
  const faults: Diagnostic[] = [];
  const trials: Trial[] = [];
  for (const [name, facts] of everyMode(given, project)) {
    trials.push(...(await tryCompiling(pipeline, name, () => facts, faults)));
  }
  trials.push(...(await compileScenarios(new Pipeline({ ...options, hermetic: true }), faults)));

  const countTokens = await loadTokenCounter();
  const findings = withoutRepeats([...faults, ...project.diagnostics, ...lint({ project, trials, countTokens })]);
  const exitCode = conclude(findings, flags.strict);
  const paint = painter(process.stdout);
  const rows = trials.map(({ name, compiled: { prompt } }) => [name, countTokens(prompt.text), prompt.stableHash]);
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const verdict = `Checked ${plural(trials.length, 'prompt')}: ${plural(errors, 'error')}, ${plural(findings.length - errors, 'warning')}.`;
  const next =
    findings.length > 0
      ? 'Follow the hints, and check again.'
      : '"promptc snapshot gen" records the scenarios, so that CI can find drift.';
  const summary = `${paint(exitCode === 0 ? 'green' : 'red', verdict)}\n${paint('dim', `Next: ${next}`)}\n`;
  writeStyled(`${rows.length > 0 ? `${table(rows, paint, ['', 'tokens', 'stableHash'])}\n\n` : ''}${summary}`);
  return exitCode;
};

/** Every mode of every agent, but for what the flags or the facts fix. */
function everyMode(given: Facts, { agents }: Project): [string, Facts][] {
  const ids = given.agent === undefined ? agents.map(({ id }) => id) : [given.agent];
  const modes = given.mode === undefined ? FACT_FLAGS.mode.choices : [given.mode];

  return ids.flatMap((agent) =>
    modes.map((mode): [string, Facts] => {
      const facts = merge(given, { agent, mode }) as Facts;
      // An expectation is about the prompt that the facts describe, not about its other modes.
      if (mode !== modeOf(given)) delete facts.expect;
      return [`mode ${mode}${ids.length > 1 ? ` of ${agent}` : ''}`, facts];
    }),
  );
}
