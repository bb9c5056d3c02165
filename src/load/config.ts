import { knownTimeZone, readInterval } from '../base/dates.js';
import { type Diagnostic, error, throwIfErrors, warning } from '../base/diagnostics.js';
import { nearest } from '../base/nearest.js';
import { childOf, keysOf, type Schema, type WithDefaults } from '../data/schema.js';
import { looksSecret } from '../data/secrets.js';
import { isTree, merge, originOf, placeOf, type Tree, valueAt } from '../data/tree.js';
import { formatPath, validate } from '../data/validate.js';
import { type Entry, readAsMeant, walk } from '../data/walk.js';
import { configContract } from '../generated/contracts.js';
import { configDefaults } from '../generated/defaults.js';
import { configSchema } from '../generated/schemas.js';
import type { Config } from '../generated/types.js';
import { mergeConfigs } from './agents.js';
import type { Disk } from './disk.js';
import { expectTree } from './documents.js';
import { readWithIncludes } from './includes.js';

/** A valid config with its defaults. It may hold secrets, so it goes no further than the resolve stage. */
export type FullConfig = WithDefaults<Config, typeof configDefaults>;

export type Env = (name: string) => string | undefined;

const VARIABLE = /\$(\$?)\{([A-Z_][A-Z0-9_]*)\}/g;

/** A variable from the config's own `env` block. */
export function configuredVariable(config: unknown, name: string): string | undefined {
  const value = valueAt(config, ['env', 'vars', name]) ?? valueAt(config, ['env', name]);
  return typeof value === 'string' && value.trim() !== '' ? value : undefined;
}

interface Surroundings {
  readonly env: Env;
  /** The config that this one is laid over. */
  readonly below?: Tree;
  /** What `~` stands for, if not the user's home folder. */
  readonly home?: string;
}

/** Reads one config and lays it over `below`. The result is not validated yet. */
export function readLayer(
  disk: Disk,
  source: string | object,
  { env, below = {}, home }: Surroundings,
  diagnostics: Diagnostic[],
): Tree {
  const file = typeof source === 'string' ? source : undefined;
  const layer = expectTree(readWithIncludes(disk, source, env, home), { file, subject: 'config' });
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
    const origin = originOf(container, key);
    if (value !== undefined && origin) origin.secret = true;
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

/** OpenClaw takes an interval that it cannot read for "off", so this is no error. */
function checkInterval({ container, key, path, schema }: Entry): Diagnostic[] {
  const every = container[key];
  const isInterval = schema && path.at(-2) === 'heartbeat' && key === 'every' && typeof every === 'string';
  if (!isInterval || readInterval(every) !== 'unreadable') return [];
  const message = `${formatPath(path)} is not an interval, so heartbeat guidance is off.`;
  const hint = 'Write it as 30m or 1h30m, or as 0m for no heartbeat.';
  return [warning('config-interval-unreadable', message, { ...placeOf(container, [key]), hint })];
}

/** OpenClaw has many keys that promptc passes over, so one is reported only if it seems meant as ours. */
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
  // At the top, `models` is a group of OpenClaw's own.
  if (!isHigh || key === 'models') return undefined;
  const has = (group: readonly string[]): boolean => {
    let schema: Schema | undefined = configSchema();
    for (const name of [...group, key]) schema &&= childOf(schema, name);
    return schema !== undefined;
  };
  return [['prompt'], ['agents', 'defaults']].find(has)?.concat(key).join('.');
}

/** Validates a config and fills in its defaults. Throws with every fault, and with `diagnostics`. */
export function completeConfig(written: Tree, diagnostics: readonly Diagnostic[] = []): FullConfig {
  const faults = Object.keys(written).length > 0 ? validate(configContract, written) : [];
  throwIfErrors([...diagnostics, ...faults, ...checkTimeZone(written), ...checkFileChannels(written)]);
  const { product, builtins } = (written as Config).prompt ?? {};
  const isPlain = builtins === 'plain';
  // OpenClaw's name, links and tools would be false for any other product.
  const prompt = {
    ...configDefaults.prompt,
    ...(isPlain || product?.name ? { product: {} } : {}),
    ...(isPlain ? { tools: [] } : {}),
  };
  return merge({ ...configDefaults, prompt }, written) as FullConfig;
}

function checkTimeZone(config: Tree): Diagnostic[] {
  const path = ['agents', 'defaults', 'userTimezone'];
  const zone = valueAt(config, path);
  if (typeof zone !== 'string' || zone.trim() === '' || knownTimeZone(zone.trim())) return [];
  const isSecret =
    originOf(valueAt(config, path.slice(0, -1)), 'userTimezone')?.secret || zone.length > 40 || looksSecret(zone);
  const meant = nearest(zone, Intl.supportedValuesOf('timeZone'));
  return [
    error('config-invalid', `${formatPath(path)} must be an IANA time zone${isSecret ? '' : `, but is "${zone}"`}.`, {
      ...placeOf(config, path, isSecret ? [] : [zone]),
      hint: meant && !isSecret ? `Did you mean "${meant}"?` : 'Write it as Europe/Paris or America/New_York.',
    }),
  ];
}

function checkFileChannels(config: Tree): Diagnostic[] {
  const entries = valueAt(config, ['prompt', 'files']);
  return (Array.isArray(entries) ? entries : []).flatMap((entry, index) => {
    if (!isTree(entry) || !entry.channels || entry.cache === 'dynamic') return [];
    return error('config-invalid', `prompt.files[${index}].channels needs cache: dynamic.`, {
      ...placeOf(entry, ['channels']),
      hint: 'The channel can change between turns, which would break the cache. Add cache: dynamic to this entry.',
    });
  });
}
