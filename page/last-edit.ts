import type { EditView } from '../src/authoring/page/edit-view.js';
import type { PromptView } from '../src/authoring/page/view.js';
import type { Verdict } from '../src/authoring/verdict.js';
import type { DiffRow } from '../src/authoring/word-diff.js';
import { type Child, el } from './dom.js';
import { command, counted } from './format.js';
import { panel } from './panel.js';
import { linkTo } from './prompt.js';

const MOST_LINES = 200;
const MOST_FILES = 3;

export function lastEdit({ lastEdit: edit, exampleRoute }: PromptView): Child {
  if (!edit) {
    const howToStart = [
      el('p.quiet', {}, 'Save a section, the config or a workspace file, and what it changed shows here.'),
      exampleRoute &&
        'command' in exampleRoute &&
        el('p.quiet', {}, 'To edit a built-in section, copy it out first: ', command(exampleRoute.command)),
    ];
    return panel('Last edit', 'none yet', howToStart, true);
  }
  const { files, sections } = edit;
  const more = files.length > MOST_FILES && ` and ${counted(files.length - MOST_FILES, 'more file')}`;
  const body = [
    files.length > 0 && el('p.quiet', {}, 'Saved ', files.slice(0, MOST_FILES).join(', '), more),
    verdict(edit.verdict),
    ...sections.map(sectionChange),
    edit.conversation && conversation(edit.conversation),
  ];
  return panel('Last edit', signedTokens(sections.reduce((sum, { tokens }) => sum + tokens, 0)), body, true);
}

function verdict({ holds, headline, details }: Verdict): HTMLElement {
  return el(
    holds ? 'div.verdict.good' : 'div.verdict.warning',
    {},
    el('b', {}, headline),
    details.map((detail) => el('p', {}, detail)),
  );
}

/** What `compiler.conversation()` sends for this edit. */
function conversation(update: NonNullable<EditView['conversation']>): HTMLElement {
  const title = el('b', {}, 'An open conversation');
  if (update.kind === 'update') {
    return el(
      'div',
      { id: 'conversation' },
      el('p.row', {}, title, el('span.quiet', {}, 'is told'), el('span.amount', {}, counted(update.tokens, 'token'))),
      el('pre.update', { tabindex: '0' }, update.text),
    );
  }
  const fate =
    update.kind === 'restart' ? `gets a new system prompt, at a change of ${update.cause}.` : 'needs no update.';
  return el('p', { id: 'conversation' }, title, ` ${fate}`);
}

function sectionChange({ id, change, tokens, rows }: EditView['sections'][number]): HTMLElement {
  const name = el('a', { href: change === 'removed' ? undefined : linkTo(id) }, el('b', {}, id));
  return el(
    'div',
    {},
    el('p.row', {}, name, el('span.quiet', {}, change), el('span.amount', {}, signedTokens(tokens))),
    rows.length > 0 && diff(rows),
  );
}

/** Only the lines that changed: the prompt beside it has their context. */
function diff(rows: readonly DiffRow[]): HTMLElement {
  const show = ({ sign, parts }: DiffRow): HTMLElement =>
    el(
      sign === '+' ? 'ins.good' : 'del.error',
      {},
      `${sign} `,
      parts.map(({ text, isChanged }) => (isChanged ? el('b', {}, text) : text)),
    );
  return el(
    'pre.diff',
    { tabindex: '0' },
    rows.slice(0, MOST_LINES).map(show),
    rows.length > MOST_LINES && el('span', {}, `and ${counted(rows.length - MOST_LINES, 'more line')}`),
  );
}

function signedTokens(tokens: number): string {
  return `${tokens < 0 ? '−' : '+'}${counted(Math.abs(tokens), 'token')}`;
}
