import path from 'node:path';
import type { Diagnostic } from '../core/base/diagnostics.js';
import { once } from '../core/base/lazy.js';
import type { Tree } from '../core/data/tree.js';
import { merge, valueAt } from '../core/data/tree.js';
import type { Preset } from '../core/preset.js';
import type { Agent } from '../core/project/agents.js';
import { agentsOf } from '../core/project/agents.js';
import { expectTree } from '../core/project/config.js';
import type { Env } from '../core/project/config-layer.js';
import { layConfig } from '../core/project/config-layer.js';
import type { ConfiguredAgent, ConfiguredProject } from '../core/project/project.js';
import { configureProject } from '../core/project/project.js';
import { inlineSources } from '../core/project/sources.js';
import type { Source } from '../core/template/source.js';
import { precompiled } from '../generated/builtins.js';
import type { Settings } from '../generated/types.js';
import type { GatewayPrompt, ProjectInputs } from '../presets/openclaw/built.js';
import { withBuilt, withLacking } from '../presets/openclaw/built.js';
import { choosePreset } from '../presets/presets.js';
import type { Disk } from './disk.js';
import { readWithIncludes } from './includes.js';
import type { GatewayUse } from './openclaw/gateway-use.js';
import { findBuilt } from './openclaw/gateway-use.js';
import type { OpenClawHome } from './openclaw/home.js';
import { findOpenClaw } from './openclaw/home.js';
import type { ProjectOptions } from './options.js';
import { findOwnFiles, pathIn } from './own-files.js';
import { toPosix } from './paths.js';
import { installedBuiltins, readBuiltins, readOwnSources } from './sources.js';
import { writtenPath, writtenPaths } from './written-paths.js';

/** A project, with where its parts are on disk. */
export interface DiskProject extends ConfiguredProject {
  /** promptc's own config file, if there is one. */
  readonly configFile?: string;
  /** That of the config, else a gateway's project, else the current one. */
  readonly folder?: string;
  /** Where the user's templates are looked for. The folders need not exist. */
  readonly folders: { readonly sections?: string; readonly templates?: string };
  readonly agents: readonly DiskAgent[];
  /** The workspace of an agent that the config gives none. */
  readonly fallbackWorkspace?: string;
  readonly openclaw?: OpenClawHome;
  /** The gateway's prompt, whose sections and skills stand in for promptc's. */
  readonly built?: GatewayPrompt;
  /** The config's paths, made absolute. */
  readonly paths: {
    readonly allowRoots: readonly string[];
    readonly extraSkills: readonly string[];
    readonly skillLinkTargets: readonly string[];
    readonly repoRoot?: string;
    readonly baseWorkspace?: string;
  };
}

interface DiskAgent extends ConfiguredAgent {
  readonly workspace?: string;
  /** For a run that can open this machine's files: the product's links lead to its installed copy. */
  readonly settingsOnHost: () => Settings;
}

