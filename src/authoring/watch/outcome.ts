import { isDeepStrictEqual } from 'node:util';
import { type Diagnostic, PromptcError } from '../../core/base/diagnostics.js';
import type { Facts } from '../../generated/types.js';
import type { DiskCompiled } from '../../node/store.js';
import { areAlike } from '../changes.js';
import type { Save } from './watcher.js';

export interface Result extends DiskCompiled {
  readonly facts: Facts;
  /** Why the prompt was not written out, though it compiled. */
  readonly refusals?: readonly Diagnostic[];
}

/** One compile, which gave either a result or faults. */
export interface ResultOrFaults {
  readonly good?: Result;
  readonly faults?: readonly Diagnostic[];
}

export interface Edit {
  /** The first edit of a run is 1. */
  readonly number: number;
  readonly before: Result;
  /** None, if what changed is no file. */
  readonly saves: readonly Save[];
}

/** Where one run stands, after any number of compiles: the last good result, and the faults of the latest. */
export interface Outcome extends ResultOrFaults {
  /** The last save or change that compiled. */
  readonly edit?: Edit;
}

export async function tryCompiling(compile: () => Promise<Result>): Promise<ResultOrFaults> {
  try {
    return { good: await compile() };
  } catch (thrown) {
    if (!(thrown instanceof PromptcError)) throw thrown;
    return { faults: thrown.diagnostics };
  }
}

/** Where a run stands after one more compile. If that brings nothing new, the result is `last` itself. */
export function nextOutcome(last: Outcome, { good, faults }: ResultOrFaults, saves: readonly Save[]): Outcome {
  if (!good) return isDeepStrictEqual(last.faults, faults) ? last : { ...last, faults };
  const { good: previous, edit } = last;
  if (!previous) return { good };
  if (saves.length === 0 && areAlike(previous.prompt, good.prompt)) {
    const isSame = isDeepStrictEqual([previous.prompt, previous.refusals], [good.prompt, good.refusals]);
    return isSame && !last.faults ? last : { good, edit };
  }
  const before = edit && completes(saves, edit) ? edit.before : previous;
  return { good, edit: { number: (edit?.number ?? 0) + 1, before, saves } };
}

/** A slow save empties its file, and then fills it. The two are one edit. */
function completes(saves: readonly Save[], edit: Edit): boolean {
  return edit.saves.some((first) => first.isEmpty && saves.some(({ file }) => file === first.file));
}
