import path from 'node:path';
import type { Diagnostic, error } from '../core/base/diagnostics.js';
import { warning } from '../core/base/diagnostics.js';
import { isGlob } from '../core/base/globs.js';
import { LIMITS } from '../core/base/limits.js';
import { groupBy } from '../core/base/lists.js';
import { startsOutside } from '../core/base/paths.js';
import { withBase } from '../core/files/base.js';
import { copiesOfPrivateText } from '../core/files/private-copies.js';
import { isMissing } from '../core/files/session-file.js';
import type { FileLayout, FileTable } from '../core/files/table.js';
import { fileTable } from '../core/files/table.js';
import type { Workspace, WorkspaceFile } from '../core/files/workspace.js';
import { NO_WORKSPACE } from '../core/files/workspace.js';
import type { Disk } from './disk.js';
import type { Located } from './folder.js';
import { DANGLING, Folder } from './folder.js';
import { levelsDown, repositoryOf } from './host.js';
import { readImports } from './imports.js';
import { readJsonField } from './json-files.js';
import { relativePath } from './paths.js';
import { writtenPaths } from './written-paths.js';

// The functions that take a `Disk` are called through `disk.memo`.

/** A workspace's folder, and how to read it. */
export interface WorkspaceRequest {
  readonly dir: string;
  readonly layout: FileLayout;
  readonly allowRoots: readonly string[];
  readonly repoRoot?: string;
}

interface OpenFolder {
  readonly folder: Folder;
  readonly table: FileTable;
  /** The highest folder that is read: the repository's root if an entry has `ancestors`, else the workspace. */
  readonly top: string;
}

function open(disk: Disk, { dir, layout, allowRoots, repoRoot }: WorkspaceRequest): OpenFolder {
  const table = fileTable(layout);
  const climbs = [...layout.builtIn, ...layout.configured].some(
    ({ path: name, ancestors }) => ancestors && table.ruleFor(name).ancestors,
  );
  const top = climbs ? repositoryOf(disk, dir, repoRoot) : disk.follow(dir);
  const secretPaths = layout.secretPaths === undefined ? undefined : new RegExp(layout.secretPaths, 'i');
  // Whoever lists a file or folder of their home means it to be read.
  const listed = table.patterns.filter((pattern) => pattern.startsWith('~/') && !isGlob(pattern));
  const bounds = [...(climbs ? [top] : []), ...allowRoots, ...writtenPaths(disk, listed)];
  return { folder: new Folder(disk, disk.follow(dir), bounds, secretPaths), table, top };
}

export function missingWorkspace(dir: string, diagnose: typeof error | typeof warning): Diagnostic {
  const hint = 'Check the path, or create the folder.';
  return diagnose('workspace-missing', 'The workspace is not a folder that exists.', { file: dir, hint });
}

/** Reads a workspace, if there is one, with the files of `base` standing in for those that it lacks. */
export function readWithBase(disk: Disk, request: WorkspaceRequest | undefined, base: WorkspaceRequest): Workspace {
  return withBase(request ? disk.memo(readWorkspace, request) : NO_WORKSPACE, disk.memo(readWorkspace, base));
}

