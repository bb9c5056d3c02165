import { LIMITS } from '../base/limits.js';

/** For plain data that many prompts share, so that a caller who changes one cannot change the next. */
export function freezeData<T>(value: T): T {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  for (const child of Object.values(value)) freezeData(child);
  return Object.freeze(value);
}

export function isListOrPlainObject(value: object): boolean {
  return Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
}

/** A deep copy of lists and plain objects. Anything else that a caller put among its variables, such as a Date, is shared. */
export function copyData<T>(value: T, copies = new Map<unknown, unknown>(), depth = 0): T {
  if (typeof value !== 'object' || value === null || depth > LIMITS.dataDepth) return value;
  if (!isListOrPlainObject(value)) return value;
  // A value may be held twice, or hold itself.
  if (copies.has(value)) return copies.get(value) as T;
  const copy = (Array.isArray(value) ? [...value] : { ...value }) as Record<string, unknown>;
  copies.set(value, copy);
  for (const key of Object.keys(copy)) copy[key] = copyData(copy[key], copies, depth + 1);
  return copy as T;
}
