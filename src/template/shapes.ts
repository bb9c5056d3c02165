import { suggest } from '../base/nearest.js';
import { ANY, childOf, keysOf, type Schema, typesOf } from '../data/schema.js';
import { isTree } from '../data/tree.js';
import { contextSchema } from '../generated/schemas.js';

// A shape is the schema of a value that a template can reach.

export const TEXT: Schema = { type: 'string' };

export type Lookup =
  | { readonly shape: Schema; readonly setting?: string; readonly fault?: undefined }
  | { readonly fault: { readonly code: string; readonly message: string; readonly hint?: string } };

/** The shape of a section's context, in which `vars` holds just what the config declares. */
export function contextShape(vars: Readonly<Record<string, unknown>>): Schema {
  const context = contextSchema();
  return withKeys(context, { vars: { ...shapeOf(vars), 'x-setting': context.properties?.vars?.['x-setting'] } });
}

function shapeOf(value: unknown): Schema {
  if (Array.isArray(value))
    return { type: 'array', items: value.length > 0 && !value.some(isTree) ? shapeOf(value[0]) : ANY };
  if (!isTree(value)) return value === null ? ANY : TEXT;
  return withKeys(
    { type: 'object' },
    Object.fromEntries(Object.entries(value).map(([key, one]) => [key, shapeOf(one)])),
  );
}

export function withKeys(shape: Schema, keys: Readonly<Record<string, Schema>>): Schema {
  return { ...shape, properties: { ...shape.properties, ...keys } };
}

export function isContainer(shape: Schema): boolean {
  return shape.type === 'object' || shape.type === 'array';
}

/** The shape of what `{{#each}}` yields, or undefined if it cannot loop over the value. */
export function itemShape(shape: Schema): Schema | undefined {
  if (shape.type === undefined) return ANY;
  return shape.items ?? (shape.type === 'object' ? (childOf(shape, '*') ?? ANY) : undefined);
}

/** Follows `keys` from `root`. A stable section may not pass through a dynamic value. */
export function lookUp(root: Schema, keys: readonly string[], isStable: boolean): Lookup {
  let shape = root;
  let setting: string | undefined;
  for (const [index, key] of keys.entries()) {
    const path = keys.slice(0, index + 1).join('.');
    const hasLength = key === 'length' && typesOf(shape).some((type) => type === 'array' || type === 'string');
    const child = hasLength ? TEXT : childOf(shape, key);
    if (!child) {
      const declare = shape['x-setting'] === 'prompt.vars' ? 'Declare it under prompt.vars in the config.' : undefined;
      const hint = [suggest(key, keysOf(shape)), declare].filter(Boolean).join(' ');
      const fallback = 'The value before it has no keys. Inside a block, @root.NAME reaches the top level.';
      return {
        fault: { code: 'variable-unknown', message: `There is no variable "${path}".`, hint: hint || fallback },
      };
    }
    if (isStable && child['x-dynamic']) {
      const message = `A stable section cannot use "${keys.join('.')}": it can change between turns, which would break the cache.`;
      return {
        fault: { code: 'variable-dynamic', message, hint: 'Use cache: dynamic for the section that needs it.' },
      };
    }
    shape = child;
    setting = child['x-setting'] ?? setting;
  }
  return { shape, setting };
}
