import type { Schema } from '../../core/data/schema.js';
import { childOf } from '../../core/data/schema.js';
import type { Catalog } from '../../core/template/catalog.js';
import { check } from '../../core/template/check.js';
import { unclosedBlocks, withoutUnreadText } from '../../core/template/parse.js';
import { createSource, isSection, type Template } from '../../core/template/source.js';
import { templatesSchema } from '../../generated/described-schemas.js';

/** What a path leads to at one point of a template. */
export interface Meaning {
  readonly shape: Schema;
  readonly blockParams: ReadonlyMap<string, Schema>;
}

const BLOCK_TAG = /(?<!\\)\{\{~?\s*(?:[#/^]|else\b)[^{}]*\}\}/g;

/** The templates that `{{> name}}` can include, by that name. */
export function partialsOf({ templates }: Catalog): Map<string, Template> {
  const partials = [...templates.values()].filter((one) => !isSection(one));
  return new Map(partials.map((one) => [partialName(one), one]));
}

function partialName({ name }: Template): string {
  return name.slice('templates/'.length);
}

/**
 * Asks the compiler's own check what `path` means after the text `before`. Text that is being typed does not parse, so
 * the check gets a probe: the blocks of that text, then the path, then the tags that close them.
 */
export function meaningOf(path: string, before: string, template: Template, catalog: Catalog): Meaning | undefined {
  const blocks = withoutUnreadText(before).match(BLOCK_TAG)?.join('') ?? '';
  const closers = unclosedBlocks(blocks).map(([, , helper]) => `{{/${helper}}}`);
  const text = `${blocks}{{#if ${path}}}{{/if}}${closers.reverse().join('')}`;
  const probe = { ...template, source: createSource({ ...template.source, name: 'templates/probe', text }) };
  const target = lastArgument(probe.source.parsed().ast);

  const partials = partialsOf(catalog);
  if (!isSection(template)) partials.set(partialName(template), probe);
  const root = includerOf(template, catalog) ?? probe;
  let meaning: Meaning | undefined;
  check(root, ownInputOf(root) ?? catalog.context, false, partials, (node, shape, blockParams) => {
    if (node === target) meaning ??= { shape, blockParams };
  });
  return meaning;
}

/** The argument of the innermost of the last blocks. */
function lastArgument(program: hbs.AST.Program): hbs.AST.Node | undefined {
  const block = program.body.at(-1) as hbs.AST.BlockStatement | undefined;
  return block && (lastArgument(block.inverse ?? block.program) ?? block.params[0]);
}

/** A partial sees what the first template that includes it hands over. */
function includerOf(partial: Template, { templates, checked }: Catalog): Template | undefined {
  if (isSection(partial) || ownInputOf(partial)) return undefined;
  return [...templates.values()].find((one) => {
    const isRoot = isSection(one) || ownInputOf(one);
    return isRoot && (checked.get(one.source) ?? one.precompiled)?.partials.includes(partialName(partial));
  });
}

/** The shape of what the compiler hands to a template that it calls by name, unless that is a section's context. */
function ownInputOf(template: Template): Schema | undefined {
  const input = isSection(template) ? undefined : childOf(templatesSchema(), partialName(template));
  return input?.type === undefined ? undefined : input;
}
