import { lineAt } from '../core/base/text.js';
import type { Catalog } from '../core/template/catalog.js';
import type { Source, Template } from '../core/template/source.js';

// Handlebars keeps no map from its output to its source, so a printed line is traced by the words that it shares with
// a line of the template.

interface TemplateLine {
  /** The template's label. */
  readonly path: string;
  readonly line: number;
}

interface Candidate extends TemplateLine {
  /** What stands between its tags. */
  readonly words: readonly string[];
}

const TAG = /\{\{.*?\}\}+/;
const COMMENT = /\{\{~?!--[\s\S]*?--~?\}\}|\{\{~?![\s\S]*?\}\}/g;
const PARTIAL = /\{\{~?>\s*([\w/-]+)/g;
/** A line that is all data is counted on from the nearest one above that is not, up to this far. */
const MOST_LINES_BACK = 20;

/** The line of the template `label`, or of a partial of it, that printed the last line of `printed`. */
export function templateLineOf(
  printed: string,
  label: string,
  templates: Catalog['templates'],
): TemplateLine | undefined {
  const template = [...templates.values()].find(({ source }) => source.label === label);
  if (!template) return undefined;
  const candidates = [...withPartials(template, templates)].flatMap(({ source }) => linesOf(source));
  const lines = printed.split('\n');
  const { from, to } = template.source.parsed().bodyLines;
  for (let back = 0; back < Math.min(lines.length, MOST_LINES_BACK); back++) {
    const found = bestMatch(lines.slice(0, lines.length - back), candidates);
    if (!found) continue;
    const line = found.line + back;
    return { path: found.path, line: found.path === label ? Math.min(line, to + 1) : line };
  }
  return { path: label, line: Math.min(from + lines.length - 1, to) };
}

function withPartials(template: Template, templates: Catalog['templates']): Set<Template> {
  const found = new Set([template]);
  for (const { source, original } of found) {
    for (const [, name] of source.text.matchAll(PARTIAL)) {
      const partial = name === 'super' ? original : templates.get(`templates/${name}`);
      if (partial) found.add(partial);
    }
  }
  return found;
}

function linesOf({ label, parsed }: Source): Candidate[] {
  const { body, bodyLines } = parsed();
  return body
    .replace(COMMENT, (comment) => `{{}}${'\n'.repeat(lineAt(comment, comment.length) - 1)}`)
    .split('\n')
    .map((text, index) => ({ path: label, line: bodyLines.from + index, words: text.split(TAG) }));
}

/** For the last of `lines`. Where several candidates are as good, its nth occurrence takes the nth of them. */
function bestMatch(lines: readonly string[], candidates: readonly Candidate[]): Candidate | undefined {
  const line = lines.at(-1) ?? '';
  const scores = candidates.map(({ words }) => sharedChars(line.trim(), words));
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  if (best === 0) return undefined;
  const equals = candidates.filter((_, index) => scores[index] === best);
  return equals[lines.filter((other) => other === line).length - 1] ?? equals.at(-1);
}

function sharedChars(line: string, words: readonly string[]): number {
  const parts = words.map((part) => part.trim());
  const [first = ''] = parts;
  // Without a tag, a template's line is printed as it stands.
  if (parts.length === 1) return line === first ? first.length : 0;
  if (!line.startsWith(first)) return 0;
  return parts.reduce((sum, part) => sum + (line.includes(part) ? part.length : 0), 0);
}
