import type { Prompt } from '../prompt.js';
import type { CompiledSession } from '../session/session.js';
import type { HistoryEntry } from './history.js';
import type { Basis } from './thread.js';

/** One request, in no provider's shape. */
export interface Step {
  readonly basis: Basis;
  readonly toolNames: readonly string[];
  readonly history: readonly HistoryEntry[];
  readonly rules: PlacementRules;
  readonly prompt: Prompt;
  readonly session: CompiledSession;
}

/** Where a model and its server take our text. */
export interface PlacementRules {
  /** A system message must be the last, or stand just before an answer, and an update is one. */
  readonly precedesAnswer: boolean;
  /** Text may follow the tool results that end this history. */
  readonly followsTools: boolean;
  /** The model refuses thinking that was done with another text before it. */
  readonly bindsThinking: boolean;
}
