import { diffArrays } from 'diff';
import type { TemplateInputs } from '../../generated/types.js';
import { joinBlocks, oneLine } from '../base/text.js';
import { shorten } from '../budget/graphemes.js';
import { fileId } from '../files/quoting.js';
import type { Prompt } from '../prompt.js';
import type { RenderTemplate } from '../template/render-template.js';
import { asUpdate } from './tag.js';
import type { Unit } from './units.js';

/** Lines that take the place of others. `at` counts from 0, in the text as the edits before it left it. */
interface Edit {
  readonly at: number;
  readonly removed: number;
  readonly added: readonly string[];
}

/** What became of one unit. With neither `unit` nor `edits`, it is gone. */
export interface Change {
  readonly id: string;
  readonly unit?: Unit;
  readonly edits?: readonly Edit[];
}

/** Some changes, and the block that tells them. */
export interface Update {
  readonly text: string;
  readonly changes: readonly Change[];
}

export type Units = ReadonlyMap<string, Unit>;

type Telling = TemplateInputs['update'];

/** Finding more changed lines than this takes too long, so the file is told whole. */
const MOST_CHANGED_LINES = 1000;
const LONG_SECTION = 2000;
const LONGEST_TITLE = 80;

/** What takes a model that knows `known` to `fresh`. Undefined if they are the same. */
export function updateBetween(known: Units, fresh: Units, render: RenderTemplate): Update | undefined {
  const told: { change: Change; text: string }[] = [];
  for (const old of known.values()) {
    if (!fresh.has(old.id)) told.push({ change: { id: old.id }, text: render('update', telling(old, old)) });
  }
  for (const unit of fresh.values()) {
    const old = known.get(unit.id);
    if (!old || !isSame(old, unit)) told.push(tell(old, unit, render));
  }
  if (told.length === 0) return undefined;
  return { text: asUpdate(joinBlocks(told.map(({ text }) => text))), changes: told.map(({ change }) => change) };
}

function isSame(old: Unit, unit: Unit): boolean {
  if (unit.revision === undefined) return old.text === unit.text;
  return old.revision === unit.revision && old.path === unit.path;
}

function tell(old: Unit | undefined, unit: Unit, render: RenderTemplate): { change: Change; text: string } {
  const { id } = unit;
  const whole = { change: { id, unit }, text: render('update', { ...telling(old, unit), text: unit.text }) };
  // Edits carry no flag, so a file that has turned private is told whole.
  if (!old || old.isPrivate !== unit.isPrivate) return whole;
  // Rules read better whole, so only a long section is told by its lines.
  if (unit.kind === 'skill' || (unit.kind === 'section' && unit.text.length < LONG_SECTION)) return whole;
  const lines = compareLines(old.text, unit);
  if (!lines) return whole;
  const text = render('update', { ...telling(old, unit), hunks: lines.hunks });
  return text.length < whole.text.length ? { change: { id, edits: lines.edits }, text } : whole;
}

function telling(old: Unit | undefined, { id, kind, path, hasItems }: Unit): Telling {
  const [firstLine = ''] = kind === 'section' && old ? old.text.split('\n', 1) : [];
  return {
    kind,
    name: oneLine(kind === 'section' ? id : id.slice(`${kind}:`.length)),
    path: path && oneLine(path),
    title: shorten(firstLine, LONGEST_TITLE),
    hasItems: hasItems ?? false,
    hunks: [],
  };
}

function compareLines(oldText: string, unit: Unit): { edits: Edit[]; hunks: Telling['hunks'] } | undefined {
  const [before, after] = [oldText.split('\n'), unit.text.split('\n')];
  const isFile = unit.kind === 'file';
  // A section may print private text in a form of its own.
  const quotesRemoved = isFile && !unit.isPrivate;
  const runs = diffArrays(before, after, { maxEditLength: MOST_CHANGED_LINES });
  if (!runs) return undefined;
  const places: { at: number; removed: string[]; added: string[] }[] = [];
  let at = 0;
  let isOpen = false;
  for (const { added, removed, value } of runs) {
    if ((added || removed) && !isOpen) places.push({ at, removed: [], added: [] });
    isOpen = added || removed;
    if (isOpen) places.at(-1)?.[added ? 'added' : 'removed'].push(...value);
    if (!removed) at += value.length;
  }
  return {
    edits: places.map((place) => ({ ...place, removed: place.removed.length })),
    hunks: places.map(({ at: line, removed, added }) => ({
      // A file's opening tag is line 0, and its closing tag the last.
      line: isFile ? line : line + 1,
      isAppended: removed.length === 0 && line + added.length === after.length - (isFile ? 1 : 0),
      above: nearestLines(after.slice(0, line).reverse()).reverse(),
      removed: quotesRemoved ? removed : [],
      unquoted: quotesRemoved ? 0 : removed.length,
      added,
      below: removed.length > 0 && !quotesRemoved ? nearestLines(after.slice(line + added.length)) : [],
    })),
  };
}

/** A model cannot count lines, so a change is placed by the nearest one that has words. */
function nearestLines(lines: readonly string[]): string[] {
  return lines.slice(0, lines.findIndex((line) => line.trim() !== '') + 1);
}

/** What a model knows that read `opening`, and then each update. */
export function applyUpdates(opening: Units, updates: readonly Update[]): Units {
  const units = new Map(opening);
  for (const { id, unit, edits } of updates.flatMap(({ changes }) => changes)) {
    const old = units.get(id);
    if (unit) units.set(id, unit);
    else if (edits && old) units.set(id, { ...old, text: applyEdits(old.text, edits) });
    else units.delete(id);
  }
  return units;
}

function applyEdits(text: string, edits: readonly Edit[]): string {
  const lines = text.split('\n');
  for (const { at, removed, added } of edits) lines.splice(at, removed, ...added);
  return lines.join('\n');
}

/**
 * The path of a file that the model has read, in its system prompt or in an update, and that a fresh prompt withholds.
 * No update can take such a text back.
 */
export function findTurnedPrivate(
  { files }: Pick<Prompt, 'files'>,
  isInOpening: (id: string) => boolean,
  updates: readonly Update[],
): string | undefined {
  const hasRead = (id: string): boolean =>
    isInOpening(id) || updates.some(({ changes }) => changes.some((change) => change.id === id));
  return files.find(({ path, status }) => status === 'withheld' && hasRead(fileId({ path })))?.path;
}
