import path from 'node:path';
import { collecting, type Diagnostic, fail, throwIfErrors, warning } from '../base/diagnostics.js';
import { isInside } from '../base/paths.js';
import { merge, type Tree } from '../data/tree.js';
import { precompiled } from '../generated/builtins.js';
import { buildCatalog, type Catalog } from '../template/catalog.js';
import { inlineSources } from '../template/embedded.js';
import type { Source } from '../template/source.js';
import { type Agent, agentsOf, configuredWorkspace } from './agents.js';
import { completeConfig, type Env, type FullConfig, readLayer } from './config.js';
import type { Disk } from './disk.js';
import { writtenPath, writtenPaths } from './documents.js';
import { type FileTable, fileTable } from './file-table.js';
import { findOpenClaw, type OpenClawHome } from './openclaw.js';
import type { ProjectOptions } from './options.js';
import { loadBuiltins, loadSources } from './sources.js';

/** What holds for every run of one compiler: the config, the agents and the checked templates. */
export interface Project {
  readonly config: FullConfig;
  /** promptc's own config file, if there is one. */
  readonly configFile?: string;
  /** Where the user's templates are looked for. The folders need not exist. */
  readonly folders: { readonly sections?: string; readonly templates?: string };
  readonly agents: readonly (Agent & { readonly workspace?: string })[];
  /** The workspace of an agent that the config gives none. */
  readonly fallbackWorkspace?: string;
  readonly openclaw?: OpenClawHome;
  readonly table: FileTable;
  /** The config's paths, made absolute. */
  readonly paths: {
    readonly allowRoots: readonly string[];
    readonly extraSkills: readonly string[];
    readonly skillLinkTargets: readonly string[];
    readonly repoRoot?: string;
  };
  readonly catalog: Catalog;
  readonly diagnostics: readonly Diagnostic[];
}

const CONFIG_NAME = /^promptc\.(ya?ml|json5?)$/i;

export function loadProject(disk: Disk, options: ProjectOptions): Project {
  const diagnostics: Diagnostic[] = [];
  const env: Env = (name) => (options.hermetic ? undefined : disk.env(name));
  const openclaw = options.openclaw ? findOpenClaw(disk) : undefined;
  let written: Tree = openclaw?.configFile ? readLayer(disk, openclaw.configFile, env, {}, diagnostics) : {};

  const theirs = openclaw ? agentsOf(written).map((agent) => configuredWorkspace(disk, written, agent, openclaw)) : [];
  const mayPickUp = guardWorkspaces(disk, [options.workspace, ...theirs], diagnostics);
  const own = options.config ?? findConfig(disk, options.cwd, mayPickUp);
  if (options.config === undefined && options.cwd !== undefined)
    findConfig(disk, options.workspace ?? theirs[0], mayPickUp);
  if (own !== undefined) written = readLayer(disk, own, env, written, diagnostics);
  if (options.maxTokens !== undefined) written = merge(written, { prompt: { maxTokens: options.maxTokens } }) as Tree;
  const config = completeConfig(written, diagnostics);

  const configFile = typeof own === 'string' ? own : undefined;
  const beside = (file: unknown, name: string): string | undefined => {
    const folder = typeof file === 'string' ? path.join(path.dirname(file), name) : undefined;
    return folder !== undefined && mayPickUp(folder, `--sections`) ? folder : undefined;
  };
  const sections = options.sections ?? beside(configFile, 'sections');
  const templates =
    options.templates ?? beside(typeof options.sections === 'string' ? options.sections : configFile, 'templates');
  const sourcesOf = (kind: 'sections' | 'templates', given: typeof sections): Source[] => {
    if (typeof given !== 'string') return inlineSources(kind, given);
    if (given === options[kind] && !disk.stat(disk.realPath(given) ?? given)?.isDirectory()) {
      fail('template-unreadable', `The ${kind} folder does not exist.`, { file: given, hint: 'Check the path.' });
    }
    return loadSources(disk, given, kind, diagnostics);
  };
  const builtins = loadBuiltins(disk, diagnostics);
  const sources = {
    builtins,
    own: [...sourcesOf('sections', sections), ...sourcesOf('templates', templates)],
    precompiled,
  };
  const catalog = collecting(diagnostics, () => buildCatalog(sources, config.prompt));
  throwIfErrors(diagnostics);

  const folderOf = (given: typeof sections): string | undefined => (typeof given === 'string' ? given : undefined);
  return {
    config,
    configFile,
    folders: { sections: folderOf(sections), templates: folderOf(templates) },
    agents: agentsOf(config).map((agent) => ({
      ...agent,
      workspace: configuredWorkspace(disk, config, agent, openclaw),
    })),
    fallbackWorkspace: configFile ? path.dirname(configFile) : options.cwd,
    openclaw,
    table: fileTable(config.prompt.files),
    paths: {
      allowRoots: writtenPaths(disk, config.prompt.allowRoots),
      extraSkills: writtenPaths(disk, config.skills.load.extraDirs),
      skillLinkTargets: writtenPaths(disk, config.skills.load.allowSymlinkTargets),
      repoRoot: writtenPath(disk, config.agents.defaults, 'repoRoot'),
    },
    catalog: catalog as Catalog,
    diagnostics: [...diagnostics, ...(catalog?.diagnostics ?? [])],
  };
}

type MayPickUp = (file: string, flag: string) => boolean;

/** An agent can write to its workspace, so nothing there may shape its prompt unless a person names it. */
function guardWorkspaces(
  disk: Disk,
  workspaces: readonly (string | undefined)[],
  diagnostics: Diagnostic[],
): MayPickUp {
  const reported = new Set<string>();
  return (file, flag) => {
    const real = disk.realPath(file);
    const placed = path.join(disk.realPath(path.dirname(file)) ?? '', path.basename(file));
    const holds = (workspace: string | undefined): boolean => {
      const root = workspace && disk.realPath(workspace);
      return Boolean(root && (isInside(root, placed) || isInside(root, real ?? placed)));
    };
    if (!workspaces.some(holds)) return true;
    if (real !== undefined && !reported.has(real)) {
      reported.add(real);
      const message = `${path.basename(file)} was passed over: it lies in the workspace, where the agent can write.`;
      const hint = `Move it out of the workspace${file.endsWith('templates') ? '' : `, or name it with ${flag}`}.`;
      diagnostics.push(warning('config-passed-over', message, { file, hint }));
    }
    return false;
  };
}

function findConfig(disk: Disk, folder: string | undefined, mayPickUp: MayPickUp): string | undefined {
  if (folder === undefined) return undefined;
  const names = [...(disk.list(disk.realPath(folder) ?? folder)?.keys() ?? [])].filter((name) =>
    CONFIG_NAME.test(name),
  );
  const [file, second] = names.map((name) => path.join(folder, name)).filter((one) => mayPickUp(one, '--config'));
  if (second !== undefined) {
    fail('config-ambiguous', `There is more than one config here: ${names.join(', ')}.`, {
      file: second,
      hint: 'Remove all but one, or choose one with --config.',
    });
  }
  return file;
}
