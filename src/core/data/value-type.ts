import type { OutputUnit } from '@cfworker/json-schema';
import { type Diagnostic, error, hasErrors, messageOf } from '../base/diagnostics.js';
import { jsonSchemaValidator, once } from '../base/lazy.js';
import { checkJsonSchema, type JsonSchema, shapeOfSchema } from './json-schema.js';
import { ANY, childOf, keysOf, type Schema } from './schema.js';
import { isTree, PLAIN_DATA_HINT, placeOf, valueAt } from './tree.js';
import { formatPath, pathOfPointer, unlikeSchema } from './validate.js';

/** A user's JSON Schema for one variable. */
export interface ValueType {
  /** What a template can reach in such a value. */
  readonly shape: Schema;
  /** Every fault of the value at `path` in `data`, if there is one. No message shows the value. */
  readonly check: (subject: string, data: unknown, path: readonly string[]) => Diagnostic[];
}

const MOST_REPORTED = 100;
/** These only announce the faults of what lies under them. */
const SUMMARIES = /^(\$ref|allOf|if|then|else|(pattern|additional|unevaluated|prefix)?(properties|items))$/i;

/** Reads the schema at `path` in a config. A faulty one allows anything, so that its fault is the only message. */
export function readValueType(config: unknown, path: readonly string[], diagnostics: Diagnostic[]): ValueType {
  const faults = checkJsonSchema(config, path);
  diagnostics.push(...faults);
  if (hasErrors(faults)) return { shape: ANY, check: () => [] };
  const schema = valueAt(config, path) as JsonSchema;
  const shape = shapeOfSchema(schema);
  // The validator writes on the schema that it is given.
  const validator = once(() => new (jsonSchemaValidator().Validator)(structuredClone(schema), '2020-12', false));

  const check: ValueType['check'] = (subject, data, at) => {
    const value = valueAt(data, at);
    if (value === undefined) return [];
    const json = asJson(value);
    if (json === undefined) {
      return [error(`${subject}-invalid`, `${formatPath(at)} is not plain data.`, { hint: PLAIN_DATA_HINT })];
    }
    let errors: readonly OutputUnit[];
    try {
      errors = validator().validate(json).errors;
    } catch (thrown) {
      const message = `${formatPath(path)} cannot be applied: ${messageOf(thrown).split('\n')[0]}`;
      return [
        error('config-invalid', message, { ...placeOf(config, path), hint: 'Check its $ref, $id and patterns.' }),
      ];
    }
    const found = ownFaults(errors).slice(0, MOST_REPORTED);
    return found.flatMap((fault) => explainFault(fault, { subject, data, at, schema, shape }));
  };
  return { shape, check };
}

/** Leaves out the keys that are `undefined`, which the validator would throw on. */
function asJson(value: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(value));
  } catch {
    return undefined;
  }
}

/** One fault for each wrong value. Why it fits none of several alternatives is not told for each of them. */
function ownFaults(errors: readonly OutputUnit[]): OutputUnit[] {
  const seen = new Set<string>();
  return errors.filter(({ keyword, keywordLocation, instanceLocation }) => {
    const isNew = !seen.has(instanceLocation) && !/\/(anyOf|oneOf)\/\d/.test(keywordLocation);
    if (SUMMARIES.test(keyword) || !isNew) return false;
    seen.add(instanceLocation);
    return true;
  });
}

interface Checking {
  readonly subject: string;
  readonly data: unknown;
  readonly at: readonly string[];
  readonly schema: JsonSchema;
  readonly shape: Schema;
}

function explainFault(fault: OutputUnit, { subject, data, at, schema, shape }: Checking): Diagnostic[] {
  const { keyword } = fault;
  const below = pathOfPointer(decodeURI(fault.instanceLocation));
  const path = [...at, ...below];
  const shapeAt = (keys: readonly string[]): Schema => keys.reduce((outer, key) => childOf(outer, key) ?? ANY, shape);
  const wanted = { ...shapeAt(below), writeOnly: true };
  const value = valueAt(data, path);
  const rule = ruleAt(schema, pathOfPointer(decodeURI(fault.keywordLocation)));

  if (keyword === 'required' && Array.isArray(rule)) {
    const missing = rule.filter((key) => valueAt(value, [key]) === undefined);
    return missing.map((missingProperty) => unlikeSchema(subject, data, path, wanted, { missingProperty }));
  }
  const parent = shapeAt(below.slice(0, -1));
  const key = below.at(-1);
  if (keyword === 'false' && key !== undefined && parent.type === 'object' && !keysOf(parent).includes(key)) {
    return [unlikeSchema(subject, data, path.slice(0, -1), parent, { additionalProperty: key })];
  }
  if (keyword === 'type' ? wanted.type : /^(enum|const|anyOf|oneOf)$/.test(keyword) && wanted.enum) {
    return [unlikeSchema(subject, data, path, wanted)];
  }
  const isShort = rule !== undefined && ![rule].flat().some(isTree);
  const message = `${formatPath(path)} does not meet "${keyword}${isShort ? `: ${rule}` : ''}" of its type.`;
  const hint = 'Change the value, or its schema under prompt.types.';
  return [error(`${subject}-invalid`, message, { ...placeOf(data, path), hint })];
}

/** The value of the keyword that `keys` lead to, through any `$ref`. */
function ruleAt(schema: JsonSchema, keys: readonly string[]): unknown {
  return keys.reduce<unknown>((node, key) => {
    const child = valueAt(node, [key]);
    return key === '$ref' && typeof child === 'string' ? valueAt(schema, pathOfPointer(child)) : child;
  }, schema);
}
