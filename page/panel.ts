import { byId, el } from './dom.js';

/** Where the prompt scrolls by itself, beside the report. layout.css has the same query. */
const sideBySide = matchMedia('(width >= 54rem) and (height >= 30rem)');

/** A part of the report that can be folded. Where the report stands above the prompt, it starts folded. */
export function panel(
  title: string,
  summary: string,
  body: readonly (HTMLElement | false | undefined)[],
  isOpen = sideBySide.matches,
): HTMLElement | false {
  return (
    body.some(Boolean) &&
    el(
      'details.panel',
      { id: title.toLowerCase().replaceAll(' ', '-'), open: isOpen ? '' : undefined },
      el('summary', {}, el('h2', {}, title), el('span.amount', {}, summary)),
      body,
    )
  );
}

/** The report stands after the prompt or above it. It is moved, since Tab ignores an order that styles give. */
export function keepReportInReadingOrder(): void {
  const place = (): void => byId('prompt')[sideBySide.matches ? 'after' : 'before'](byId('report'));
  sideBySide.addEventListener('change', place);
  place();
}
