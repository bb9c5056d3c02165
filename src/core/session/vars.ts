import { collecting, type Diagnostic, error } from '../base/diagnostics.js';
import { nearest } from '../base/nearest.js';
import { copyWithProvenance, isTree, merge, newAllowance, placeOf, type Tree } from '../data/tree.js';
import type { Declarations } from '../project/declarations.js';

const KINDS_OF_TYPES: Readonly<Record<string, string>> = {
  boolean: 'true or false',
  number: 'a number',
  integer: 'a number',
  array: 'a list',
};

/** The declared variables, with a session's values over their defaults. */
export function resolveVars(
  { vars: defaults, varTypes }: Declarations,
  given: Tree | undefined,
  diagnostics: Diagnostic[],
): Tree {
  if (given === undefined) return defaults;
  const values: Tree = {};
  const allowance = newAllowance();
  for (const [name, raw] of Object.entries(given)) {
    const value = collecting(
      diagnostics,
      () => (copyWithProvenance({ [name]: raw }, undefined, allowance) as Tree)[name],
    );
    if (value === undefined || name === '__proto__') continue;
    if (!hasOnlyFiniteNumbers(value)) {
      const details = { ...placeOf(given, [name]), hint: 'Give a finite number, or null.' };
      diagnostics.push(error('facts-invalid', `vars.${name} holds NaN or Infinity.`, details));
    }
    const type = varTypes.get(name);
    if (!type && !Object.hasOwn(defaults, name)) {
      diagnostics.push(undeclared('vars', given, name, [...Object.keys(defaults), ...varTypes.keys()]));
      continue;
    }
    const wanted = type ? KINDS_OF_TYPES[String(type.shape.type)] : kindOf(defaults[name]);
    values[name] = typeof value === 'string' ? fromText(value, wanted) : value;
    const found = kindOf(values[name]);
    if (type) {
      // Laid over `given`, so that a fault still points into the facts file.
      const whole = typeof value === 'string' ? values[name] : merge(defaults[name], raw);
      const vars = Object.assign(merge({}, given) as Tree, { [name]: whole });
      diagnostics.push(...type.check('facts', { vars }, ['vars', name]));
    } else if (wanted && found && wanted !== found && !(wanted === 'text' && typeof value !== 'object')) {
      const hint = 'A value must be of the same kind as its default under prompt.vars.';
      diagnostics.push(
        error('facts-invalid', `vars.${name} must be ${wanted}, but is ${found}.`, { ...placeOf(given, [name]), hint }),
      );
    }
  }
  return merge(defaults, values) as Tree;
}

/** Every fault of a turn's variables. */
export function checkTurnVars({ turnTypes }: Declarations, vars: unknown): Diagnostic[] {
  if (!turnTypes || !isTree(vars)) return [];
  return Object.keys(vars).flatMap((name) => {
    const type = turnTypes.get(name);
    if (type) return type.check('facts', { turn: { vars } }, ['turn', 'vars', name]);
    return vars[name] === undefined ? [] : undeclared('turn.vars', vars, name, [...turnTypes.keys()]);
  });
}

function undeclared(group: 'vars' | 'turn.vars', given: Tree, name: string, names: readonly string[]): Diagnostic {
  const meant = nearest(name, names);
  const home = group === 'vars' ? 'prompt.vars' : 'prompt.types.turn';
  const hint = meant ? `Did you mean "${meant}"?` : `Declare it under ${home} in the config.`;
  return error('variable-undeclared', `There is no variable "${group}.${name}".`, { ...placeOf(given, [name]), hint });
}

function hasOnlyFiniteNumbers(value: unknown): boolean {
  if (typeof value === 'object' && value !== null) return Object.values(value).every(hasOnlyFiniteNumbers);
  return typeof value !== 'number' || Number.isFinite(value);
}

function kindOf(value: unknown): string | undefined {
  if (value === null) return undefined;
  if (typeof value === 'object') return isTree(value) ? 'a group of keys' : 'a list';
  if (typeof value === 'boolean') return 'true or false';
  return typeof value === 'number' ? 'a number' : 'text';
}

/** `--var` gives only text, and the text "false" would count as true. */
function fromText(text: string, kind: string | undefined): unknown {
  if (kind === 'true or false' && /^(true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  if (kind === 'a number' && text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  return kind === 'a list' ? text.split(',').flatMap((item) => item.trim() || []) : text;
}
