import { knownTimeZone } from '../base/dates.js';
import { type Diagnostic, error, throwIfErrors, warning } from '../base/diagnostics.js';
import { nearest } from '../base/nearest.js';
import { keysOf, type WithDefaults } from '../data/schema.js';
import { isTree, merge, originOf, placeOf, type Tree, valueAt } from '../data/tree.js';
import { formatPath, validate } from '../data/validate.js';
import { dropEmptyGroup, type Entry, walk } from '../data/walk.js';
import { configContract } from '../generated/contracts.js';
import { configDefaults } from '../generated/defaults.js';
import { configSchema } from '../generated/schemas.js';
import type { Config } from '../generated/types.js';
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

/** Reads one config and lays it over `below`. The result is not validated yet. */
export function readLayer(disk: Disk, source: string | object, env: Env, below: Tree, diagnostics: Diagnostic[]): Tree {
  const file = typeof source === 'string' ? source : undefined;
  const layer = expectTree(readWithIncludes(disk, source, env), { file, subject: 'config' });
  const variable: Env = (name) => env(name) ?? configuredVariable(layer, name) ?? configuredVariable(below, name);
  // Only keys that promptc reads are visited, so the secrets of the others are never even resolved.
  walk(layer, configSchema(), (entry) => {
    if (!entry.schema) diagnostics.push(...findNearMiss(entry));
    else if (entry.path[0] !== 'env') diagnostics.push(...substitute(entry, variable));
    dropEmptyGroup(entry);
  });
  return merge(below, layer) as Tree;
}

function substitute({ container, key, path }: Entry, variable: Env): Diagnostic[] {
  const text = container[key];
  if (typeof text !== 'string') return [];
  const unset: Diagnostic[] = [];
  container[key] = text.replace(VARIABLE, (placeholder, escaped: string, name: string) => {
    if (escaped) return placeholder.slice(1);
    const value = variable(name);
    const origin = originOf(container, key);
    if (value !== undefined && origin) origin.secret = true;
    if (value === undefined) {
      const message = `${formatPath(path)} uses ${placeholder}, which is not set, so the placeholder stays.`;
      const hint = `Set ${name} in the environment or in the config's env block.`;
      unset.push(warning('config-variable-unset', message, { ...placeOf(container, [key], ['$', name]), hint }));
    }
    return value ?? placeholder;
  });
  return unset;
}

/** OpenClaw has many keys that promptc passes over, so only one that nearly spells ours is reported. */
function findNearMiss({ container, key, path, containerSchema }: Entry): Diagnostic[] {
  if (containerSchema.additionalProperties === false) return [];
  const meant = nearest(key, keysOf(containerSchema), key.length < 5 ? 0 : key.length < 9 ? 1 : 2);
  if (meant === undefined) return [];
  const place = placeOf(container, [key]);
  return [
    warning('config-key-unknown', `${formatPath(path)} is not read.`, { ...place, hint: `Did you mean "${meant}"?` }),
  ];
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
    originOf(valueAt(config, path.slice(0, -1)), 'userTimezone')?.secret || !/^[\w/+: -]{1,32}$/.test(zone);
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
