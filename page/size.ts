import type { PromptView, SectionView } from '../src/authoring/page/view.js';
import { formatNumber, percent } from '../src/authoring/wording.js';
import { type Child, el } from './dom.js';
import { counted } from './format.js';
import { linkTo } from './prompt.js';

/** The totals, and one bar in which each section is as wide as its tokens. */
export function size({ total, stable, dynamic, cacheSummary, turnContext, toolSchemas, printed }: PromptView): Child {
  const figure = (spec: string, value: number, label: string): HTMLElement =>
    el(spec, {}, el('b', {}, formatNumber(value)), ` ${label}`);
  const segment = ({ id, cache, tokens }: SectionView): HTMLElement => {
    const title = `${id}: ${counted(tokens, 'token')}, ${percent(tokens / total.tokens)}`;
    // The keyboard and screen readers have the same in the outline and the sections.
    return el(
      `a.${cache}`,
      { href: linkTo(id), title, tabindex: '-1', style: `flex-grow: ${tokens}` },
      el('span', {}, id),
    );
  };
  return [
    el(
      'p.figures',
      {},
      figure('span.total', total.tokens, 'tokens'),
      figure('span.key.stable', stable.tokens, `stable, ${cacheSummary}`),
      figure('span.key.dynamic', dynamic.tokens, 'dynamic'),
      turnContext.tokens > 0 && figure('span.key.turn', turnContext.tokens, 'in the turn context'),
      toolSchemas.tokens > 0 && figure('span', toolSchemas.tokens, 'in tool schemas'),
      figure('span.amount', total.chars, 'characters'),
    ),
    el('div.bar', { 'aria-hidden': 'true' }, printed.filter(({ cache }) => cache !== 'turn').map(segment)),
  ];
}
