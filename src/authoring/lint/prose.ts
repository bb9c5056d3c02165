import type { Place } from '../../core/base/diagnostics.js';
import { lineAt, lineStart } from '../../core/base/text.js';
import type { Catalog } from '../../core/template/catalog.js';
import { nameOf, partialNameOf, pathOf } from '../../core/template/paths.js';
import type { Section } from '../../core/template/sections.js';
import type { Source, Template } from '../../core/template/source.js';

/** A run of a section's own words, or one of its tags, from its file or from a partial. */
interface Printing {
  readonly node: hbs.AST.Statement;
  /** The paths that are known to be true wherever it is printed. */
  readonly guards: ReadonlySet<string>;
  readonly source: Source;
}

export interface Prose extends Pick<Printing, 'guards'> {
  readonly text: string;
  readonly placeOf: (offset: number) => Place;
}

/** Every run of words that a checked section can print, in any branch. */
export function proseOf(section: Section, catalog: Catalog): Prose[] {
  return printingsOf(section, catalog)
    .filter(({ node }) => node.type === 'ContentStatement')
    .map(({ node, guards, source }) => {
      const text = String((node as hbs.AST.ContentStatement).original);
      return { text, guards, placeOf: (offset) => source.parsed().placeOf(advance(node.loc.start, text, offset)) };
    });
}

/** Every value that a checked section can print as it is, such as `turn.date`. */
export function valuesOf(
  section: Section,
  catalog: Catalog,
): (Pick<Prose, 'guards'> & { path: string; place: Place })[] {
  return printingsOf(section, catalog)
    .filter(({ node }) => node.type === 'MustacheStatement')
    .map(({ node, guards, source }) => {
      const { path } = node as hbs.AST.MustacheStatement;
      return { path: spellingOf(path), guards, place: source.parsed().placeOf(path.loc.start) };
    });
}

/** An untouched built-in is not the user's to mend, so it has none. */
function printingsOf(section: Section, { templates, checked }: Catalog): Printing[] {
  if (!checked.has(section.source)) return [];
  const printings: Printing[] = [];

  const visit = (program: hbs.AST.Program | undefined, template: Template, guards: ReadonlySet<string>): void => {
    for (const node of program?.body ?? []) {
      if (node.type === 'ContentStatement' || node.type === 'MustacheStatement') {
        printings.push({ node, guards, source: template.source });
      } else if (node.type === 'PartialStatement') {
        const name = partialNameOf(node as hbs.AST.PartialStatement);
        const partial = name === 'super' ? template.original : templates.get(`templates/${name}`);
        if (partial) visit(partial.source.parsed().ast, partial, guards);
      } else if (node.type === 'BlockStatement') {
        const { path, params, program: body, inverse } = node as hbs.AST.BlockStatement;
        const isUnless = nameOf(path) === 'unless';
        visit(body, template, new Set([...guards, ...impliedBy(params[0], !isUnless)]));
        visit(inverse, template, new Set([...guards, ...impliedBy(params[0], isUnless)]));
      }
    }
  };

  visit(section.source.parsed().ast, section.template, new Set(section.meta.when));
  return printings;
}

/** The paths that must be true when `condition` has this outcome. */
function impliedBy(condition: hbs.AST.Expression | undefined, outcome: boolean): string[] {
  if (condition?.type === 'PathExpression') return outcome ? [spellingOf(condition)] : [];
  if (condition?.type !== 'SubExpression') return [];
  const { path, params } = condition as hbs.AST.SubExpression;
  if (nameOf(path) === 'not') return impliedBy(params[0], !outcome);
  return nameOf(path) === (outcome ? 'and' : 'or') ? params.flatMap((param) => impliedBy(param, outcome)) : [];
}

function spellingOf(path: hbs.AST.Node): string {
  const { keys } = pathOf(path);
  return keys.join('.').replace(/^root\./, '');
}

function advance(start: hbs.AST.Position, text: string, offset: number): hbs.AST.Position {
  const linesDown = lineAt(text, offset) - 1;
  return {
    line: start.line + linesDown,
    column: linesDown === 0 ? start.column + offset : offset - lineStart(text, offset),
  };
}
