import { codeSpan, fenced, tableRow } from '../../authoring/markdown.js';
import type { Review, ScenarioReview, SharedEdit } from '../../authoring/review/summary.js';
import { shortVerdictOf } from '../../authoring/verdict.js';
import { formatNumber, signed } from '../../authoring/wording.js';
import { evenCap } from '../../core/base/search.js';
import { joinBlocks, plural, printable } from '../../core/base/text.js';
import { table } from '../table.js';
import type { Paint } from '../terminal.js';
import { formatDiff } from './changes.js';

/** Writes a name that the user chose. */
type FormatName = (text: string) => string;

const HEADINGS = ['Scenario', 'Change', 'Tokens', 'Cache'];
/** A comment on GitHub may have 65,536 characters, and the diffs share most of them. */
const MOST_DIFF_CHARS = 50_000;

export function formatReview(review: Review, paint: Paint): string {
  const name: FormatName = (text) => text;
  const rows = review.scenarios.map((scenario) => rowOf(scenario, name));
  const sections = review.sections.map(({ id, edits }) => {
    const parts = edits.flatMap((edit) => [printable(describe(edit, name)), formatDiff(edit.lines, paint)]);
    return [paint('bold', id), ...parts].filter(Boolean).join('\n');
  });
  return `${joinBlocks([...sections, table(rows, paint, HEADINGS), paint('bold', summaryLineOf(review, name))])}\n`;
}

export function formatReviewAsMarkdown(review: Review): string {
  const rows = [HEADINGS, HEADINGS.map(() => '---'), ...review.scenarios.map((one) => rowOf(one, codeSpan))];
  const diffOf = ({ lines }: SharedEdit): string => printable(lines.join('\n'));
  const sizes = review.sections.flatMap(({ edits }) => edits.map((edit) => diffOf(edit).length));
  const cap = evenCap(sizes, MOST_DIFF_CHARS);
  const sections = review.sections.flatMap(({ id, edits }) => [
    `### ${codeSpan(id)}`,
    ...edits.flatMap((edit) => {
      const diff = diffOf(edit);
      const rest = diff.length > cap ? 'The diff is cut here. Run it without `--markdown` to see the rest.' : '';
      return [describe(edit, codeSpan), diff && fenced(diff.slice(0, cap).toWellFormed(), 'diff'), rest];
    }),
  ]);
  const gaps = review.diagnostics
    .filter(({ code }) => code === 'revision-uncompared')
    .map(({ message }) => `Not compared: ${codeSpan(message)}`);
  const summary = [summaryLineOf(review, codeSpan), rows.map(tableRow).join('\n'), ...gaps];
  return `${joinBlocks(['## Prompt changes', ...summary, ...sections])}\n`;
}

function summaryLineOf({ base, commit, scenarios, sections }: Review, name: FormatName): string {
  const since = `since ${name(base)} (${commit.slice(0, 7)})`;
  const differing = scenarios.filter(({ change }) => change !== 'same').length;
  if (differing === 0) return `No prompt has changed ${since}.`;
  return `${plural(sections.length, 'section')} and ${differing} of ${plural(scenarios.length, 'scenario')} changed ${since}.`;
}

function rowOf(scenario: ScenarioReview, name: FormatName): string[] {
  const { tokensBefore: before, tokensAfter: after } = scenario;
  const isCompared = before !== undefined && after !== undefined;
  const gain = isCompared && after !== before ? ` (${signed(after - before)})` : '';
  const tokens = after ?? before;
  return [
    name(scenario.name),
    scenario.change,
    tokens === undefined ? '' : formatNumber(tokens) + gain,
    isCompared ? shortVerdictOf(scenario.cacheBreak, name) : '',
  ];
}

function describe({ scenarios, cache, change, tokens, lines }: SharedEdit, name: FormatName): string {
  const where = cache === 'turn' ? "with the user's message" : `in the ${cache} half`;
  const isHidden = lines.length === 0 && change !== 'moved';
  const why = isHidden ? ' It is not shown, since it depends on private text.' : '';
  return `In ${scenarios.map(name).join(', ')}: ${change} ${where}, ${signed(tokens)} tokens.${why}`;
}
