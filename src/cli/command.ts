import type { FlagTable, FlagValues } from './flags.js';

/** Runs a command, and gives its exit code. Bad input throws a `PromptcError`, and bad usage a `UsageError`. */
export type Action<Table extends FlagTable> = (
  flags: FlagValues<Table>,
  operands: readonly string[],
) => Promise<number>;

export interface Command {
  readonly summary: string;
  /** As the help shows them. One in brackets may be left out. */
  readonly operands?: readonly string[];
  readonly flags: FlagTable;
  /** Each but `compile` loads on demand, so that `compile` starts quickly. */
  readonly load: () => Promise<{ readonly run: Action<never> }>;
}

/** The command line itself is wrong: exit 2. */
export class UsageError extends Error {
  readonly hint: string | undefined;

  constructor(message: string, hint?: string) {
    super(message);
    this.hint = hint;
  }
}

/** Throws if both switches are set. */
export function refuseBoth<Flags>(flags: Flags, one: keyof Flags & string, other: keyof Flags & string): void {
  if (flags[one] && flags[other]) {
    throw new UsageError(`--${one} and --${other} contradict each other.`, 'Remove one of them.');
  }
}
