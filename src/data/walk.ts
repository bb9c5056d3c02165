import { childOf, type Schema, typesOf } from './schema.js';
import type { Tree } from './tree.js';

export interface Entry {
  readonly container: Tree;
  readonly key: string;
  readonly path: readonly string[];
  readonly containerSchema: Schema;
  /** Undefined for a key that the schema does not name. The walk does not enter it. */
  readonly schema: Schema | undefined;
}

/** Visits every entry of `data` beside its schema, parents first. */
export function walk(data: unknown, containerSchema: Schema, visit: (entry: Entry) => void, at: string[] = []): void {
  if (typeof data !== 'object' || data === null) return;
  const container = data as Tree;
  for (const key of Object.keys(container)) {
    const schema = childOf(containerSchema, key);
    const path = [...at, key];
    visit({ container, key, path, containerSchema, schema });
    if (schema) walk(container[key], schema, visit, path);
  }
}

/** A YAML key with nothing under it reads as null. Where a group or list was expected, that means "left out". */
export function dropEmptyGroup({ container, key, schema }: Entry): void {
  const isGroup = schema && typesOf(schema).some((type) => type === 'object' || type === 'array');
  if (isGroup && container[key] === null && !Array.isArray(container)) delete container[key];
}
