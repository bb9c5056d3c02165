import { LRUCache } from 'lru-cache';

const CACHE_BYTES = 64 * 1024 * 1024;

interface Kept<T> {
  readonly from: readonly unknown[];
  readonly value: T;
}

/** Keeps recent results of a pure stage. The disk returns the same object for an unchanged input, so identity suffices. */
export class Results<T> {
  readonly #kept: LRUCache<string, Kept<T>>;

  /** `weigh` gives roughly the bytes that a result keeps alive. */
  constructor(weigh: (value: T) => number) {
    this.#kept = new LRUCache({
      maxSize: CACHE_BYTES,
      sizeCalculation: ({ value }, key) => 2 * key.length + weigh(value) + 1,
    });
  }

  /** The result kept for `key`, if it was made `from` the same inputs. */
  get(key: string, from: readonly unknown[]): T | undefined {
    const kept = this.#kept.get(key);
    return kept?.from.length === from.length && kept.from.every((input, index) => input === from[index])
      ? kept.value
      : undefined;
  }

  set(key: string, from: readonly unknown[], value: T): T {
    this.#kept.set(key, { from, value });
    return value;
  }
}
