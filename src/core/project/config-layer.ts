import { configSchema } from '../../generated/schemas.js';
import { readInterval } from '../base/dates.js';
import type { Diagnostic } from '../base/diagnostics.js';
import { warning } from '../base/diagnostics.js';
import { nearest } from '../base/nearest.js';
import type { Schema } from '../data/schema.js';
import { childOf, keysOf } from '../data/schema.js';
import type { Tree } from '../data/tree.js';
import { placeOf, provenanceOf } from '../data/tree.js';
import { formatPath } from '../data/validate.js';
import type { Entry } from '../data/walk.js';
import { readAsMeant, walk } from '../data/walk.js';
import { mergeConfigs } from './agents.js';
import { configuredVariable } from './config.js';

export type Env = (name: string) => string | undefined;

const VARIABLE = /\$(\$?)\{([A-Z_][A-Z0-9_]*)\}/g;

/** Fills in the variables of one config, and lays it over `below`. The result is not validated yet. */
export function layConfig(layer: Tree, below: Tree, env: Env, diagnostics: Diagnostic[]): Tree {
  const variable: Env = (name) => env(name) ?? configuredVariable(layer, name) ?? configuredVariable(below, name);
  // Only keys that promptc reads are visited, so the secrets of the others are never even resolved.
  walk(layer, configSchema(), (entry) => {
    if (!entry.schema) diagnostics.push(...findNearMiss(entry));
    else if (entry.path[0] !== 'env') diagnostics.push(...substitute(entry, variable));
    readAsMeant(entry);
    diagnostics.push(...checkInterval(entry));
  });
  return mergeConfigs(below, layer);
}

function substitute({ container, key, path }: Entry, variable: Env): Diagnostic[] {
  const text = container[key];
  if (typeof text !== 'string') return [];
  const unset = new Set<string>();
  container[key] = text.replace(VARIABLE, (placeholder, escaped: string, name: string) => {
    if (escaped) return placeholder.slice(1);
    const value = variable(name);
    const provenance = provenanceOf(container, key);
    if (value !== undefined && provenance) provenance.secret = true;
    if (value === undefined) unset.add(name);
    return value ?? placeholder;
  });
  const [name] = unset;
  if (name === undefined) return [];
  const names = [...unset].slice(0, 10).join(', ');
  return [
    warning('config-variable-unset', `${formatPath(path)} keeps a placeholder, since this is not set: ${names}.`, {
      ...placeOf(container, [key], ['$', name]),
      hint: "Set it in the config's env block, or in the environment, which --hermetic leaves out. No .env file is read.",
    }),
  ];
}

/** An interval that cannot be read means "off" to the program that wakes the agent, so this is no error. */
function checkInterval({ container, key, path, schema }: Entry): Diagnostic[] {
  const every = container[key];
  const isInterval = schema && path.at(-2) === 'heartbeat' && key === 'every' && typeof every === 'string';
  if (!isInterval || readInterval(every) !== 'unreadable') return [];
  const message = `${formatPath(path)} is not an interval, so heartbeat guidance is off.`;
  const hint = 'Write it as 30m or 1h30m, or as 0m for no heartbeat.';
  return [warning('config-interval-unreadable', message, { ...placeOf(container, [key]), hint })];
}

/** The config may be another program's too, so an unknown key is reported only if it seems meant as one of ours. */
function findNearMiss({ container, key, path, containerSchema }: Entry): Diagnostic[] {
  if (containerSchema.additionalProperties === false) return [];
  const misspelt = nearest(key, keysOf(containerSchema), slipsAllowedIn(key));
  const meant = misspelt === undefined ? properPlaceOf(path) : `"${misspelt}"`;
  if (meant === undefined) return [];
  const details = { ...placeOf(container, [key]), hint: `Did you mean ${meant}?` };
  return [warning('config-key-unknown', `${formatPath(path)} is not a key that promptc reads.`, details)];
}

/** A short key is soon another word. */
function slipsAllowedIn({ length }: string): number {
  if (length < 5) return 0;
  return length < 9 ? 1 : 2;
}

/** The full path of a setting that was written too high, as `workspace` for `agents.defaults.workspace`. */
function properPlaceOf(path: readonly string[]): string | undefined {
  const key = path.at(-1) ?? '';
  const isHigh = path.length === 1 || (path.length === 2 && path[0] === 'agents');
  // At the top, `models` is a group of that other program's.
  if (!isHigh || key === 'models') return undefined;
  const has = (group: readonly string[]): boolean => {
    let schema: Schema | undefined = configSchema();
    for (const name of [...group, key]) schema &&= childOf(schema, name);
    return schema !== undefined;
  };
  return [['prompt'], ['agents', 'defaults']].find(has)?.concat(key).join('.');
}
