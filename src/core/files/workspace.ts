import type { Diagnostic } from '../base/diagnostics.js';
import type { FileRule } from './table.js';

/** Why a file cannot be read, and the way out. */
export interface Unreadable {
  readonly cause: string;
  readonly hint: string;
}

/** A workspace file as it was found. With neither `text` nor `problem`, it is missing. */
export interface WorkspaceFile {
  /** From the workspace. */
  readonly path: string;
  readonly rule: FileRule;
  readonly text?: string;
  readonly problem?: Unreadable;
  readonly garbledLine?: number;
  /** The same for every name of one file on disk. */
  readonly id?: string;
  /** Its path with every link resolved. Unlike `id`, this outlasts a save by rename. */
  readonly realPath?: string;
  /** The file that is read in its place, when their names differ only in letter case. */
  readonly twinOf?: string;
  /** The paths of the files that its text imports. */
  readonly imports?: readonly string[];
  /** It comes from `baseWorkspace`, so there is no such file at its path. */
  readonly isStandIn?: boolean;
}

/** Every file of the table, as read for all sessions at once. */
export interface Workspace {
  readonly exists: boolean;
  readonly files: readonly WorkspaceFile[];
  /** What their imports lead to, and those of these in turn. */
  readonly imported?: readonly WorkspaceFile[];
  /** The path to it from the root of its repository, if the folders above it are read. */
  readonly fromRoot?: string;
  /** The identities and real paths of all private files, whether or not the table lists them. */
  readonly privateIds: ReadonlySet<string | undefined>;
  readonly hasNotes: boolean;
  readonly setupCompleted: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

export const NO_WORKSPACE: Workspace = {
  exists: true,
  files: [],
  privateIds: new Set(),
  hasNotes: false,
  setupCompleted: false,
  diagnostics: [],
};

/** The same for every name of one file, whether it is on disk or was given. */
export function sameFileKey({ id, path }: WorkspaceFile): string {
  return id ?? path;
}

/** Whether a file on disk is a private one, under whatever name it was found. */
export function holdsPrivateText(
  { privateIds }: Workspace,
  { id, realPath }: Pick<WorkspaceFile, 'id' | 'realPath'>,
): boolean {
  return privateIds.has(id) || privateIds.has(realPath);
}

/** Private by its rule, or by what it holds. */
export function isPrivateIn(workspace: Workspace, file: WorkspaceFile): boolean {
  return file.rule.private || holdsPrivateText(workspace, file);
}
