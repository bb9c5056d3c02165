import { nearest } from '../../base/nearest.js';
import { isTree, type Tree } from '../../data/tree.js';
import { readJson, Unparsed } from './fields.js';

// Finds the gates that are misspelt or out of place, since a gate that goes unseen would count as passed.

type Gate = 'requires' | 'bins' | 'anyBins' | 'env' | 'config' | 'os' | 'hidden';

export function properPathOf(gate: Gate, [namespace]: readonly string[]): string {
  if (gate === 'hidden') return 'disable-model-invocation';
  return `metadata.${namespace}.${gate === 'requires' || gate === 'os' ? '' : 'requires.'}${gate}`;
}

export interface StrayGate {
  /** Its keys, as they were typed. */
  readonly path: readonly string[];
  readonly gate: Gate;
  readonly value: unknown;
}

/** The groups that hold gates, outermost first. */
const GROUPS = ['metadata', 'namespace', 'requires'] as const;
type Group = (typeof GROUPS)[number];

/** Without capitals, hyphens or underscores. Only the first spelling is also matched with a slip in it. */
const SPELLINGS: readonly (readonly [Gate | Group, readonly string[]])[] = [
  ['metadata', ['metadata', 'meta']],
  ['requires', ['requires', 'requirement', 'requirements', 'needs']],
  ['bins', ['bins', 'binary', 'binaries', 'allbins', 'commands', 'executables']],
  ['anyBins', ['anybins', 'anybinary', 'anybinaries', 'binsany', 'anyofbins']],
  ['env', ['env', 'envs', 'envvar', 'envvars', 'environment']],
  ['config', ['config', 'configuration']],
  ['os', ['os', 'oses', 'platform', 'platforms']],
  ['hidden', ['disablemodelinvocation', 'disablemodelinvoke', 'disableinvocation', 'disableautoinvocation']],
];

const MEANINGS = new Map(SPELLINGS.flatMap(([meaning, spellings]) => spellings.map((one) => [one, meaning] as const)));
const FIRST_SPELLINGS = SPELLINGS.flatMap(([, spellings]) => spellings.slice(0, 1));

const SYSTEMS = new Map([
  ...['linux', 'darwin', 'win32'].map((name) => [name, name] as const),
  ...['macos', 'mac', 'osx'].map((name) => [name, 'darwin'] as const),
  ['windows', 'win32'],
]);

const PROPER = /^(?:disable-model-invocation|metadata\/([^/]+)\/(os|requires(\/(bins|anybins|env|config))?))$/i;

function isProper(path: readonly string[], namespaces: readonly string[]): boolean {
  const match = PROPER.exec(path.join('/'));
  return match !== null && (match[1] === undefined || namespaces.includes(match[1].toLowerCase()));
}

export function findStrayGates(frontMatter: Tree, namespaces: readonly string[]): StrayGate[] {
  const strays: StrayGate[] = [];
  // Aliases can lead to one group any number of times.
  const seen = new Set<unknown>();

  function visit(group: Tree, above: readonly string[], within: readonly Group[]): void {
    if (seen.has(group)) return;
    seen.add(group);
    // Without their indentation, the keys of `requires` stand beside it.
    const isFlattened = within.at(-1) === 'namespace' && group.requires === null;
    for (const key of Object.keys(group)) {
      const words = wordsOf(key);
      const meaning = meaningOf(words.pop() ?? '', namespaces);
      if (meaning === undefined) continue;
      const groups = [...within, ...words.map((word) => meaningOf(word, namespaces))];
      if (!isNested(groups)) continue;
      const path = [...above, key];
      const written = group[key];
      const value = typeof written === 'string' && /^\s*\{/.test(written) ? readJson(written) : written;
      const inner = [...groups, meaning];
      if (isNested(inner) && isTree(value) && !(value instanceof Unparsed)) visit(value, path, inner);
      else if (meaning !== 'metadata' && meaning !== 'namespace' && !isProper(path, namespaces)) {
        const stray = { path, gate: meaning, value: meaning === 'os' ? (systemsIn(value) ?? value) : value };
        if (isMeantAsGate(stray, isFlattened ? [...groups, 'requires'] : groups)) strays.push(stray);
      }
    }
  }

  visit(frontMatter, [], []);
  return strays;
}

/** Other programs have keys like ours, so the further one is from its place, the more it must look like a gate. */
function isMeantAsGate({ path, gate, value }: StrayGate, within: readonly Group[]): boolean {
  const key = path.at(-1) ?? '';
  const isOurs = within.includes('namespace');
  const isRequired = within.includes('requires');
  if (gate === 'hidden') return true;
  if (gate === 'os') return (isOurs || /^os$/i.test(key)) && systemsIn(value) !== undefined;
  if (gate === 'requires') {
    return isOurs && isSlipOf(key.toLowerCase(), 'requires') && (Array.isArray(value) || value instanceof Unparsed);
  }
  if (isOurs && isRequired) return true;
  const isInPlace = isRequired || (isOurs && (gate === 'bins' || gate === 'anyBins') && /bin/i.test(key));
  return (
    isInPlace && [value].flat().every((item) => typeof item === 'string' && /^[\w.+-]+(,\s*[\w.+-]+)*$/.test(item))
  );
}

/** Whether each is a group that may stand in the one before it. */
function isNested(words: readonly (Gate | Group | undefined)[]): words is Group[] {
  const levels = words.map((word) => GROUPS.indexOf(word as Group));
  return levels.every((level, index) => level > (levels[index - 1] ?? -1));
}

/** `requires.bins` and `required_env` are two keys in one. YAML may also have run the value into the key. */
function wordsOf(key: string): string[] {
  const folded = key.toLowerCase().replace(/:.*|[-_ ]/gs, '');
  return folded.replace(/^require[sd]?(?=bin|any|env|config|os)/, 'requires.').split('.', GROUPS.length + 2);
}

function meaningOf(word: string, namespaces: readonly string[]): Gate | Group | undefined {
  if (namespaces.includes(word)) return 'namespace';
  if (MEANINGS.has(word)) return MEANINGS.get(word);
  const isSlip = (name: string): boolean => isSlipOf(word, name);
  return namespaces.some(isSlip) ? 'namespace' : MEANINGS.get(FIRST_SPELLINGS.find(isSlip) ?? '');
}

/** Letters in the wrong order, or one wrong letter. A very long name may have two, and a very short one none. */
function isSlipOf(word: string, name: string): boolean {
  if (word[0] !== name[0]) return false;
  const edits = name.length > 15 ? 2 : 1;
  if (Math.abs(word.length - name.length) > edits) return false;
  const letters = (text: string): string => [...text].sort().join('');
  return letters(word) === letters(name) || (name.length > 3 && nearest(word, [name], edits) !== undefined);
}

/** The host's names for a list of operating systems. Undefined if it is a list of anything else. */
function systemsIn(value: unknown): string[] | undefined {
  const items: unknown[] = typeof value === 'string' ? value.split(',') : [value].flat();
  const systems = items.map((item) => (typeof item === 'string' ? SYSTEMS.get(item.trim().toLowerCase()) : undefined));
  return systems.every((system) => system !== undefined) ? systems : undefined;
}
