import path from 'node:path';
import { collecting, type Diagnostic, throwIfErrors } from '../base/diagnostics.js';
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
import { findOwnFiles, pathIn } from './own-files.js';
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

export function loadProject(disk: Disk, options: ProjectOptions): Project {
  const diagnostics: Diagnostic[] = [];
  const env: Env = (name) => (options.hermetic ? undefined : disk.env(name));
  const openclaw = options.openclaw ? findOpenClaw(disk) : undefined;
  const agentsIn = (config: unknown): Project['agents'] =>
    agentsOf(config).map((agent) => ({ ...agent, workspace: configuredWorkspace(disk, config, agent, openclaw) }));

  const theirFile = openclaw?.configFile;
  const theirs = theirFile ? readLayer(disk, theirFile, { env, home: openclaw.home }, diagnostics) : {};
  const named = [options.workspace, ...(openclaw ? agentsIn(theirs) : []).map(({ workspace }) => workspace)];
  const own = findOwnFiles(disk, options, [...new Set(named.flatMap((dir) => dir ?? []))], diagnostics);
  let written = own.config === undefined ? theirs : readLayer(disk, own.config, { env, below: theirs }, diagnostics);
  if (options.maxTokens !== undefined) written = merge(written, { prompt: { maxTokens: options.maxTokens } }) as Tree;
  const config = completeConfig(written, diagnostics);

  const sourcesOf = (kind: 'sections' | 'templates'): Source[] => {
    const given = own[kind];
    return typeof given === 'string' ? loadSources(disk, given, kind, diagnostics) : inlineSources(kind, given);
  };
  const sources = {
    builtins: loadBuiltins(disk, diagnostics),
    own: [...sourcesOf('sections'), ...sourcesOf('templates')],
    precompiled,
  };
  const catalog = collecting(diagnostics, () => buildCatalog(sources, config.prompt));
  throwIfErrors(diagnostics);

  const configFile = pathIn(own.config);
  return {
    config,
    configFile,
    folders: { sections: pathIn(own.sections), templates: pathIn(own.templates) },
    agents: agentsIn(config),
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
