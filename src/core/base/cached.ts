import { LRUCache } from 'lru-cache';
import { CACHE_BYTES } from './limits.js';

// A cached function's argument is its key, so no input can be forgotten: what it is not given, it cannot see.

const BYTES_PER_SOURCE = 200;
const MOST_VALUES = 32;

interface Cached<Result> {
  readonly sources: readonly unknown[];
  readonly result: Result;
}

/**
 * Keeps the recent results of a pure function. `sources` holds large objects, or lists of them, which are the same
 * object for as long as they are unchanged. `values` is small plain data, and is compared as JSON.
 */
export function cached<Sources extends object, Values, Result>(
  compute: (sources: Sources, values: Values) => Result,
  bytesOf: (result: Result) => number,
): (sources: Sources, values: Values) => Result {
  const entries = new LRUCache<string, Cached<Result>>({ maxSize: CACHE_BYTES });
  return (named, values) => {
    const key = JSON.stringify(values);
    const sources: unknown[] = Object.values(named).flat();
    const entry = entries.get(key);
    if (entry?.sources.length === sources.length && entry.sources.every((one, index) => one === sources[index])) {
      return entry.result;
    }
    const result = compute(named, values);
    const size = 2 * key.length + BYTES_PER_SOURCE * sources.length + bytesOf(result);
    entries.set(key, { sources, result }, { size });
    return result;
  };
}

/** Suits a function whose argument, plain data, has few values as a rule. Past that many, it starts afresh. */
export function cachedByValue<Argument, Result>(
  compute: (argument: Argument) => Result,
): (argument: Argument) => Result {
  const results = new Map<string, Result>();
  return (argument) => {
    const key = JSON.stringify(argument);
    if (results.size >= MOST_VALUES && !results.has(key)) results.clear();
    if (!results.has(key)) results.set(key, compute(argument));
    return results.get(key) as Result;
  };
}

/** Keeps each result for as long as its argument lives. */
export function cachedByIdentity<Argument extends object, Result>(
  compute: (argument: Argument) => Result,
): (argument: Argument) => Result {
  const results = new WeakMap<Argument, Result>();
  return (argument) => {
    if (!results.has(argument)) results.set(argument, compute(argument));
    return results.get(argument) as Result;
  };
}
