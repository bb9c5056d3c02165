import { basename, isAbsolute, relative, resolve } from 'pathe';
import type { Diagnostic } from '../base/diagnostics.js';
import { isBelow } from '../base/paths.js';
import { cleanText, foldName } from '../base/text.js';
import type { BootstrapEvent, BootstrapFile, Plugin } from '../plugin.js';
import { pluginFailure, pluginSession } from '../plugin-calls.js';
import type { Run } from '../run.js';
import type { Candidate } from './session-file.js';
import { hostPath, isMissing, omitted } from './session-file.js';
import type { FileTable } from './table.js';
import { builtInFile, normalizePath } from './table.js';
import type { WorkspaceFile } from './workspace.js';

const REMOVED = omitted("A plugin's agent:bootstrap hook removed it.");

/**
 * Runs each `agent:bootstrap` hook on its own copy of the files, so that one that throws leaves no trace. The result
 * has `content` only where a hook changed it, so it is small enough to be part of a cache's key.
 */
export async function runBootstrapHooks(
  candidates: readonly Candidate[],
  run: Run,
  plugins: readonly Plugin[],
  diagnostics: Diagnostic[],
): Promise<BootstrapFile[]> {
  const offered = candidates.filter(({ leftOut }) => !leftOut);
  let files = offered.map(
    (file): BootstrapFile => ({
      name: basename(file.path),
      path: hostPath(run, file),
      missing: isMissing(file),
      content: file.text,
    }),
  );
  for (const { name, hooks } of plugins) {
    if (!hooks?.['agent:bootstrap']) continue;
    const bootstrapFiles = files.map((file) => ({ ...file }));
    const context = { agentId: run.agent, workspaceDir: run.workspace, session: pluginSession(run), bootstrapFiles };
    const event: BootstrapEvent = { type: 'agent', action: 'bootstrap', context };
    try {
      await hooks['agent:bootstrap'](event);
      files = expectFiles(event.context.bootstrapFiles);
    } catch (thrown) {
      diagnostics.push(pluginFailure(name, 'agent:bootstrap hook', thrown));
    }
  }
  const unchanged = new Map(offered.map(({ path, text }) => [path, text]));
  return files.map((file) => {
    const path = fromWorkspace(file.path, run.workspace);
    const isSame = !file.missing && file.content === unchanged.get(path);
    unchanged.delete(path);
    return { ...file, path, content: isSame ? undefined : file.content };
  });
}

/** A host's own choice of the preset's files, less those that this run is denied, and with those that the config adds. */
export function withHostsFiles(
  candidates: readonly Candidate[],
  given: readonly BootstrapFile[],
  run: Run,
): BootstrapFile[] {
  const files = given.map((file) => ({ ...file, path: fromWorkspace(file.path, run.workspace) }));
  const claimed = claimCandidates(candidates, files);
  const added = candidates.filter((file) => !file.leftOut && !file.builtIn && !claimed.includes(file));
  return [
    ...files.filter((_, index) => !claimed[index]?.leftOut),
    ...added.map((file) => ({ path: file.path, missing: isMissing(file) })),
  ];
}

function expectFiles(files: readonly (Partial<BootstrapFile> | null)[]): BootstrapFile[] {
  if (!Array.isArray(files)) throw new TypeError('context.bootstrapFiles must stay a list.');
  return files.map((entry) => {
    const { name, path = name, missing, content } = entry ?? {};
    if (typeof path !== 'string' || path === '' || (content !== undefined && typeof content !== 'string')) {
      throw new TypeError('each file needs a path, and its content must be text.');
    }
    return { name: String(name ?? basename(path)), path, missing: Boolean(missing), content };
  });
}

/** From the workspace if it lies inside, else absolute. */
export function fromWorkspace(path: string, workspace: string | undefined): string {
  if (workspace === undefined || path.startsWith('~/')) return normalizePath(path);
  const absolute = resolve(workspace, normalizePath(path));
  return isBelow(workspace, absolute) ? relative(workspace, absolute) : absolute;
}

/** For each file that the hooks left, the candidate that it stands for, if any. No candidate is claimed twice. */
export function claimCandidates(
  candidates: readonly Candidate[],
  hooked: readonly BootstrapFile[],
): (Candidate | undefined)[] {
  const unclaimed = new Map(candidates.map((file) => [file.path, file]));
  return hooked.map(({ path }) => {
    const known = unclaimed.get(path) ?? [...unclaimed.values()].find((one) => foldName(one.path) === foldName(path));
    if (known) unclaimed.delete(known.path);
    return known;
  });
}

/** The candidates as the hooks left them. `addedFiles` has what is on disk at the paths that claim none. */
export function applyHookedFiles(
  candidates: readonly Candidate[],
  hooked: readonly BootstrapFile[],
  addedFiles: readonly WorkspaceFile[],
  table: FileTable,
  run: Run,
): Candidate[] {
  const claimed = claimCandidates(candidates, hooked);
  const onDisk = new Map(addedFiles.map((file) => [file.path, file]));
  const kept = hooked.map((file, index): Candidate => {
    const { path } = file;
    const found: Candidate = claimed[index] ?? onDisk.get(path) ?? { path, rule: table.ruleFor(path) };
    const unchanged = file.missing ? undefined : found.text;
    const text = file.content === undefined ? unchanged : cleanText(file.content);
    return {
      ...found,
      text,
      builtIn: found.importedBy ? undefined : builtInFile(run.preset, found.path),
      problem: text === undefined ? found.problem : undefined,
      rule: { ...found.rule, private: found.rule.private || standsForPrivateFile(file, table) },
      leftOut: undefined,
      isOnDisk: found.isOnDisk && text === found.text,
    };
  });
  const taken = new Set(claimed);
  const removed = candidates.filter((file) => !taken.has(file));
  return [...kept, ...removed.map((file) => ({ ...file, leftOut: file.leftOut ?? REMOVED }))];
}

/** A hook may keep a private file's name under another path, or give its path as a sandbox would show it. */
function standsForPrivateFile({ name, path }: BootstrapFile, table: FileTable): boolean {
  const isRenamed = name !== undefined && name !== basename(path);
  if (isRenamed && table.ruleFor(normalizePath(name)).private) return true;
  return isAbsolute(path) && table.ruleFor(path.split('/').slice(-2).join('/')).private;
}
