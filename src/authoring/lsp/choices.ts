import { childOf, keysOf, type Schema, typesOf } from '../../core/data/schema.js';
import { TEXT } from '../../core/template/shapes.js';

// Completion, hover and go-to-definition ask one question: what may stand where the cursor is?

/** A word that may be written. */
export interface Choice {
  readonly word: string;
  readonly kind: 'variable' | 'helper' | 'partial' | 'key' | 'value';
  /** Its type, or how it is written. */
  readonly detail?: string;
  readonly description?: string;
  /** What completion writes, if that is more than the word. */
  readonly completion?: string;
  /** It is explained where it stands, but not offered. */
  readonly isHidden?: boolean;
  /** Where it is defined. */
  readonly file?: string;
}

/** The word at the cursor, by its offsets, and all that could stand in its place. */
export interface CursorWord {
  readonly start: number;
  readonly end: number;
  readonly choices: readonly Choice[];
}

/** The word around `offset`. `letter` matches one of its characters. */
export function wordAt(text: string, offset: number, letter: RegExp, choices: readonly Choice[]): CursorWord {
  let start = offset;
  let end = offset;
  while (letter.test(text.charAt(start - 1))) start--;
  while (letter.test(text.charAt(end))) end++;
  return { start, end, choices };
}

/** The keys of a value, as variables. */
export function variablesOf(shape: Schema, isStable: boolean): Choice[] {
  return keysOf(shape).map((word) => variable(word, childOf(shape, word) ?? {}, isStable));
}

export function variable(word: string, shape: Schema, isStable: boolean): Choice {
  const notes = [
    shape.description,
    shape['x-setting'] && `It comes from \`${shape['x-setting']}\`.`,
    shape['x-dynamic'] && 'A stable section cannot use it.',
  ];
  const description = notes.filter(Boolean).join(' ');
  return { word, kind: 'variable', detail: typeOf(shape), description, isHidden: isStable && shape['x-dynamic'] };
}

export function valuesOf(shape: Schema): Choice[] {
  const words = shape.enum ?? (typesOf(shape).includes('boolean') ? ['true', 'false'] : []);
  return words.map((word) => ({ word: String(word), kind: 'value', description: shape.description }));
}

export function typeOf(shape: Schema): string | undefined {
  // The check gives this one shape to every single value whose type it does not track.
  if (shape === TEXT) return undefined;
  return shape.enum?.join(' | ') ?? (typesOf(shape).join(' | ') || undefined);
}
