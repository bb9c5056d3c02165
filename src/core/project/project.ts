import type { Settings } from '../../generated/types.js';
import type { Diagnostic } from '../base/diagnostics.js';
import { hasErrors } from '../base/diagnostics.js';
import { once } from '../base/lazy.js';
import type { Tree } from '../data/tree.js';
import { asTree, valueAt } from '../data/tree.js';
import type { FileTable } from '../files/table.js';
import { fileTable, layoutOf } from '../files/table.js';
import type { Preset } from '../preset.js';
import type { Catalog } from '../template/catalog.js';
import { buildCatalog } from '../template/catalog.js';
import type { Sources } from '../template/layers.js';
import type { Agent } from './agents.js';
import { agentsOf } from './agents.js';
import type { FullConfig } from './config.js';
import { checkConfig, withDefaults } from './config.js';
import type { Declarations, Declaring } from './declarations.js';
import { readDeclarations } from './declarations.js';
import { resolveSettings } from './settings.js';
import { hashConfig, hashTemplates } from './source-hash.js';

/** What holds for every run of one compiler. This is the pipeline's first step. */
export interface Project {
  readonly preset: Preset;
  readonly catalog: Catalog;
  readonly table: FileTable;
  readonly declared: Declarations;
  readonly templatesHash: string;
  /** With an error among them, nothing may be rendered. */
  readonly diagnostics: readonly Diagnostic[];
}

/** A project that was made from a config, and so knows its agents and can check skills' gates. */
export interface ConfiguredProject extends Project {
  readonly config: FullConfig;
  readonly agents: readonly ConfiguredAgent[];
}

export interface ConfiguredAgent extends Agent {
  readonly settings: () => Settings;
}

/** Checks the sections and templates, for a host that has resolved its settings already. */
export function createProject(
  sources: Sources,
  preset: Preset,
  prompt: Pick<Settings, 'builtins' | 'files'> & Declaring,
): Project {
  const faults: Diagnostic[] = [];
  const declared = readDeclarations(prompt, faults);
  const catalog = buildCatalog(sources, preset, prompt.builtins, declared);
  return {
    preset,
    catalog,
    table: fileTable(layoutOf(preset.files, prompt.files)),
    declared,
    templatesHash: hashTemplates(catalog),
    diagnostics: [...faults, ...catalog.diagnostics],
  };
}

/** Checks a config and the templates together. `earlier` has what came up while they were read. */
export function configureProject(
  written: Tree,
  sources: Sources,
  preset: Preset,
  earlier: readonly Diagnostic[] = [],
): ConfiguredProject {
  const faults = checkConfig(written);
  const config = withDefaults(hasErrors(faults) ? { prompt: declaringKeys(written) } : written, preset);
  const agents = agentsOf(written).map(({ id }) => id);
  const files = [...(preset.files.added?.(config) ?? []), ...config.prompt.files];
  const project = createProject(sources, preset, { ...config.prompt, files, agents });
  const diagnostics = [...earlier, ...faults, ...project.diagnostics];
  return { ...project, config, agents: configuredAgents(config, preset), diagnostics };
}

/** The templates of a broken config are still checked, against the names that it declares. */
function declaringKeys(written: Tree): Tree {
  const groupAt = (...path: string[]): Tree | undefined => asTree(valueAt(written, ['prompt', ...path]));
  const types = { vars: groupAt('types', 'vars'), turn: groupAt('types', 'turn') };
  return { vars: groupAt('vars'), modes: groupAt('modes'), types };
}

export function configuredAgents(config: FullConfig, preset: Preset): ConfiguredAgent[] {
  const agents = agentsOf(config);
  const configHash = once(() => hashConfig(config));
  return agents.map((agent) => ({
    ...agent,
    settings: once(() => ({ ...resolveSettings(config, agent, agents, preset), configHash: configHash() })),
  }));
}
