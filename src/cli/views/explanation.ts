import type { Explanation } from '../../authoring/explanation.js';
import { isNear, type LimitUse } from '../../authoring/limit-use.js';
import { lossesOf } from '../../authoring/losses.js';
import { formatNumber, listSome, percent } from '../../authoring/wording.js';
import { groupBy } from '../../core/base/lists.js';
import { joinBlocks, plural } from '../../core/base/text.js';
import { isBuiltinLabel } from '../../core/template/source.js';
import { bar, type Cell, table } from '../table.js';
import type { Paint, Style } from '../terminal.js';

const MOST_NAMES = 6;
const WHOLE = ['included', 'listed'];
const COLOURS = { stable: 'green', dynamic: 'magenta', turn: 'cyan' } as const satisfies Record<string, Style>;

/** An explanation for the terminal. With `detail`, every skill and tool has a line. */
export function formatExplanation(report: Explanation, detail: boolean, paint: Paint): string {
  const part = (title: string, body: string): string => body && `${paint('bold', title)}\n${body}`;
  const harness = report.harness === 'default' ? '' : ` on ${report.harness}`;
  const advice = report.advice.map((line) => [line]);
  return `${joinBlocks([
    part(`The prompt of agent ${report.agent}, in ${report.mode} mode${harness}`, overview(report, paint)),
    part('Sections', sections(report, paint)),
    part('Files', files(report, paint)),
    part('Skills', skills(report, detail, paint)),
    part('Tools', tools(report, detail, paint)),
    part('Limits', limits(report, paint)),
    part('Cut or left out', losses(report, detail, paint)),
    part('Advice', table(advice, paint)),
    paint('dim', report.note),
  ])}\n`;
}

function status(text: string): Cell {
  return { text, style: WHOLE.includes(text) ? 'dim' : 'yellow' };
}

function overview(
  { total, stable, dynamic, stableShare, cacheSummary, turnContext, toolSchemas }: Explanation,
  paint: Paint,
): string {
  const rows: Cell[][] = [
    ['system prompt', total.chars, total.tokens, '', ''],
    ['  stable', stable.chars, stable.tokens, bar(stableShare, COLOURS.stable), cacheSummary],
    ['  dynamic', dynamic.chars, dynamic.tokens, bar(dynamic.tokens && 1 - stableShare, COLOURS.dynamic), ''],
    ['turnContext', turnContext.chars, turnContext.tokens, '', "before the user's message"],
    ['tool schemas', toolSchemas.chars, toolSchemas.tokens, '', 'beside the prompt'],
  ];
  return table(rows, paint, ['', 'chars', 'tokens', '', '']);
}

function sections(report: Explanation, paint: Paint): string {
  const included = report.sections.filter((section) => section.status === 'included');
  const most = Math.max(...included.map(({ tokens }) => tokens));
  const rows = included.map(({ id, cache, rawChars, rawTokens, chars, tokens, source }): Cell[] => {
    const own = isBuiltinLabel(source) ? '' : source;
    return [id, cache, rawChars, rawTokens, chars, tokens, bar(tokens / most, COLOURS[cache]), own];
  });
  return rows.length > 0 ? table(rows, paint, ['', 'half', 'raw chars', 'raw tokens', 'chars', 'tokens', '', '']) : '';
}

function files(report: Explanation, paint: Paint): string {
  const most = report.files.reduce((largest, { injectedTokens }) => Math.max(largest, injectedTokens), 0);
  const rows = report.files.map((file): Cell[] => {
    const { path, rawChars, rawTokens, injectedChars, injectedTokens } = file;
    return [
      path,
      status(file.status),
      rawChars,
      rawTokens,
      injectedChars,
      injectedTokens,
      bar(injectedTokens / most, 'cyan'),
    ];
  });
  return rows.length > 0 ? table(rows, paint, ['', 'status', 'raw chars', 'raw tokens', 'chars', 'tokens', '']) : '';
}

function skills(report: Explanation, detail: boolean, paint: Paint): string {
  if (report.skills.length === 0) return '';
  const counts = [...groupBy(report.skills, (skill) => skill.status)].map(([name, group]) => `${group.length} ${name}`);
  const { chars, tokens } = report.skillsList;
  const summary = `  ${counts.join(', ')}. The list has ${formatNumber(chars)} characters and ${formatNumber(tokens)} tokens.`;
  if (!detail) return `${summary} --detail lists each.`;
  const rows = report.skills.map((skill): Cell[] => [
    skill.name,
    status(skill.status),
    skill.chars,
    skill.tokens,
    skill.path,
  ]);
  return `${summary}\n${table(rows, paint, ['', 'status', 'chars', 'tokens', ''])}`;
}

function tools(report: Explanation, detail: boolean, paint: Paint): string {
  if (report.tools.length === 0) return '';
  const bare = report.tools.filter(({ chars }) => chars === 0).length;
  const uncounted =
    bare > 0 ? ` ${bare} without a schema here: give description and parameters in session.tools to count them.` : '';
  const summary = `  ${plural(report.tools.length, 'tool')}.${uncounted}`;
  const rows = report.tools.map(({ name, chars, tokens }): Cell[] => [name, chars, tokens]);
  return detail ? `${summary}\n${table(rows, paint, ['', 'chars', 'tokens'])}` : summary;
}

function limits(report: Explanation, paint: Paint): string {
  const rows = report.limits.map((use): Cell[] => {
    const { subject, used, max, unit, setting } = use;
    return [
      subject,
      used,
      'of',
      max,
      unit,
      percent(used / max).padStart(4),
      bar(used / max, styleOfUse(use)),
      { text: setting, style: 'dim' },
    ];
  });
  return table(rows, paint);
}

function styleOfUse(use: LimitUse): Style {
  if (use.used > use.max) return 'red';
  return isNear(use) ? 'yellow' : 'cyan';
}

function losses(report: Explanation, detail: boolean, paint: Paint): string {
  const lines = lossesOf(report).map(({ kind, status: fate, reason, names }) => {
    const shown = listSome(names, detail || kind !== 'skill' ? Infinity : MOST_NAMES).replaceAll('\n', ' ');
    const subject = `${kind}${names.length > 1 ? 's' : ''} ${shown}`;
    return `  ${paint(fate === 'omitted' ? 'dim' : 'yellow', fate.padEnd(10))}  ${paint([], subject)}: ${paint('dim', reason)}`;
  });
  return lines.join('\n');
}