/** Reads every file of the table, for all sessions at once. */
export function readWorkspace(disk: Disk, request: WorkspaceRequest): Workspace {
  const { dir, layout } = request;
  const { folder, table, top } = open(disk, request);
  const exists = disk.stat(disk.follow(dir))?.isDirectory() ?? false;
  const diagnostics = exists ? [] : [missingWorkspace(dir, warning)];
  const privateIds = new Set<string | undefined>();
  const read = (located: Located): WorkspaceFile => {
    const rule = table.ruleFor(located.path);
    const content = rule.enabled ? folder.read(located) : { text: '', id: undefined };
    if (leadsToPrivate(located, folder, table))
      privateIds.add(content.id).add(folder.identity(located)).add(located.real);
    return { path: located.path, rule, realPath: located.real, ...content };
  };

  const filesAt = (level: string, entry: string, find: Folder['locate']): WorkspaceFile[] => {
    const pattern = level + entry;
    const located = find(pattern);
    const isFolder = located?.real !== undefined && !table.isBuiltIn(entry) && disk.stat(located.real)?.isDirectory();
    if (located && !isFolder) {
      const twins = located.twins.flatMap((twin) => folder.locate(path.posix.join(located.path, '..', twin)) ?? []);
      return [read(located), ...twins.map((twin) => ({ ...read(twin), twinOf: located.path }))];
    }
    if (!located && !isGlob(pattern)) {
      const rule = table.ruleFor(pattern);
      // It may be back, in the middle of a save, by the time that a link to it is read.
      if (rule.private) privateIds.add(folder.resolve(pattern));
      return level === '' ? [{ path: pattern, rule }] : [];
    }
    const matches = folder.glob(isFolder ? path.posix.join(pattern, '**/*.md') : pattern, find);
    if (!matches) diagnostics.push(tooManyFolders(pattern, dir));
    return matches?.map(read) ?? [];
  };
  const filesOf = (entry: string): WorkspaceFile[] => {
    if (!table.ruleFor(entry).ancestors || startsOutside(entry))
      return filesAt('', entry, (name) => folder.locate(name));
    const found = levelsDown(disk, top, dir).flatMap((level) => filesAt(level, entry, (name) => folder.probe(name)));
    // It is missing only if no folder has it.
    return found.length > 1 ? found.filter((file) => !isMissing(file)) : found;
  };
  const listed = [...groupBy(table.patterns.flatMap(filesOf), (file) => file.path).values()].map(([first]) => first);
  const { files, imported } = readImports(listed, { disk, folder, table, read, diagnostics });

  const notes = notesFolderOf(folder, layout);
  if (notes && notes.real === undefined) folder.unsearched.set(folder.resolve(notes.path), DANGLING);
  for (const note of (notes && folder.filesUnder(notes)) ?? []) {
    if (table.ruleFor(note.path).private) privateIds.add(folder.identity(note)).add(note.real);
  }
  for (const file of copiesOfPrivateText(files, table)) privateIds.add(file.id);
  privateIds.delete(undefined);
  disk.retain([...privateIds].join());

  for (const [file, { cause, hint }] of folder.unsearched) {
    diagnostics.push(warning('folder-unreadable', `No file in this folder is read: ${cause}.`, { file, hint }));
  }
  return {
    exists,
    files,
    imported,
    fromRoot: relativePath(top, disk.follow(dir)),
    privateIds,
    hasNotes: notes !== undefined,
    setupCompleted: isSetUp(disk, folder, layout),
    diagnostics,
  };
}

/** Private by its own name, or by that of the file behind its links, which no scan need have come across. */
function leadsToPrivate(located: Located, folder: Folder, table: FileTable): boolean {
  return [located.path, folder.realName(located)].some((name) => table.ruleFor(name).private);
}

function notesFolderOf(folder: Folder, { notesFolder }: FileLayout): Located | undefined {
  return notesFolder === undefined ? undefined : folder.locate(notesFolder);
}

function tooManyFolders(pattern: string, dir: string): Diagnostic {
  const message = `No file of "${pattern}" is read: it searches past the limit of ${LIMITS.foldersPerScan} folders.`;
  return warning('file-scan-too-large', message, {
    file: dir,
    hint: 'Start the glob in prompt.files at a narrower folder.',
  });
}

function isSetUp(disk: Disk, folder: Folder, { setupRecords }: FileLayout): boolean {
  const { files = [], keys = [] } = setupRecords ?? {};
  return files.some((name) => {
    const real = folder.locate(name)?.real;
    return real && keys.some((key) => readJsonField(disk, real, key));
  });
}

/** Reads a file that the table does not list. */
export function readNamedFile(disk: Disk, request: WorkspaceRequest, name: string): WorkspaceFile | undefined {
  const { folder, table } = open(disk, request);
  const located = folder.locate(name);
  if (!located) return undefined;
  const rule = { ...table.ruleFor(name), private: leadsToPrivate(located, folder, table) };
  return { path: name, rule, realPath: located.real, ...folder.read(located) };
}

/** The daily notes, by name. Those of `days`, or of that many newest days, have their text. */
export function readNotes(disk: Disk, request: WorkspaceRequest, days: readonly string[] | number): WorkspaceFile[] {
  const { folder, table } = open(disk, request);
  const start = notesFolderOf(folder, request.layout);
  const notes = ((start && folder.filesUnder(start, 1)) ?? []).filter((note) => table.dayOfNote(note.path));
  const allDays = [...new Set(notes.map((note) => table.dayOfNote(note.path)))];
  const wanted = new Set(typeof days === 'number' ? allDays.slice(-days) : days);
  return notes.map((note) => ({
    path: note.path,
    rule: table.ruleFor(note.path),
    ...(wanted.has(table.dayOfNote(note.path)) ? folder.read(note) : {}),
  }));
}
