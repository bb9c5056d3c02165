import type { Loss } from '../src/authoring/losses.js';
import type { Problem, PromptView } from '../src/authoring/page/view.js';
import { formatNumber, percent } from '../src/authoring/wording.js';
import { type Child, el } from './dom.js';
import { counted, meter, statusTag } from './format.js';
import { lastEdit } from './last-edit.js';
import { panel } from './panel.js';
import { problem } from './problem.js';

/** What goes into the prompt, but not whole. */
const CUT = ['truncated', 'shortened'];
const MOST_NAMES = 12;

/** Everything beside the prompt's text: what changed, what is wrong, and what became of each file, skill and section. */
export function report(prompt: PromptView, findings: readonly Problem[] | undefined): Child {
  const { warnings, advice, losses } = prompt;
  const cut = losses.filter(({ status }) => CUT.includes(status));
  const leftOut = losses.filter(({ status }) => !CUT.includes(status));
  return [
    lastEdit(prompt),
    panel('Warnings', formatNumber(warnings.length), warnings.map(problem)),
    findings && check(findings),
    panel('Cut', countOf(cut), explained(cut)),
    panel(
      'Advice',
      '',
      advice.map((text) => el('p', {}, text)),
    ),
    files(prompt),
    limits(prompt),
    panel('Left out', countOf(leftOut), explained(leftOut)),
    el('p.panel.quiet', { id: 'note' }, prompt.note),
  ];
}

function check(findings: readonly Problem[]): Child {
  const nothing = [el('p.quiet', {}, 'promptc check finds nothing more, in any mode or scenario.')];
  return panel('Check', formatNumber(findings.length), findings.length > 0 ? findings.map(problem) : nothing);
}

function files({ files: all, skills, skillsList }: PromptView): Child {
  const listed = skills.filter(({ status }) => status === 'listed' || status === 'shortened');
  const row = (name: string, tokens: number, wholeTokens = tokens): HTMLElement => {
    const amount =
      wholeTokens > tokens ? `${formatNumber(tokens)} of ${formatNumber(wholeTokens)}` : formatNumber(tokens);
    return el('li.row', {}, el('span', {}, name), el('span.amount', {}, amount));
  };
  const rows = [
    ...all.filter((file) => file.injectedChars > 0).map((file) => row(file.path, file.injectedTokens, file.rawTokens)),
    ...(listed.length > 0 ? [row(`The list of ${counted(listed.length, 'skill')}`, skillsList.tokens)] : []),
  ];
  const total = all.reduce((sum, { injectedTokens }) => sum + injectedTokens, skillsList.tokens);
  return rows.length > 0 && panel('Files and skills', counted(total, 'token'), [el('ul', {}, rows)]);
}

/** The totals, and each file that nears its own cap. */
function limits(prompt: PromptView): Child {
  const rows = prompt.limits.filter(({ kind, isNear }) => kind !== 'file' || isNear).map(limit);
  return panel('Limits', '', rows);
}

function limit({ subject, used, max, unit, setting, isNear }: PromptView['limits'][number]): HTMLElement {
  const amount = `${percent(used / max)} of ${formatNumber(max)} ${unit}`;
  const toneIfWithin = isNear ? 'warning' : 'stable';
  return el(
    `div.${used > max ? 'error' : toneIfWithin}`,
    { title: setting },
    el('p.row', {}, el('span', {}, subject), el('span.amount', {}, amount)),
    meter(used / max),
    isNear && el('code.quiet', {}, setting),
  );
}

function countOf(losses: readonly Loss[]): string {
  return formatNumber(losses.reduce((sum, { names }) => sum + names.length, 0));
}

function explained(losses: readonly Loss[]): HTMLElement[] {
  return losses.map(({ kind, status, reason, names }) => {
    const rest = names.slice(MOST_NAMES);
    return el(
      'div',
      {},
      el('p.loss', {}, el('span', {}, names.slice(0, MOST_NAMES).join(', ')), statusTag(kind, status)),
      rest.length > 0 &&
        el(
          'details.more',
          {},
          el('summary', {}, `and ${formatNumber(rest.length)} more`),
          el('p', {}, rest.join(', ')),
        ),
      el('p.quiet', {}, reason),
    );
  });
}
