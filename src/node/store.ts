import path from 'node:path';
import { error, PromptcError, throwIfErrors } from '../core/base/diagnostics.js';
import { once } from '../core/base/lazy.js';
import { loadTokenCounter } from '../core/base/tokens.js';
import { NO_WORKSPACE, type Workspace } from '../core/files/workspace.js';
import type { Compiled } from '../core/pipeline.js';
import { Pipeline } from '../core/pipeline.js';
import type { Store } from '../core/store.js';
import type { Host } from '../generated/types.js';
import type { CompilerOptions } from './compiler-options.js';
import { Disk } from './disk.js';
import { findPrograms, findVariables, readHost } from './host.js';
import type { GatewayUse, LiveGateway } from './openclaw/gateway-use.js';
import { wantedRecording } from './openclaw/gateway-use.js';
import type { ProjectOptions } from './options.js';
import { normalizeOptions } from './options.js';
import { toPosix } from './paths.js';
import type { DiskProject } from './project.js';
import { readProject } from './project.js';
import type { ScanOptions } from './skills/load.js';
import { skillRoots } from './skills/roots.js';
import { scanSkillRoot } from './skills/scan.js';
import type { WorkspaceRequest } from './workspace.js';
import { missingWorkspace, readNamedFile, readNotes, readWithBase, readWorkspace } from './workspace.js';
import { writtenPath } from './written-paths.js';

export type DiskPipeline = Pipeline<DiskProject>;
export type DiskCompiled = Compiled<DiskProject>;

/**
 * The pipeline on this machine's disk. `onInput` hears of every path that a compile depends on, whether or not it exists.
 * Inside a gateway, `live` tells what that has just built.
 */
export function openPipeline(
  given: CompilerOptions,
  onInput?: (path: string) => void,
  live?: () => LiveGateway,
): DiskPipeline {
  const options = { ...normalizeOptions(given), trustsBuiltins: !onInput };
  return new Pipeline(diskStore(options, new Disk(onInput), live), options.plugins);
}

/** For a command that needs several pipelines. On one disk, they read each file and skill once between them. */
export function openPipelineOn(disk: Disk, given: CompilerOptions): DiskPipeline {
  const options = { ...normalizeOptions(given), trustsBuiltins: true };
  return new Pipeline(diskStore(options, disk), options.plugins);
}

export function diskStore(options: ProjectOptions, disk: Disk, live?: () => LiveGateway): Store<DiskProject> {
  const { hermetic, pluginSkills } = options;
  const readOwnProject = (_: Disk, gateway: GatewayUse | null): DiskProject => {
    const project = readProject(disk, options, gateway);
    throwIfErrors(project.diagnostics);
    return project;
  };
  const requestFor = ({ table, paths }: DiskProject, dir: string): WorkspaceRequest => ({
    dir,
    layout: table.layout,
    allowRoots: paths.allowRoots,
    repoRoot: paths.repoRoot,
  });

  const readFiles = (project: DiskProject, dir: string | undefined): Workspace => {
    const request = dir === undefined ? undefined : requestFor(project, dir);
    const base = project.paths.baseWorkspace;
    // The base has no repository: its `ancestors` are itself.
    if (base !== undefined) return disk.memo(readWithBase, request, { ...requestFor(project, base), repoRoot: base });
    return request ? disk.memo(readWorkspace, request) : NO_WORKSPACE;
  };

  return {
    project: (facts) => disk.memo(readOwnProject, live?.() ?? wantedRecording(options, facts)),

    locate(project, agent, facts) {
      const configured = options.workspace ?? project.built?.workspace ?? agent.workspace;
      const workspace = writtenPath(disk, facts, 'workspace') ?? configured ?? project.fallbackWorkspace;
      const configFolder = project.configFile && path.dirname(project.configFile);
      const anchor = hermetic ? toPosix(configFolder ?? workspace ?? process.cwd()) : undefined;
      const isBorrowed = configured !== undefined && workspace !== configured;
      return {
        settings: facts.session?.sandbox ? agent.settings() : agent.settingsOnHost(),
        location: { workspace: workspace && toPosix(workspace), anchor, isBorrowed },
      };
    },

    read(project, run, facts) {
      const dir = run.workspace && path.resolve(run.workspace);
      const workspace = readFiles(project, dir);
      // A workspace that the caller named is a mistake if it is missing, and not one yet to be made.
      const isNamed = (facts.workspace ?? options.workspace) !== undefined;
      if (dir && !workspace.exists && isNamed) throw new PromptcError([missingWorkspace(dir, error)]);
      const request = { agent: run.agent, workspace: workspace.exists ? dir : undefined, pluginSkills, hermetic };
      const givenSkills = project.built?.skills;
      const roots = (givenSkills ? [] : skillRoots(disk, project, request)).map((root) =>
        disk.memo(scanSkillRoot, root, scanOptions(project)),
      );
      const { host } = facts;
      const lookUp = (kind: 'bins' | 'env', find: typeof findPrograms): readonly string[] => {
        if (host?.[kind]) return host[kind].slice();
        const names = roots.flatMap(({ wanted }) => wanted[kind]);
        return hermetic ? [] : disk.memo(find, names);
      };
      const gatherHost = (): Host => (hermetic ? {} : disk.memo(readHost, dir, project.paths.repoRoot));
      const os = host?.os ?? (hermetic ? undefined : process.platform);
      return {
        workspace,
        roots,
        givenSkills,
        platform: { os, bins: lookUp('bins', findPrograms), env: lookUp('env', findVariables) },
        host: host ? { ...host } : gatherHost(),
      };
    },

    notes: (project, { workspace }, days) =>
      workspace === undefined ? [] : disk.memo(readNotes, requestFor(project, workspace), days),
    file: (project, { workspace }, name) =>
      workspace === undefined ? undefined : disk.memo(readNamedFile, requestFor(project, workspace), name),
    loadTokenCounter: once(loadTokenCounter),
  };
}

function scanOptions({ config, preset }: DiskProject): ScanOptions {
  const { entries, allowBundled, limits } = config.skills;
  const { gateNamespaces, slugFile } = preset.skills;
  // Slugs matter only if the config names skills.
  const namesSkills = Object.keys(entries).length + allowBundled.length > 0;
  return { maxFileBytes: limits.maxSkillFileBytes, gateNamespaces, slugFile: namesSkills ? slugFile : undefined };
}
