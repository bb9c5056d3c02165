import { structuredPatch } from 'diff';

const CONTEXT_LINES = 2;
/** Finding the shortest diff takes time that grows with the square of this. */
const MOST_EDITS = 2000;

/** A unified diff. Each line starts with `@@`, `+`, `-` or a space. */
export function diffLines(before: string, after: string): string[] {
  const ended = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`);
  const options = { context: CONTEXT_LINES, maxEditLength: MOST_EDITS };
  const patch = structuredPatch('', '', ended(before), ended(after), '', '', options);
  if (patch) return patch.hunks.flatMap(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines]);
  const marked = (sign: string, text: string): string[] => (text ? text.split('\n').map((line) => sign + line) : []);
  return ['@@ line 1', ...marked('-', before), ...marked('+', after)];
}
