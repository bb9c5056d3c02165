import path from 'node:path';
import type { WorkspaceFile } from '../load/workspace.js';
import type { Run } from './run.js';

export interface LeftOut {
  readonly status: 'omitted' | 'withheld';
  readonly reason: string;
}

/** A file that this session might get. */
export interface Candidate extends WorkspaceFile {
  readonly leftOut?: LeftOut;
  /** Its text is the file's, not a caller's or a hook's. */
  readonly isOnDisk?: boolean;
}

/** The list of the template context that holds a file. */
export type Group = 'stable' | 'private' | 'dynamic' | 'persona' | 'input';

export interface SessionFile extends Candidate {
  /** `AGENTS`, `SOUL`…, for a built-in file. */
  readonly role?: string;
  readonly group: Group;
  /** Codex is told where it is, instead of what it says. */
  readonly isPointedTo?: boolean;
  /** Earlier names of the same dynamic file. A turn that gets one of them does not get this one. */
  readonly otherNames?: readonly SessionFile[];
}

export function omitted(reason: string): LeftOut {
  return { status: 'omitted', reason };
}

export function isMissing({ text, problem }: WorkspaceFile): boolean {
  return text === undefined && problem === undefined;
}

/** The path for a diagnostic about a file. */
export function hostPath({ workspace }: Run, file: WorkspaceFile): string {
  return workspace === undefined ? file.path : path.resolve(workspace, file.path);
}

export function isSent(file: SessionFile): boolean {
  return !file.leftOut && file.text !== '';
}
