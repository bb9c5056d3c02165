import type { Diagnostic } from './base/diagnostics.js';
import type { Context } from './generated/types.js';

/** What became of one section. */
export interface SectionReport {
  readonly id: string;
  readonly cache: 'stable' | 'dynamic';
  /** Its file: `sections/ID.hbs` for yours, and the same under `promptc/` for a built-in. */
  readonly source: string;
  readonly chars: number;
  /** `dropped` means that it made room for `maxTokens`. */
  readonly status: 'included' | 'omitted' | 'dropped';
  readonly reason?: string;
}

/** What became of one workspace file. */
export interface FileReport {
  /** From the workspace. */
  readonly path: string;
  /** 0 for a withheld file, since even its size is private. */
  readonly rawChars: number;
  readonly injectedChars: number;
  readonly status: 'included' | 'truncated' | 'missing' | 'unreadable' | 'withheld' | 'omitted';
  readonly reason?: string;
}

/** What became of one skill. */
export interface SkillReport {
  readonly name: string;
  /** Its SKILL.md. */
  readonly path: string;
  readonly status: 'listed' | 'shortened' | 'dropped' | 'ineligible' | 'shadowed' | 'invalid' | 'omitted';
  readonly reason?: string;
}

/** A system prompt in its two halves, with an account of everything that was found. */
export interface Prompt {
  readonly mode: Context['mode'];
  /** The halves, joined by a blank line. */
  readonly text: string;
  /** The half to cache. No turn changes it. On Codex: `developerInstructions`. */
  readonly stable: string;
  /** The half that may change with the turn. On Codex: `collaborationInstructions`. */
  readonly dynamic: string;
  /** SHA-256, in hex. */
  readonly stableHash: string;
  readonly dynamicHash: string;
  /** The offsets in `stable` at which a new cache block starts. */
  readonly breakpoints: readonly number[];
  /** Text to put before the user's message. On Codex: `turnInput`. */
  readonly turnContext: string;
  /** Additions to tool descriptions, by tool name. */
  readonly toolNotes: Readonly<Record<string, string>>;
  /** Names the cuts that were made, if any. Pass it back in `turn.seenTruncations` for the `once` setting. */
  readonly truncationSignature: string | null;
  readonly sections: readonly SectionReport[];
  readonly files: readonly FileReport[];
  readonly skills: readonly SkillReport[];
  /** Warnings only: an error throws. */
  readonly diagnostics: readonly Diagnostic[];
}
