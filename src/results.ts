import { LRUCache } from 'lru-cache';
import { CACHE_BYTES } from './base/limits.js';
import { sum } from './base/lists.js';
import type { Session } from './render/prompt.js';
import type { SkillChoice } from './resolve/skills.js';

const BYTES_PER_INPUT = 200;
const BYTES_PER_SKILL = 1500;
const BYTES_PER_SESSION = 60_000;
/** Stands for an input that is absent, since a weak map needs an object. */
const ABSENT = {};

type Input = object | undefined;

/**
 * A value behind one weak map for each of its inputs. It is reached only with those same inputs, and is freed with
 * any of them, so a result never keeps alive what the disk's cache has let go.
 */
type Kept<T> = WeakMap<object, Kept<T>> | { readonly value: T };

/** Keeps recent results of a pure stage. The disk returns the same object for an unchanged input, so identity suffices. */
export class Results<T> {
  readonly #kept = new LRUCache<string, Kept<T>>({ maxSize: CACHE_BYTES });
  readonly #weigh: (value: T) => number;

  /** `weigh` gives roughly the bytes that a result keeps alive. */
  constructor(weigh: (value: T) => number) {
    this.#weigh = weigh;
  }

  /** The result kept for `key`, if it was made `from` the same inputs. */
  get(key: string, from: readonly Input[]): T | undefined {
    let kept = this.#kept.get(key);
    for (const input of from) kept = kept instanceof WeakMap ? kept.get(input ?? ABSENT) : undefined;
    return kept instanceof WeakMap ? undefined : kept?.value;
  }

  set(key: string, from: readonly Input[], value: T): T {
    const kept = from.reduceRight<Kept<T>>((inner, input) => new WeakMap([[input ?? ABSENT, inner]]), { value });
    this.#kept.set(key, kept, { size: 2 * key.length + BYTES_PER_INPUT * from.length + this.#weigh(value) });
    return value;
  }
}

export function weighSkills({ eligible, others }: SkillChoice): number {
  return (eligible.length + others.length) * BYTES_PER_SKILL;
}

export function weighSession({ draft, stable }: Session): number {
  const chars = stable.text.length + sum(draft.files.map(({ text }) => text?.length ?? 0));
  return BYTES_PER_SESSION + 2 * chars + weighSkills(draft.skills);
}
