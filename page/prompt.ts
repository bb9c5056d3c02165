import type { SectionChange } from '../src/authoring/changes.js';
import type { PromptView, SectionView } from '../src/authoring/page/view.js';
import { formatNumber } from '../src/authoring/wording.js';
import { copyButton } from './copy.js';
import { type Child, el } from './dom.js';
import { counted, meter } from './format.js';

export function linkTo(section: string): string {
  return `#${encodeURIComponent(`section-${section}`)}`;
}

export function outline(prompt: PromptView): Child {
  const most = Math.max(...prompt.printed.map(({ tokens }) => tokens));
  const entry = ({ id, tokens }: SectionView): HTMLElement =>
    el(
      changeTo(id, prompt) ? 'a.edited' : 'a',
      { href: linkTo(id) },
      el('span', {}, id),
      el('span.amount', {}, formatNumber(tokens)),
      meter(tokens / most),
    );
  return (['stable', 'dynamic', 'turn'] as const).map((cache) => {
    const parts = prompt.printed.filter((part) => part.cache === cache);
    return parts.length > 0 && el(`div.${cache}`, {}, el('h2', {}, cache), parts.map(entry));
  });
}

/** The prompt as the model gets it, section by section, with the places where a cache block ends. */
export function promptText(prompt: PromptView): Child {
  const half = (cache: SectionView['cache']): Child =>
    prompt.printed
      .filter((part) => part.cache === cache)
      .map((part) => [
        part.isBreakpoint &&
          divider(`before-${part.id}`, 'stable', 'Breakpoint', 'An edit below keeps the text above cached'),
        section(part, changeTo(part.id, prompt)),
      ]);
  return [
    divider('stable', 'stable', 'Stable', 'The same on every turn, so it can be cached'),
    half('stable'),
    divider('boundary', 'dynamic', 'Cache boundary', 'What follows may change with the turn'),
    half('dynamic'),
    prompt.turnContext.chars > 0 && [
      divider('turn', 'turn', 'Turn context', "Goes before the user's message"),
      half('turn'),
    ],
  ];
}

function changeTo(section: string, { lastEdit }: PromptView): SectionChange | undefined {
  return lastEdit?.sections.find(({ id }) => id === section);
}

function divider(id: string, tone: string, title: string, meaning: string): HTMLElement {
  return el(`div.divider.${tone}`, { id }, el('h2', {}, title), el('span.quiet', {}, meaning));
}

function section(
  { id, cache, source, isBuiltIn, route, tokens, text }: SectionView,
  change?: SectionChange,
): HTMLElement {
  const command = route && 'command' in route ? route.command : undefined;
  const howToEdit = route && ('command' in route ? `To edit it: ${route.command}` : `Edit it in ${route.file}`);
  const heading = [
    el('b', {}, id),
    source && el('code', { title: howToEdit }, source),
    source && !isBuiltIn && el('span.tag', {}, 'yours'),
    change && el('span.tag.good', {}, change.change),
    el(
      'span.actions',
      {},
      command && copyButton('command', id, 'Eject', `Copy the command: ${command}`),
      copyButton('text', id, 'Copy', `Copy ${id}`),
      el('span.amount', {}, counted(tokens, 'token')),
    ),
  ];
  return el(
    `details.part.${cache}`,
    { id: `section-${id}`, open: '' },
    el('summary', {}, heading),
    el('pre', {}, change ? withNewLinesMarked(text, change.lines) : text),
  );
}

function withNewLinesMarked(text: string, diff: readonly string[]): Child {
  const added = new Set<number>();
  let index = 0;
  for (const line of diff) {
    if (line.startsWith('@@')) index = Number(/\d+/.exec(line)) - 1;
    if (line.startsWith('+')) added.add(index);
    if (/^[+ ]/.test(line)) index++;
  }
  return text.split(/(?<=\n)/).map((line, at) => (added.has(at) ? el('mark', {}, line) : line));
}