/** Reads the config and the templates, and checks them. Throws only if the config cannot be read at all. */
export function readProject(disk: Disk, options: ProjectOptions, gateway: GatewayUse | null = null): DiskProject {
  const diagnostics: Diagnostic[] = [];
  const env: Env = (name) => (options.hermetic ? undefined : disk.env(name));
  const openclaw = options.openclaw ? findOpenClaw(disk, options.hermetic) : undefined;
  const readConfig = (source: string | object, below: Tree, home?: string): Tree => {
    const layer = expectTree(readWithIncludes(disk, source, env, home), { file: pathIn(source), subject: 'config' });
    return layConfig(layer, below, env, diagnostics);
  };

  const theirs = openclaw?.configFile ? readConfig(openclaw.configFile, {}, openclaw.home) : {};
  const theirWorkspaces = openclaw ? agentsOf(theirs).map((agent) => workspaceOf(disk, theirs, agent, openclaw)) : [];
  const named = new Set([options.workspace, ...theirWorkspaces].flatMap((dir) => dir ?? []));
  const { builtFor, otherIds, folder } = (gateway && openclaw && findBuilt(disk, gateway, openclaw, theirs)) || {};
  const own = findOwnFiles(disk, options, [...named], diagnostics, folder);
  let written = own.config === undefined ? theirs : readConfig(own.config, theirs);
  const built = builtFor?.(written);
  if (built) written = merge({ prompt: { skillsFormat: 'compact' } }, written) as Tree;
  if (options.maxTokens !== undefined) written = merge(written, { prompt: { maxTokens: options.maxTokens } }) as Tree;

  const preset = choosePreset(written, diagnostics, openclaw?.release);
  const sourcesOf = (kind: 'sections' | 'templates'): Source[] => {
    const given = own[kind];
    return typeof given === 'string'
      ? readOwnSources(disk, given, kind, preset, diagnostics)
      : inlineSources(kind, given);
  };
  const sources = {
    builtins: options.trustsBuiltins ? installedBuiltins(diagnostics) : readBuiltins(disk, diagnostics),
    own: [...sourcesOf('sections'), ...sourcesOf('templates')],
    precompiled,
  };
  let inputs: ProjectInputs = { preset, sources };
  if (built) inputs = withBuilt(inputs, built);
  if (otherIds) inputs = withLacking(inputs, otherIds, written);
  // Each of its texts is kept as a source, as what is ejected, and in the catalog.
  if (built) disk.retain(JSON.stringify(built).repeat(3));
  const project = configureProject(written, inputs.sources, inputs.preset, diagnostics);

  const { config } = project;
  const configFile = pathIn(own.config);
  const besideConfig = configFile ? path.dirname(configFile) : options.cwd;
  return {
    ...project,
    configFile,
    folder: folder !== undefined && own.sections === path.join(folder, 'sections') ? folder : besideConfig,
    folders: { sections: pathIn(own.sections), templates: pathIn(own.templates) },
    agents: project.agents.map((agent) => ({
      ...agent,
      workspace: workspaceOf(disk, config, agent, openclaw),
      settingsOnHost: once(() => withLocalLinks(agent.settings(), preset, openclaw)),
    })),
    fallbackWorkspace: preset.worksInPlace ? (options.cwd ?? disk.observe(process.cwd)) : besideConfig,
    openclaw,
    built,
    paths: {
      allowRoots: writtenPaths(disk, config.prompt.allowRoots),
      extraSkills: writtenPaths(disk, config.skills.load.extraDirs),
      skillLinkTargets: writtenPaths(disk, config.skills.load.allowSymlinkTargets),
      repoRoot: writtenPath(disk, config.agents.defaults, 'repoRoot'),
      baseWorkspace: writtenPath(disk, config.agents.defaults, 'baseWorkspace'),
    },
  };
}

/** The workspace that the config, or else the OpenClaw home, gives an agent. */
function workspaceOf(disk: Disk, config: unknown, agent: Agent, home?: OpenClawHome): string | undefined {
  const own = writtenPath(disk, agent.config, 'workspace');
  const shared = writtenPath(disk, valueAt(config, ['agents', 'defaults']), 'workspace');
  if (own !== undefined || agent.isDefault) return own ?? shared ?? home?.defaultWorkspace;
  return shared ? path.join(shared, agent.id) : home && path.join(home.stateDir, `workspace-${agent.id}`);
}

/** Points the product's stock links at an installed package, which the model can open without the network. */
function withLocalLinks(settings: Settings, { defaults }: Preset, home: OpenClawHome | undefined): Settings {
  const product = { ...settings.product };
  if (home?.documented && product.docs && product.docs === defaults.product?.docs)
    product.docs = `${toPosix(home.documented)}/docs`;
  if (home?.sourceRoot && product.source && product.source === defaults.product?.source)
    product.source = toPosix(home.sourceRoot);
  return { ...settings, product };
}
