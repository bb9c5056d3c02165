import { formatNumber, percent } from '../src/authoring/wording.js';
import { el } from './dom.js';

export function counted(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** A thin bar for a `share` from 0 to 1. Anything above 0 shows. */
export function meter(share: number): HTMLElement {
  return el('span.meter', { style: `--share: max(${share > 0 ? 2 : 0}px, ${percent(share || 0)})` });
}

export function command(text: string): HTMLElement {
  return el('code.command', {}, text);
}

/** What went in whole, or is left out by design. */
const EXPECTED = ['included', 'listed', 'omitted', 'withheld', 'ineligible', 'shadowed'];

export function statusTag(kind: string, status: string): HTMLElement {
  return el(EXPECTED.includes(status) ? 'span.tag' : 'span.tag.warning', {}, `${kind} ${status}`);
}
