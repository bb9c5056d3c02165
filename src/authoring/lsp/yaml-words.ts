import { lineStart } from '../../core/base/text.js';
import { childOf, keysOf, type Schema } from '../../core/data/schema.js';
import { type Choice, type CursorWord, typeOf, valuesOf, wordAt } from './choices.js';

/** Choices for a value that its schema does not list. `typed` is the part of the value before the cursor. */
export type MoreValues = (path: readonly string[], typed: string) => Choice[] | undefined;

/** A key or a list's dash, which holds whatever is indented further. */
interface Opener {
  readonly column: number;
  readonly key: string;
}

const LETTER = /[\p{L}\p{N}_$-]/u;
const LINE = /^( *(?:- +)*)(?:["']?([^\s:"'#[{]+)["']?:(?: +|$))?(.*)/;

/** What may stand at `offset` of a YAML text. Text that is being typed does not parse, so indentation gives the path. */
export function wordInYaml(
  text: string,
  offset: number,
  root: Schema,
  moreValues?: MoreValues,
): CursorWord | undefined {
  const start = lineStart(text, offset);
  const [, margin = '', key, rest = ''] = LINE.exec(text.slice(start, offset)) ?? [];
  if (/(^|\s)#|\{/.test(rest) || (key !== undefined && text[offset - 1] === ':')) return undefined;
  const path = pathAt([...text.slice(0, start).split('\n'), margin], key, rest);
  const schema = path.reduce<Schema | undefined>((parent, name) => parent && childOf(parent, name), root);
  if (!schema) return undefined;
  if (key !== undefined || keysOf(schema).length === 0) {
    const typed = rest.slice(rest.search(/[^\s[,"']*$/));
    return wordAt(text, offset, LETTER, moreValues?.(path, typed) ?? valuesOf(schema));
  }
  const current = wordAt(text, offset, LETTER, []);
  const hasColon = text[current.end] === ':';
  const choices = Object.entries(schema.properties ?? {}).map(
    ([word, child]): Choice => ({
      word,
      kind: 'key',
      detail: typeOf(child),
      description: child.description,
      completion: hasColon ? word : `${word}: `,
      // The schemas leave a note, and no description, on a key that is only there for old files.
      isHidden: child.description === undefined && child.$comment !== undefined,
    }),
  );
  return { ...current, choices };
}

/** The keys that lead to the cursor. The last of `lines` is the margin of its own line. */
function pathAt(lines: readonly string[], key: string | undefined, value: string): string[] {
  const path = [...(key === undefined ? [] : [key]), ...(value.startsWith('[') ? ['0'] : [])];
  let column = lines.at(-1)?.length ?? 0;
  for (const opener of lines.flatMap(openersOf).reverse()) {
    if (opener.column >= column) continue;
    path.unshift(opener.key);
    column = opener.column;
  }
  return path;
}

function openersOf(line: string): Opener[] {
  const [, margin = '', key] = LINE.exec(line) ?? [];
  // A list may stand in the same column as its key.
  const dashes = [...margin.matchAll(/-/g)].map(({ index }) => ({ column: index + 0.5, key: '0' }));
  return key === undefined ? dashes : [...dashes, { column: margin.length, key }];
}
