import path from 'node:path';
import type { Diagnostic } from '../base/diagnostics.js';
import { isInside, relativePath, toPosix } from '../base/paths.js';
import { cleanText } from '../base/text.js';
import { type FileTable, normalizePath } from '../load/file-table.js';
import type { WorkspaceFile } from '../load/workspace.js';
import type { BootstrapEvent, BootstrapFile, Plugin } from '../plugin.js';
import { pluginFailure, pluginSession } from './plugins.js';
import type { Run } from './run.js';
import { type Candidate, hostPath, isMissing, omitted } from './session-file.js';

const REMOVED = omitted("A plugin's agent:bootstrap hook removed it.");

/** Runs each `agent:bootstrap` hook on its own copy of the files, so that one that throws leaves no trace. */
export async function runBootstrapHooks(
  candidates: readonly Candidate[],
  run: Run,
  plugins: readonly Plugin[],
  diagnostics: Diagnostic[],
): Promise<BootstrapFile[]> {
  let files = candidates
    .filter(({ leftOut }) => !leftOut)
    .map((file): BootstrapFile => {
      return {
        name: path.basename(file.path),
        path: hostPath(run, file),
        missing: isMissing(file),
        content: file.text,
      };
    });
  for (const { name, hooks } of plugins) {
    if (!hooks?.['agent:bootstrap']) continue;
    const bootstrapFiles = files.map((file) => ({ ...file }));
    const context = {
      agentId: run.settings.agent,
      workspaceDir: run.workspace,
      session: pluginSession(run),
      bootstrapFiles,
    };
    const event: BootstrapEvent = { type: 'agent', action: 'bootstrap', context };
    try {
      await hooks['agent:bootstrap'](event);
      files = expectFiles(event.context.bootstrapFiles);
    } catch (thrown) {
      diagnostics.push(pluginFailure(name, 'agent:bootstrap hook', thrown));
    }
  }
  return files.map((file) => ({ ...file, path: fromWorkspace(file.path, run.workspace) }));
}

function expectFiles(files: readonly (Partial<BootstrapFile> | null)[]): BootstrapFile[] {
  if (!Array.isArray(files)) throw new TypeError('context.bootstrapFiles must stay a list.');
  return files.map((entry) => {
    const { name, path: file = name, missing, content } = entry ?? {};
    if (typeof file !== 'string' || file === '' || (content !== undefined && typeof content !== 'string')) {
      throw new TypeError('each file needs a path, and its content must be text.');
    }
    return { name: String(name ?? path.basename(file)), path: file, missing: Boolean(missing), content };
  });
}

function fromWorkspace(file: string, workspace: string | undefined): string {
  if (workspace === undefined) return normalizePath(file);
  const absolute = path.resolve(workspace, normalizePath(file));
  return isInside(workspace, absolute) ? relativePath(workspace, absolute) : toPosix(absolute);
}

/** The candidates as the hooks left them. `lookUp` tells what is on disk at paths that are new. */
export function applyHookedFiles(
  candidates: readonly Candidate[],
  hooked: readonly BootstrapFile[],
  table: FileTable,
  lookUp: (path: string) => WorkspaceFile,
): Candidate[] {
  const unclaimed = new Map(candidates.map((file) => [file.path, file]));
  const claim = (file: string): Candidate | undefined => {
    const known =
      unclaimed.get(file) ?? [...unclaimed.values()].find((one) => one.path.toLowerCase() === file.toLowerCase());
    if (known) unclaimed.delete(known.path);
    return known;
  };
  const kept = hooked.map((file): Candidate => {
    const found: Candidate = claim(file.path) ?? lookUp(file.path);
    const unchanged = file.missing ? undefined : found.text;
    const text = file.content === undefined ? unchanged : cleanText(file.content);
    return {
      ...found,
      text,
      problem: text === undefined ? found.problem : undefined,
      rule: { ...found.rule, private: found.rule.private || standsForPrivateFile(file, table) },
      leftOut: undefined,
      isOnDisk: found.isOnDisk && text === found.text,
    };
  });
  return [...kept, ...[...unclaimed.values()].map((file) => ({ ...file, leftOut: file.leftOut ?? REMOVED }))];
}

/** A hook may keep a private file's name under another path, or give its path as a sandbox would show it. */
function standsForPrivateFile({ name, path: file }: BootstrapFile, table: FileTable): boolean {
  const isRenamed = name !== undefined && name !== path.basename(file);
  if (isRenamed && table.ruleFor(normalizePath(name)).private) return true;
  return path.isAbsolute(file) && table.ruleFor(file.split('/').slice(-2).join('/')).private;
}
