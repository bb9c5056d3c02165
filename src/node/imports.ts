import path from 'node:path';
import { type Diagnostic, warning } from '../core/base/diagnostics.js';
import { LIMITS } from '../core/base/limits.js';
import { type Mention, mentionsIn } from '../core/files/mentions.js';
import type { FileTable } from '../core/files/table.js';
import type { Workspace, WorkspaceFile } from '../core/files/workspace.js';
import type { Disk } from './disk.js';
import type { Folder, Located } from './folder.js';

/** How the files of one workspace are read. */
export interface Reader {
  readonly disk: Disk;
  readonly folder: Folder;
  readonly table: FileTable;
  readonly read: (located: Located) => WorkspaceFile;
  readonly diagnostics: Diagnostic[];
}

/** Reads all that the `@path` imports of `files` lead to. Which of it a session gets is for the core to say. */
export function readImports(files: readonly WorkspaceFile[], reader: Reader): Pick<Workspace, 'files' | 'imported'> {
  const { disk, folder, table, read, diagnostics } = reader;
  const imported: WorkspaceFile[] = [];
  /** The path of the file that each name leads to, if it leads to any. */
  const known = new Map<string, string | undefined>();
  let wave: WorkspaceFile[] = [];

  function find(name: string, { isFileName }: Mention): WorkspaceFile | undefined {
    const located = folder.probe(name);
    if (!located) return isFileName ? { path: name, rule: table.ruleFor(name) } : undefined;
    return located.real !== undefined && disk.stat(located.real)?.isDirectory() ? undefined : read(located);
  }

  function withItsImports(file: WorkspaceFile): WorkspaceFile {
    const imports: string[] = [];
    for (const mention of localMentionsIn(file.text ?? '')) {
      const isRooted = mention.path.startsWith('~/') || path.isAbsolute(mention.path);
      const name = folder.nameOf(isRooted ? mention.path : `${path.posix.dirname(file.path)}/${mention.path}`);
      if (!known.has(name) && known.size >= LIMITS.includedFiles) {
        if (diagnostics.at(-1)?.code !== 'import-excess') diagnostics.push(tooManyImports(folder.resolve('.')));
        break;
      }
      if (!known.has(name)) {
        const target = find(name, mention);
        known.set(name, target?.path);
        if (target) wave.push(target);
      }
      const target = known.get(name);
      if (target !== undefined) imports.push(target);
    }
    return imports.length > 0 ? { ...file, imports } : file;
  }

  const listed = files.map((file) => (file.rule.imports ? withItsImports(file) : file));
  for (let hops = 1; wave.length > 0; hops++) {
    const reached = wave;
    wave = [];
    // The files just past the last hop are found too, so that each gets a status.
    imported.push(...(hops > LIMITS.importHops ? reached : reached.map(withItsImports)));
  }
  return { files: listed, imported };
}

/** Without those that name a Windows share: even asking whether one exists would send it the user's credentials. */
export function localMentionsIn(text: string): Mention[] {
  return mentionsIn(text).filter((mention) => !/^[\\/]{2}/.test(mention.path));
}

function tooManyImports(file: string): Diagnostic {
  const message = `Only the first ${LIMITS.includedFiles} words that start with @ are looked up as imports.`;
  return warning('import-excess', message, { file, hint: 'Put those that are not imports in backticks.' });
}
