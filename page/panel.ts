import { byId, el } from './dom.js';

/** A part of the report that can be folded. Where the report stands above the prompt, it starts folded. */
export function panel(
  title: string,
  summary: string,
  body: readonly HTMLElement[],
  isOpen = hasPanes(),
): HTMLElement | false {
  return (
    body.length > 0 &&
    el(
      'details.panel',
      { id: title.toLowerCase().replaceAll(' ', '-'), open: isOpen ? '' : undefined },
      el('summary', {}, el('h2', {}, title), el('span.amount', {}, summary)),
      body,
    )
  );
}

/** Whether the window is large enough for the prompt to scroll by itself, beside the report. */
export function hasPanes(): boolean {
  return getComputedStyle(byId('prompt')).overflowY === 'auto';
}
