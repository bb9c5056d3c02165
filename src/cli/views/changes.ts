import type { Changes } from '../../authoring/changes.js';
import { type Verdict, verdictOf } from '../../authoring/verdict.js';
import { type DiffRow, diffWords } from '../../authoring/word-diff.js';
import { signed } from '../../authoring/wording.js';
import { joinBlocks } from '../../core/base/text.js';
import type { Paint, Style } from '../terminal.js';

const LINE_STYLES: Readonly<Record<string, Style>> = { '+': 'green', '-': 'red', '@': 'cyan' };

/** Lines of a unified diff, whole, for the terminal. */
export function formatDiff(lines: readonly string[], paint: Paint): string {
  return lines.map((line) => paint(LINE_STYLES[line.charAt(0)] ?? 'dim', line)).join('\n');
}

/** `gap` stands between the sign and the text. */
export function formatRow({ sign, parts }: DiffRow, paint: Paint, gap = ''): string {
  const style = LINE_STYLES[sign] ?? 'dim';
  const changedStyle = sign === '+' ? 'bgGreen' : 'bgRed';
  const words = parts.map(({ text, isChanged }) => paint(isChanged ? changedStyle : style, text));
  return paint(style, sign + gap) + words.join('');
}

export function formatVerdict({ holds, headline, details }: Verdict, paint: Paint): string[] {
  return [paint(holds ? 'green' : 'yellow', headline), ...details.map((detail) => paint([], detail))];
}

export function formatChanges(changes: Changes, paint: Paint): string {
  const { sections, turnContext } = changes;
  const part = (title: string, lines: readonly string[]): string =>
    [paint('bold', title), ...diffWords(lines).map((row) => formatRow(row, paint))].join('\n');
  return `${joinBlocks([
    ...sections.map(({ id, cache, change, tokens, lines }) =>
      part(`${id} (${cache}): ${change}, ${signed(tokens)} tokens`, lines),
    ),
    turnContext.length > 0 ? part('turnContext: changed, at no cost to the cache', turnContext) : '',
    formatVerdict(verdictOf(changes.cacheBreak), paint).join('\n'),
  ])}\n`;
}
