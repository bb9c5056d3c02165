import { json5 } from '../base/lazy.js';
import { isTree, type Tree } from '../data/tree.js';
import { parseYaml } from '../data/yaml.js';

// Front matter that YAML refuses is read one field at a time, so a fault costs at most the field that has it.

/** One `key: value` of a block, with the lines that continue it. */
export interface Field {
  readonly key: string;
  /** Counted from 0 at the block's first line. */
  readonly line: number;
  /** What follows the colon, then the continuing lines. */
  readonly lines: string[];
}

/** A value that neither YAML nor JSON5 reads. As text it is what was typed; as a gate it is never passed. */
export class Unparsed {
  readonly text: string;
  readonly line: number;

  constructor(text: string, line: number) {
    this.text = text;
    this.line = line;
  }
}

const KEY = /^([ \t]*)(["']?)([A-Za-z_][\w.-]*)\2[ \t]*[:：](?!\/\/)/;
const MOST_LEVELS = 6;

/** Splits lines into the fields at the indentation of the first. */
export function splitFields(lines: readonly string[], firstLine = 0): Field[] {
  const fields: Field[] = [];
  let indent: number | undefined;
  let openBrackets = 0;
  for (const [index, line] of lines.entries()) {
    const [head = '', margin = '', , key] = KEY.exec(line) ?? [];
    // JSON that is continued at the margin has keys too, but they are in quotes.
    const isJsonKey = openBrackets > 0 && /^\s*["']/.test(line);
    if (key !== undefined && margin.length <= (indent ?? Infinity) && !isJsonKey) {
      indent = margin.length;
      openBrackets = 0;
      fields.push({ key, line: firstLine + index, lines: [line.slice(head.length)] });
    } else if (!line.startsWith('#')) {
      fields.at(-1)?.lines.push(line);
    } else {
      fields.at(-1)?.lines.push('');
    }
    openBrackets += line.split('{').length - line.split('}').length;
  }
  return fields;
}

/** A field's text as it was typed, on one line, without a block indicator or the quotes around it. */
export function asTyped({ lines }: Field): string {
  const text = lines
    .join('\n')
    .trim()
    .replace(/^[|>][+-]?\d?[ \t]*(\n|$)/, '');
  const isQuoted = /^["']/.test(text) && text.length > 1 && text.at(-1) === text[0];
  return (isQuoted ? text.slice(1, -1) : text).replace(/\s+/g, ' ').trim();
}

/** Reads each field alone: as YAML, else as JSON5, else field by field again. `repaired` gets the lines that needed it. */
export function readFields(fields: readonly Field[], repaired: Field[], level = 0): Tree {
  const tree: Tree = Object.create(null);
  for (const field of fields) {
    const value = readField(field, repaired, level);
    if (field.key in tree) repaired.push(field);
    tree[field.key] = combine(tree[field.key], value);
  }
  return tree;
}

/** Of a repeated key the last value wins, but groups are joined, so that no gate is lost. */
function combine(earlier: unknown, later: unknown, level = 0): unknown {
  if (earlier instanceof Unparsed && isTree(later)) return earlier;
  if (!isTree(earlier) || !isTree(later) || later instanceof Unparsed || level > MOST_LEVELS) return later ?? earlier;
  const joined = Object.entries(later).map(([key, value]) => [key, combine(earlier[key], value, level + 1)]);
  return { ...earlier, ...Object.fromEntries(joined) };
}

function readField(field: Field, repaired: Field[], level: number): unknown {
  const text = field.lines.join('\n');
  try {
    return (parseYaml(`key: ${text}\n`) as Tree).key;
  } catch {
    const [inline = '', ...below] = field.lines;
    const isGroup = /^\s*(#|$)/.test(inline) && KEY.test(below.find((line) => !/^\s*(#|$)/.test(line)) ?? '');
    const before = repaired.length;
    const value =
      isGroup && level < MOST_LEVELS
        ? readFields(splitFields(below, field.line + 1), repaired, level + 1)
        : readJson(text, field.line);
    if (repaired.length === before) repaired.push(field);
    return value;
  }
}

export function readJson(text: string, line: number): unknown {
  try {
    return json5().parse(text.replace(/[\u2028\u2029]/g, ' '));
  } catch {
    return new Unparsed(text, line);
  }
}
