import { join, relative } from 'pathe';
import type { Location } from '../../core/base/paths.js';
import type { FileTable } from '../../core/files/table.js';
import type { Workspace, WorkspaceFile } from '../../core/files/workspace.js';
import { anchored } from '../../core/session/session.js';
import type { BuiltWorkspace } from '../../edge/built.js';
import { publicImports } from './privacy.js';

/** A workspace with no private text, and nothing of the machine that it was read on. */
export function publicPart(
  workspace: Workspace,
  isPrivate: (file: WorkspaceFile) => boolean,
  table: FileTable,
  location: Location,
): BuiltWorkspace {
  const { privateIds: _ids, files, diagnostics, ...rest } = workspace;
  const imported = publicImports(workspace, isPrivate);
  const firstNames = new Map(
    [...files, ...imported].toReversed().flatMap((file) => (isPrivate(file) ? [] : [[file.id, file.path]])),
  );
  const publicFile = ({ id, realPath: _, ...file }: WorkspaceFile): WorkspaceFile => ({
    ...file,
    // An inode differs from one checkout to the next.
    id: id && `file:${firstNames.get(id)}`,
  });
  // An empty entry holds the place of a file that the caller is to pass. Any other name may itself be private.
  const placeholderFor = ({ path, rule }: WorkspaceFile): WorkspaceFile | [] =>
    table.names(path) ? { path, rule: { ...rule, private: true, optional: true } } : [];
  return {
    ...rest,
    files: files.flatMap((file) => (isPrivate(file) ? placeholderFor(file) : publicFile(file))),
    imported: imported.map(publicFile),
    diagnostics: diagnostics.map((diagnostic) => anchored(diagnostic, location)),
  };
}

/** A hermetic prompt shows only the way from the anchor to the workspace, so made-up folders serve as well. */
export function withoutMachinePaths(location: Location): Location {
  const { anchor, workspace } = location;
  // On another Windows drive, the way starts with that drive's name.
  const way = anchor && workspace && relative(anchor, workspace).replace(/^\w:/, '..');
  const standIn = '/_'.repeat(way?.split('/').length ?? 1);
  return { ...location, anchor: standIn, workspace: workspace && join(standIn, way ?? '') };
}
