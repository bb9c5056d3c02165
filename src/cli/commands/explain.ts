import { exampleRoute } from '../../authoring/edit-route.js';
import { explain } from '../../authoring/explanation.js';
import { formatJson } from '../../core/base/text.js';
import { loadTokenCounter } from '../../core/base/tokens.js';
import { openPipeline } from '../../node/store.js';
import type { Action } from '../command.js';
import type { EXPLAIN_FLAGS } from '../flags.js';
import { factsFrom, optionsFrom } from '../inputs.js';
import { noteUnlikeGateway } from '../notes.js';
import { conclude, painter, writeResult, writeStyled } from '../terminal.js';
import { formatRoute, nextCommand, projectFlagsOf } from '../views/edit-route.js';
import { formatExplanation } from '../views/explanation.js';

export const run: Action<typeof EXPLAIN_FLAGS> = async (flags) => {
  const facts = factsFrom(flags);
  const compiled = await openPipeline(await optionsFrom(flags, facts)).compile(facts);
  const explanation = explain(compiled, await loadTokenCounter());
  const paint = painter(process.stdout);
  const route = exampleRoute(compiled, projectFlagsOf(flags));
  const next = [
    paint('dim', `Next: ${nextCommand('check', flags)} lints the project.`),
    route && formatRoute(route, paint),
  ]
    .filter(Boolean)
    .join('\n');
  // The explanation itself says so when there is no recording.
  if (compiled.project.built && !flags.json) noteUnlikeGateway(compiled.project);
  if (flags.json) writeResult(formatJson(explanation));
  else writeStyled(`${formatExplanation(explanation, flags.detail ?? false, paint)}${next}\n`);
  return conclude(compiled.prompt.diagnostics, flags.strict);
};
