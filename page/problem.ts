import type { Problem } from '../src/authoring/page/view.js';
import { el } from './dom.js';

export function problem({ severity, place, message, code, frame, hint }: Problem): HTMLElement {
  return el(
    `div.problem.${severity}`,
    {},
    el('p.row', {}, el('b', {}, place || severity), el('span', {}, message), el('code.quiet', {}, code)),
    frame && el('pre.frame', { tabindex: '0' }, frame),
    hint && el('p.quiet', {}, hint),
  );
}
