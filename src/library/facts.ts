import type * as Schema from '../generated/types.js';
import type { DeepReadonly } from '../options.js';

// The schemas' types, widened to all that a caller may pass: `as const` data, and objects typed by an interface.

/** A tool's name, or its definition for any SDK. Only `name` and `summary` are printed. */
export type Tool = DeepReadonly<Schema.ToolFact> | { readonly name: string; readonly summary?: string };

/** What holds for a whole conversation. It may shape the stable half. */
export interface Session extends DeepReadonly<Omit<Schema.Session, 'tools' | 'vars'>> {
  /** Unset: the config's `prompt.tools`. */
  readonly tools?: readonly Tool[];
  /** Values for the names declared in `prompt.vars`. */
  readonly vars?: object;
}

/** What may change with every message. It shapes only the dynamic half and `turnContext`. */
export interface Turn extends DeepReadonly<Omit<Schema.Turn, 'vars'>> {
  /** Any values, for dynamic sections. */
  readonly vars?: object;
}

/** The machine. Gathered when left out, unless the compiler is hermetic. */
export type Host = DeepReadonly<Schema.Host>;

/** The facts of one run. */
export interface Facts extends DeepReadonly<Omit<Schema.Facts, 'session' | 'turn'>> {
  readonly session?: Session;
  readonly turn?: Turn;
}
