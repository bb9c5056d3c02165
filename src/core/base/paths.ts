import { join, relative } from 'pathe';

// In the core, every path has forward slashes.

/** Where a run's files are. */
export interface Location {
  /** Absolute. */
  readonly workspace?: string;
  /** The workspace is not the agent's own, so tools that are bound to that one do not reach it. */
  readonly isBorrowed?: boolean;
  /** Set when hermetic: paths are shown from here, so that they do not depend on the machine. */
  readonly anchor?: string;
}

export const HERMETIC_WORKSPACE = '/workspace';

/** Whether `file` is `folder` or lies below it. Both are absolute and normalised. */
export function isBelow(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** Whether a path of the config starts outside the workspace: at a root, a drive, the home folder or `../`. */
export function startsOutside(path: string): boolean {
  return /^(\/|~|\.\.\/|\w:)/.test(path);
}

/** How many folders above the workspace a path from it starts. */
export function levelsUp(path: string): number {
  return (/^(\.\.\/)*/.exec(path)?.[0].length ?? 0) / 3;
}

/** `../../a/b` as `a/b`. */
export function withoutLevelsUp(path: string): string {
  return path.slice(3 * levelsUp(path));
}

/** An absolute path of the host, as the prompt and its reports give it. */
export function shownPath({ anchor, workspace }: Location, file: string): string {
  if (anchor === undefined) return file;
  return join(HERMETIC_WORKSPACE, relative(workspace ?? anchor, file).replace(/^\w:/, '..'));
}
