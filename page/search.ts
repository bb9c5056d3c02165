import type { PromptView } from '../src/authoring/page/view.js';
import { formatNumber } from '../src/authoring/wording.js';
import { foldName } from '../src/core/base/text.js';
import { byId, type Child, el, update } from './dom.js';
import { counted, statusTag } from './format.js';
import { linkTo } from './prompt.js';

interface Item {
  readonly kind: 'section' | 'file' | 'skill';
  readonly name: string;
  readonly status: string;
  readonly reason?: string;
  readonly path?: string;
}

const MOST_AT_FIRST = 30;
const field = byId<HTMLInputElement>('search');

/** The query for which the reader asked to see every match. */
let unlimited: string | undefined;

export function enableSearch(currentPrompt: () => PromptView | undefined): void {
  field.addEventListener('input', () => showSearch(currentPrompt()));
  byId('matches').addEventListener('click', ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    unlimited = field.value;
    showSearch(currentPrompt());
  });
}

export function showSearch(prompt: PromptView | undefined): void {
  const query = foldName(field.value.trim());
  update(byId('matches'), prompt && query !== '' && matches(search(itemsOf(prompt), query)));
}

function itemsOf({ sections, files, skills }: PromptView): Item[] {
  return [
    ...sections.map((section): Item => ({ ...section, kind: 'section', name: section.id, path: section.source })),
    ...files.map(({ path, status, reason }): Item => ({ kind: 'file', name: path, status, reason })),
    ...skills.map((skill): Item => ({ ...skill, kind: 'skill' })),
  ];
}

/** Each word must be part of the name, or be the kind or the status. The very name comes first. */
function search(items: readonly Item[], query: string): Item[] {
  const words = query.split(/\s+/);
  const isExact = ({ name }: Item): number => Number(foldName(name) === query);
  return items
    .filter(({ name, kind, status }) =>
      words.every((word) => foldName(name).includes(word) || [kind, `${kind}s`, status].includes(word)),
    )
    .sort((a, b) => isExact(b) - isExact(a));
}

function matches(found: readonly Item[]): Child {
  const shown = unlimited === field.value ? found : found.slice(0, MOST_AT_FIRST);
  const count =
    found.length > 0 ? counted(found.length, 'result') : 'No section, file or skill has that name or status.';
  return [
    el('p.quiet', { role: 'status' }, count),
    el('ul', {}, shown.map(match)),
    shown.length < found.length && el('button', { type: 'button' }, `Show all ${formatNumber(found.length)}`),
  ];
}

function match({ kind, name, status, reason, path }: Item): HTMLElement {
  const href = kind === 'section' && status === 'included' ? linkTo(name) : undefined;
  return el(
    'li',
    {},
    el('p.loss', {}, el('a', { href, title: path }, name), statusTag(kind, status)),
    reason && el('p.quiet', {}, reason),
  );
}
