import { type Diagnostic, warning } from '../base/diagnostics.js';
import { isGlob } from '../base/globs.js';
import { findConflict } from '../base/markdown.js';
import { withoutLevelsUp } from '../base/paths.js';
import { foldName, lineAt } from '../base/text.js';
import type { Run } from '../run.js';
import { type Candidate, hostPath, isMissing, type SessionFile } from './session-file.js';
import { entryMatcher, normalizePath } from './table.js';
import type { Workspace, WorkspaceFile } from './workspace.js';

/** An entry that misses its file fails silently: a folder adds nothing, and a file that it should hide stays public. */
export function warnOfUnmatchedEntries(files: readonly WorkspaceFile[], { settings }: Run): Diagnostic[] {
  const nameOf = (path: string): string => foldName(path.slice(path.lastIndexOf('/') + 1));
  return settings.files.flatMap((entry) => {
    const pattern = normalizePath(entry.path.replace(/^!/, ''));
    const matches = entryMatcher(pattern);
    const matched = files.filter(
      ({ path, rule }) => matches(path) || (rule.ancestors && matches(withoutLevelsUp(path))),
    );
    if (entry.optional || matched.some((file) => !isMissing(file) || file.rule.optional)) return [];

    const namesake = files.find((file) => !isMissing(file) && nameOf(file.path) === nameOf(pattern));
    const excludes = entry.path.startsWith('!') || entry.enabled === false;
    const isFolder = entry.path.endsWith('/') || (matched.length === 0 && !isGlob(pattern));
    // Any other entry gets a marker for its missing file, or is a glob that may well match nothing.
    const isLikelySlip = excludes ? namesake !== undefined : entry.private || isFolder;
    if (!isLikelySlip) return [];
    const hint = namesake
      ? `Did you mean ${namesake.path}?`
      : 'Check the path, or mark the entry optional. A folder gives only its .md files.';
    return warning('name-unmatched', `No file matches "${entry.path}" of prompt.files.`, { hint });
  });
}

export function warnOfUnnamedOwner(files: readonly SessionFile[], workspace: Workspace, run: Run): Diagnostic[] {
  if (!run.isOwnerUnknown || run.session.kind !== 'main') return [];
  if (!workspace.hasNotes && !files.some(({ leftOut }) => leftOut?.status === 'withheld')) return [];
  const message = 'Private files are withheld, since session.owner does not say who is in this direct chat.';
  const hint = 'Set session.owner to true (--owner) for the owner, or to false (--guest) for anyone else.';
  return [warning('facts-owner-missing', message, { hint })];
}

/** What is wrong with a file that goes in all the same. */
export function warnOfDamage(file: Candidate, run: Run): Diagnostic[] {
  const { path, text = '', garbledLine, skippedLines = 0 } = file;
  const warnings: Diagnostic[] = [];
  const warn = (code: string, fault: string, line: number, hint: string): void => {
    const details = { file: hostPath(run, file), line, column: 1, hint };
    warnings.push(warning(code, `${path} has ${fault} at line ${line}.`, details));
  };
  if (garbledLine) {
    warn('file-garbled', 'bytes that are not UTF-8', garbledLine, 'Check that line, and save it as UTF-8.');
  }
  const conflict = findConflict(text);
  if (conflict !== undefined) {
    const line = lineAt(text, conflict) + skippedLines;
    warn('file-conflict', "git's conflict markers", line, 'Keep one side, and remove the markers.');
  }
  return warnings;
}
