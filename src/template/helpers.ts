// The helpers that templates may call. All are pure. Handlebars passes its own options as the last argument.

export interface BlockOptions {
  readonly fn: (context: unknown, options?: unknown) => string;
  readonly hash: Readonly<Record<string, unknown>>;
}

export interface Signature {
  /** The fewest and the most arguments. */
  readonly arity: readonly [number, number];
  /** It is called as `{{#name}}…{{/name}}`. */
  readonly block?: boolean;
  /** It turns its arguments into text, so none may be an object. */
  readonly prints?: boolean;
}

export const SIGNATURES: Readonly<Record<string, Signature>> = {
  if: { arity: [1, 1], block: true },
  unless: { arity: [1, 1], block: true },
  each: { arity: [1, 1], block: true },
  with: { arity: [1, 1], block: true },
  wrap: { arity: [1, 1], block: true, prints: true },
  raw: { arity: [0, 0], block: true },
  eq: { arity: [2, 2] },
  ne: { arity: [2, 2] },
  gt: { arity: [2, 2] },
  lt: { arity: [2, 2] },
  and: { arity: [2, Infinity] },
  or: { arity: [2, Infinity] },
  not: { arity: [1, 1] },
  includes: { arity: [2, 2] },
  join: { arity: [1, 2] },
  xml: { arity: [1, 1], prints: true },
  xmlText: { arity: [1, 1], prints: true },
  json: { arity: [1, 1] },
};

const ENTITIES: Readonly<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&apos;',
};

/** True as `{{#if}}` sees it: an empty list is false. */
export function isTruthy(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

/** A value as text, unescaped. The checker catches most objects; this catches those under `turn.vars`. */
export function print(value: unknown): string {
  if (typeof value === 'string') return value;
  if (value === null || value === undefined) return '';
  if (typeof value === 'object') throw new TypeError('a list or group of keys cannot be printed as it is');
  return String(value);
}

function escapeXml(value: unknown, special: RegExp): string {
  return print(value).replace(special, (character) => ENTITIES[character] ?? character);
}

/** `name`, or `name-2`, `name-3`…: the first whose closing tag is nowhere in `text`. */
function unclosableTag(name: string, text: string): string {
  const closings = new Set<string | undefined>();
  for (const [, tag] of text.matchAll(/<\s*\/\s*([\w-]+)/g)) closings.add(tag?.toLowerCase());
  let tag = name;
  for (let number = 2; closings.has(tag.toLowerCase()); number++) tag = `${name}-${number}`;
  return tag;
}

export const HELPERS = {
  eq: (a: unknown, b: unknown): boolean => a === b,
  ne: (a: unknown, b: unknown): boolean => a !== b,
  gt: (a: number, b: number): boolean => a > b,
  lt: (a: number, b: number): boolean => a < b,
  and: (...values: unknown[]): boolean => values.slice(0, -1).every(isTruthy),
  or: (...values: unknown[]): unknown => values.slice(0, -1).find(isTruthy) ?? false,
  not: (value: unknown): boolean => !isTruthy(value),
  includes: (list: unknown, item: string): boolean =>
    (Array.isArray(list) || typeof list === 'string') && list.includes(item),
  join: (list: unknown, separator: unknown): string =>
    Array.isArray(list) ? list.map(print).join(typeof separator === 'string' ? separator : ', ') : print(list),
  xml: (value: unknown): string => escapeXml(value, /[&<>"']/g),
  xmlText: (value: unknown): string => escapeXml(value, /[&<>]/g),
  json: (value: unknown): string => JSON.stringify(value ?? null),
  raw(this: unknown, options: BlockOptions): string {
    return options.fn(this);
  },
  wrap(this: unknown, name: unknown, options: BlockOptions): string {
    const text = options.fn(this);
    const tag = unclosableTag(print(name), text);
    // Handlebars lists a hash backwards.
    const attributes = Object.entries(options.hash)
      .reverse()
      .map(([key, value]) => ` ${key}="${escapeXml(value, /[&<>"]/g)}"`);
    const lineEnd = text.endsWith('\n') ? '\n' : '';
    return `<${tag}${attributes.join('')}>${lineEnd}${text}</${tag}>${lineEnd}`;
  },
};
