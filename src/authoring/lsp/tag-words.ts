import type { Catalog } from '../../core/template/catalog.js';
import { SIGNATURES } from '../../core/template/helpers.js';
import { unclosedBlocks, withoutUnreadText } from '../../core/template/parse.js';
import type { Template } from '../../core/template/source.js';
import { type Choice, type CursorWord, valuesOf, variable, variablesOf, wordAt } from './choices.js';
import { meaningOf, partialsOf } from './scope.js';

/** A template as the editor has it. */
interface OpenTemplate {
  readonly text: string;
  readonly template: Template;
  readonly catalog: Catalog;
  readonly isStable: boolean;
}

const NAME_LETTER = /[\p{L}\p{N}_$@-]/u;
const PARTIAL_LETTER = /[\p{L}\p{N}_./-]/u;
/** A comparison whose second argument is an open quote. */
const COMPARISON = /[({]\s*(?:eq|ne)\s+([^\s()"']+)\s+["'][^"']*$/;

/** What may stand at `offset`, if that is inside a tag. */
export function wordInTag(open: OpenTemplate, offset: number): CursorWord | undefined {
  const { text, template, catalog, isStable } = open;
  const typed = withoutUnreadText(text.slice(0, offset));
  const opening = typed.lastIndexOf('{{');
  const tag = typed.slice(opening);
  if (opening < 0 || tag.includes('}}') || /(?<!\\)\\$/.test(typed.slice(Math.max(0, opening - 2), opening)))
    return undefined;
  const offer = (choices: readonly Choice[], letter = NAME_LETTER): CursorWord => wordAt(text, offset, letter, choices);
  // The condition of an `{{else if}}` is outside the block that it follows.
  const before = typed.slice(0, opening) + (/^\{\{~?\s*else\s/.test(tag) ? '{{else}}' : '');
  const lookUp = (path: string) => meaningOf(path, before, template, catalog);

  if (/^\{\{~?\s*>\s*\S*$/.test(tag)) return offer(partialChoices(open), PARTIAL_LETTER);
  if (/^\{\{~?\/\S*$/.test(tag)) {
    const unclosed = unclosedBlocks(before).at(-1)?.[2];
    return offer(helpers().filter(({ word }) => word === unclosed));
  }
  if (/^\{\{~?\s*(#\s*|else\s+)[^\s(]*$/.test(tag)) return offer(helpers('block'));
  const unquoted = tag.replace(/"[^"]*"|'[^']*'/g, '');
  if (/["']/.test(unquoted)) {
    const compared = COMPARISON.exec(tag)?.[1];
    const shape = compared === undefined ? undefined : lookUp(compared)?.shape;
    return shape?.enum && offer(valuesOf(shape));
  }
  if (/\(\s*[^\s()]*$/.test(tag)) return offer(helpers('inline'));
  if (/\sas\s+\|/.test(unquoted)) return undefined;

  const path = tag.slice(tag.search(/[^\s(){~=]*$/));
  const parent = path.replace(/[^./]*$/, '').replace(/(?<!\.)\.$|\/$/, '');
  const found = lookUp(parent || 'this');
  if (!found) return undefined;
  const keys = variablesOf(found.shape, isStable);
  if (parent) return offer(keys);
  const locals = [...found.blockParams].map(([word, shape]) => variable(word, shape, isStable));
  const root = variable('@root', lookUp('@root')?.shape ?? {}, isStable);
  const isFirstWord = /^\{\{[~{\s]*\S*$/.test(tag);
  return offer([...locals, ...keys, root, ...(isFirstWord ? helpers('inline') : [])]);
}

function helpers(form?: 'block' | 'inline'): Choice[] {
  return Object.entries(SIGNATURES)
    .filter(([, { block }]) => form === undefined || (form === 'block') === (block !== undefined))
    .map(([word, { usage }]) => ({ word, kind: 'helper', detail: usage }));
}

function partialChoices({ template, catalog }: OpenTemplate): Choice[] {
  const partials = partialsOf(catalog);
  if (template.original) partials.set('super', template.original);
  return [...partials].map(([word, one]) => ({
    word,
    kind: 'partial',
    detail: one.source.label,
    file: one.source.file,
    isHidden: one === template,
  }));
}
