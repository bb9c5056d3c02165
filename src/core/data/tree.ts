import { type Diagnostic, error, fail, type Place, throwIfErrors } from '../base/diagnostics.js';
import { formatBytes, LIMITS } from '../base/limits.js';
import { type Document, placeIn } from './document.js';

// A tree is plain data that remembers where each of its values was written, through includes and merges.

export type Tree = Record<string, unknown>;

export interface Provenance {
  readonly document?: Document;
  readonly parent?: Provenance;
  readonly key?: string;
  /** The value came from the environment, so no message shows it. */
  secret?: boolean;
}

/** What is left of the limits on one input. Aliases and includes draw on it each time they are expanded. */
export interface Allowance {
  values: number;
  chars: number;
}

export const PLAIN_DATA_HINT = 'Pass text, numbers, true or false, lists and plain objects.';

const provenances = new WeakMap<object, Map<string, Provenance | undefined>>();

export function isTree(value: unknown): value is Tree {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value if it is a group of keys. For data that has not been validated. */
export function asTree(value: unknown): Tree | undefined {
  return isTree(value) ? value : undefined;
}

export function newAllowance(): Allowance {
  return { values: LIMITS.dataValues, chars: LIMITS.dataChars };
}

/** A deep copy of `value` that knows where each part was written. Throws unless it is plain data within the limits. */
export function copyWithProvenance(value: unknown, document?: Document, allowance = newAllowance()): unknown {
  const faults: Diagnostic[] = [];
  const copy = (node: unknown, provenance: Provenance, depth: number): unknown => {
    allowance.chars -= (typeof node === 'string' ? node.length : 0) + (provenance.key?.length ?? 0);
    allowance.values--;
    if (allowance.values < 0 || allowance.chars < 0 || depth > LIMITS.dataDepth) refuse(document);
    if (!isData(node)) {
      const name = provenance.key ? `of "${provenance.key}"` : 'given';
      faults.push(error('data-invalid', `The value ${name} is not plain data.`, { hint: PLAIN_DATA_HINT }));
      return undefined;
    }
    if (typeof node !== 'object' || node === null) return node;
    const result = emptyLike(node);
    for (const key of Object.keys(node)) {
      const child = { document, parent: provenance, key };
      if (key !== '__proto__') put(result, key, copy((node as Tree)[key], child, depth + 1), child);
    }
    return result;
  };
  const tree = copy(value, { document }, 0);
  throwIfErrors(faults);
  return tree;
}

/** A Date or a Map would be copied as an empty group, and a template would call a function. */
function isData(value: unknown): boolean {
  if (typeof value !== 'object') return ['string', 'number', 'boolean', 'undefined'].includes(typeof value);
  return value === null || Array.isArray(value) || Object.prototype.toString.call(value) === '[object Object]';
}

function refuse(document: Document | undefined): never {
  const limit = `${LIMITS.dataValues} values, ${formatBytes(LIMITS.dataChars)} of text or ${LIMITS.dataDepth} levels`;
  return fail(`${document?.subject ?? 'data'}-too-large`, `The data expands past the limit of ${limit}.`, {
    file: document?.file,
    hint: 'Look for aliases or includes that repeat one another.',
  });
}

function emptyLike(node: object): Tree {
  const empty = Array.isArray(node) ? [] : {};
  provenances.set(empty, new Map());
  return empty;
}

function put(tree: Tree, key: string, value: unknown, provenance: Provenance | undefined): void {
  tree[key] = value;
  provenances.get(tree)?.set(key, provenance);
}

/** Lays `over` on `base`, changing neither. Objects merge, and arrays replace. */
export function merge(base: unknown, over: unknown): unknown {
  return mergeAll([base, over], 'replace');
}

/** Lays each of `layers` on those before it, changing none. */
export function mergeAll(layers: readonly unknown[], arrays: 'replace' | 'join'): unknown {
  const present = layers.filter((layer) => layer !== undefined);
  const top = present.at(-1);
  const isJoining = arrays === 'join' && Array.isArray(top);
  // A value of another kind hides all that lies below it.
  const isAlike = isJoining ? Array.isArray : isTree;
  const alike = present.slice(present.findLastIndex((layer) => !isAlike(layer)) + 1);
  if (alike.length <= 1) return top;

  const slots = new Map<string, { values: unknown[]; provenance?: Provenance }>();
  for (const layer of alike as Tree[]) {
    for (const [key, value] of Object.entries(layer)) {
      if (value === undefined || key === '__proto__') continue;
      const target = isJoining ? String(slots.size) : key;
      const values = slots.get(target)?.values ?? [];
      values.push(value);
      slots.set(target, { values, provenance: provenanceOf(layer, key) });
    }
  }
  const result = emptyLike(top as object);
  for (const [key, { values, provenance }] of slots) {
    put(result, key, values.length === 1 ? values[0] : mergeAll(values, arrays), provenance);
  }
  return result;
}

export function provenanceOf(container: unknown, key: string): Provenance | undefined {
  return provenances.get(container as object)?.get(key);
}

export function valueAt(root: unknown, path: readonly string[]): unknown {
  let node = root;
  for (const key of path) {
    if (node === undefined || node === null || !Object.hasOwn(node, key)) return undefined;
    node = (node as Tree)[key];
  }
  return node;
}

/** The provenance of the value at `path`, or of its nearest parent that has one. */
export function provenanceAt(root: unknown, path: readonly string[]): Provenance | undefined {
  const key = path.at(-1);
  if (key === undefined) return undefined;
  const parent = path.slice(0, -1);
  return provenanceOf(valueAt(root, parent), key) ?? provenanceAt(root, parent);
}

/** Where the value at `path` was written. Data that came from no file has no place. */
export function placeOf(root: unknown, path: readonly string[], harmless?: readonly string[]): Place {
  const provenance = provenanceAt(root, path);
  const written: string[] = [];
  for (let step = provenance; step?.key !== undefined; step = step.parent) written.unshift(step.key);
  return provenance?.document ? placeIn(provenance.document, written, harmless) : {};
}
