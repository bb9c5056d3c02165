import { groupBy } from '../../core/base/lists.js';
import { plural } from '../../core/base/text.js';
import type { CountTokens } from '../../core/base/tokens.js';
import { sectionsOf } from '../../core/segments.js';
import type { Template } from '../../core/template/source.js';
import type { Case } from '../scenarios.js';
import { listSome } from '../wording.js';

const MOST_NAMES = 3;

/** A section's tokens in the runs that have it, or why none does. Undefined if no run has considered it. */
export function describeSize(
  { source }: Template,
  cases: readonly Case[],
  countTokens: CountTokens,
): string | undefined {
  const found = cases.flatMap(({ name, compiled: { prompt } }) => {
    const report = prompt.sections.find((one) => one.source === source.label);
    if (!report) return [];
    const [printed] = sectionsOf(prompt.segments.filter(({ section }) => section === report.id));
    return { name, report, text: report.status === 'included' ? printed?.text : undefined };
  });
  const included = found.flatMap(({ name, text }) => (text === undefined ? [] : { name, text }));
  if (included.length === 0) return found[0] && `In no mode or scenario. ${found[0].report.reason}`;

  // Many runs print the same text, which is counted once.
  const sized = [...groupBy(included, ({ text }) => text)].flatMap(([text, same]) => {
    const size = plural(countTokens(text), 'token');
    return same.map(({ name }) => ({ name, size }));
  });
  return [...groupBy(sized, ({ size }) => size)]
    .map(([size, same]) => {
      const names = same.map(({ name }) => name);
      return `${size} in ${listSome(names, MOST_NAMES)}`;
    })
    .join('; ');
}
