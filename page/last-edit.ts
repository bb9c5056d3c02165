import type { CacheBreak, Changes, SectionChange } from '../src/authoring/changes.js';
import { type Child, el } from './dom.js';
import { command, counted, number } from './format.js';
import { panel } from './panel.js';
import { linkTo } from './prompt.js';

const MOST_LINES = 200;

export function lastEdit(changes: Changes | undefined): Child {
  if (!changes) {
    const howToStart = [
      el('p.quiet', {}, 'Save a section, the config or a workspace file, and what it changed shows here.'),
      el('p.quiet', {}, 'To edit a built-in section, copy it out first: ', command('promptc eject safety')),
    ];
    return panel('Last edit', 'none yet', howToStart, true);
  }
  const { sections, turnContext, cacheBreak } = changes;
  const body = [
    verdict(cacheBreak),
    ...sections.map(sectionChange),
    ...(turnContext.length > 0 ? [el('div', {}, el('b', {}, 'turnContext'), diff(turnContext))] : []),
  ];
  return panel('Last edit', signedTokens(sections.reduce((sum, { tokens }) => sum + tokens, 0)), body, true);
}

function verdict(cacheBreak: CacheBreak | undefined): HTMLElement {
  if (cacheBreak?.half !== 'stable') return el('p.verdict.good', {}, el('b', {}, 'The cached half is unchanged.'));
  const { section, line, keptTokens, repaidTokens } = cacheBreak;
  const kept = keptTokens > 0 && ` ${number(keptTokens)} stay cached.`;
  return el(
    'div.verdict.warning',
    {},
    el('b', {}, `The cache breaks in ${section}, line ${line}.`),
    el('p', {}, `${counted(repaidTokens, 'token')} must be paid for again.`, kept),
  );
}

function sectionChange({ id, change, tokens, lines }: SectionChange): HTMLElement {
  const name = el('a', { href: change === 'removed' ? undefined : linkTo(id) }, el('b', {}, id));
  return el(
    'div',
    {},
    el('p.row', {}, name, el('span.quiet', {}, change), el('span.amount', {}, signedTokens(tokens))),
    lines.length > 0 && diff(lines),
  );
}

/** Only the lines that changed: the prompt beside it has their context. */
function diff(lines: readonly string[]): HTMLElement {
  const changed = lines.filter((line) => /^[+-]/.test(line));
  const show = (line: string): HTMLElement =>
    el(line.startsWith('+') ? 'ins.good' : 'del.error', {}, `${line[0]} ${line.slice(1)}`);
  return el(
    'pre.diff',
    { tabindex: '0' },
    changed.slice(0, MOST_LINES).map(show),
    changed.length > MOST_LINES && el('span', {}, `and ${counted(changed.length - MOST_LINES, 'more line')}`),
  );
}

function signedTokens(tokens: number): string {
  return `${tokens < 0 ? '−' : '+'}${counted(Math.abs(tokens), 'token')}`;
}
