import path from 'node:path';
import { fail } from '../core/base/diagnostics.js';
import { nearest, suggest } from '../core/base/nearest.js';
import { checkOptions, type OptionRules } from '../core/data/options.js';
import { copyWithProvenance, isTree } from '../core/data/tree.js';
import type { Plugin } from '../core/plugin.js';
import type { Config } from '../generated/types.js';
import type { CompilerOptions } from './compiler-options.js';
import type { PluginSkills } from './skills/roots.js';

/** A compiler's own copy of its options, with absolute paths. */
export interface ProjectOptions extends CompilerOptions {
  /** The built-ins are read once a process, and not checked again at each compile. */
  readonly trustsBuiltins?: boolean;
  readonly hermetic: boolean;
  readonly plugins: readonly Plugin[];
  readonly pluginSkills: readonly PluginSkills[];
}

const OPTION_RULES: OptionRules<CompilerOptions> = {
  config: 'source',
  workspace: 'text',
  sections: 'source',
  templates: 'source',
  openclaw: 'flag',
  hermetic: 'flag',
  plugins: 'list',
  maxTokens: 'count',
  cwd: 'text',
};
const PLUGIN_PARTS = ['skills', 'contribute', 'hooks'];
const HOOKS = ['agent:bootstrap', 'before_prompt_build'];

export function normalizeOptions(options: CompilerOptions): ProjectOptions {
  checkOptions(options, OPTION_RULES);
  const plugins = (options.plugins ?? []).map(checkPlugin);
  const absolute = (given: string): string => path.resolve(options.cwd ?? '', given);
  const copy = <T>(given: string | T | undefined): string | T | undefined =>
    typeof given === 'string' ? absolute(given) : given && ({ ...given } as T);
  return {
    ...options,
    config:
      typeof options.config === 'string'
        ? absolute(options.config)
        : (copyWithProvenance(options.config) as Config | undefined),
    workspace: options.workspace === undefined ? undefined : absolute(options.workspace),
    sections: copy(options.sections),
    templates: copy(options.templates),
    cwd: options.cwd === undefined ? undefined : absolute('.'),
    hermetic: options.hermetic ?? false,
    plugins,
    pluginSkills: plugins.flatMap(({ name, skills = [] }) =>
      [skills].flat().map((dir) => ({ plugin: name, dir: absolute(dir) })),
    ),
  };
}

function checkPlugin(plugin: Plugin): Plugin {
  const hint = 'A plugin is an object: { name, skills?, contribute?, hooks? }, with skills as a list of folders.';
  if (!isTree(plugin) || typeof plugin.name !== 'string') fail('plugin-invalid', 'A plugin needs a name.', { hint });
  if (![plugin.skills ?? []].flat().every((dir) => typeof dir === 'string')) {
    fail('plugin-invalid', `The skills of plugin "${plugin.name}" must be paths of folders.`, { hint });
  }
  // A plugin may have keys of its own, so only one that nearly spells ours is refused.
  for (const key of Object.keys(plugin).filter((one) => one !== 'name' && !PLUGIN_PARTS.includes(one))) {
    const meant = nearest(key, PLUGIN_PARTS, 1);
    if (meant) {
      fail('plugin-invalid', `Plugin "${plugin.name}" has a key "${key}", which is not read.`, {
        hint: `Did you mean "${meant}"?`,
      });
    }
  }
  const unknown = Object.keys(plugin.hooks ?? {}).find((hook) => !HOOKS.includes(hook));
  if (unknown !== undefined) {
    fail('plugin-invalid', `Plugin "${plugin.name}" has a hook "${unknown}", which would never run.`, {
      hint: suggest(unknown, HOOKS),
    });
  }
  return plugin;
}
