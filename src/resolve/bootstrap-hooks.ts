import path from 'node:path';
import type { Diagnostic } from '../base/diagnostics.js';
import { isInside, relativePath, toPosix } from '../base/paths.js';
import { cleanText } from '../base/text.js';
import { normalizePath } from '../load/file-table.js';
import type { WorkspaceFile } from '../load/workspace.js';
import type { BootstrapEvent, BootstrapFile, Plugin } from '../plugin.js';
import type { Candidate } from './files.js';
import { pluginFailure, pluginSession } from './plugins.js';
import type { Run } from './run.js';

/** Runs each `agent:bootstrap` hook on its own copy of the files, so that one that throws leaves no trace. */
export async function runBootstrapHooks(
  candidates: readonly Candidate[],
  run: Run,
  plugins: readonly Plugin[],
  diagnostics: Diagnostic[],
): Promise<BootstrapFile[]> {
  let files = candidates
    .filter(({ leftOut }) => !leftOut)
    .map(({ path: relative, text, problem }): BootstrapFile => {
      const absolute = run.workspace === undefined ? relative : path.resolve(run.workspace, relative);
      return { name: path.basename(relative), path: absolute, missing: text === undefined && !problem, content: text };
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

function expectFiles(files: BootstrapFile[]): BootstrapFile[] {
  if (!Array.isArray(files)) throw new TypeError('context.bootstrapFiles must stay a list.');
  return files.map(({ name, path: file = name, missing, content }) => {
    if (typeof file !== 'string' || file === '' || (content !== undefined && typeof content !== 'string')) {
      throw new TypeError('each file needs a path, and its content must be text.');
    }
    return { name: String(name ?? path.basename(file)), path: file, missing, content };
  });
}

function fromWorkspace(file: string, workspace: string | undefined): string {
  if (workspace === undefined) return normalizePath(file);
  const absolute = path.resolve(workspace, file);
  return isInside(workspace, absolute) ? relativePath(workspace, absolute) : toPosix(absolute);
}

/** The candidates as the hooks left them. `lookUp` tells what is on disk at paths that are new. */
export function applyHookedFiles(
  candidates: readonly Candidate[],
  hooked: readonly BootstrapFile[],
  lookUp: (path: string) => WorkspaceFile,
): Candidate[] {
  const unclaimed = new Map(candidates.map((file) => [file.path.toLowerCase(), file]));
  const kept = hooked.map(({ name, path: file, missing, content }): Candidate => {
    const known = unclaimed.get(file.toLowerCase());
    unclaimed.delete(file.toLowerCase());
    const { rule, ...found } = known ?? lookUp(file);
    // The name counts too, in case the hook gave a private file's text another path.
    const isPrivate = rule.private || (name !== path.basename(found.path) && lookUp(name).rule.private);
    const text = content === undefined ? (missing ? undefined : found.text) : cleanText(content);
    const problem = text === undefined ? found.problem : undefined;
    return {
      ...found,
      text,
      problem,
      rule: { ...rule, private: isPrivate },
      leftOut: undefined,
      isOnDisk: text === found.text && known?.isOnDisk,
    };
  });
  const removed = { status: 'omitted', reason: "A plugin's agent:bootstrap hook removed it." } as const;
  return [...kept, ...[...unclaimed.values()].map((file) => ({ ...file, leftOut: file.leftOut ?? removed }))];
}
