import path from 'node:path';
import { fail } from '../base/diagnostics.js';
import { suggest } from '../base/nearest.js';
import { adopt, isTree } from '../data/tree.js';
import type { Config } from '../generated/types.js';
import type { CompilerOptions } from '../options.js';
import type { Plugin } from '../plugin.js';

/** A compiler's own copy of its options, with absolute paths. */
export interface ProjectOptions extends CompilerOptions {
  readonly hermetic: boolean;
  readonly plugins: readonly Plugin[];
  readonly pluginSkills: readonly string[];
}

const OPTION_TYPES: Readonly<Record<keyof CompilerOptions, readonly string[]>> = {
  config: ['string', 'object'],
  workspace: ['string'],
  sections: ['string', 'object'],
  templates: ['string', 'object'],
  openclaw: ['boolean'],
  hermetic: ['boolean'],
  plugins: ['array'],
  maxTokens: ['number'],
  cwd: ['string'],
};
const HOOKS = ['agent:bootstrap', 'before_prompt_build'];

export function normalizeOptions(options: CompilerOptions): ProjectOptions {
  for (const [name, value] of Object.entries(options)) checkOption(name, value);
  const plugins = (options.plugins ?? []).map(checkPlugin);
  const absolute = (given: string): string => path.resolve(options.cwd ?? '', given);
  const copy = <T>(given: string | T | undefined): string | T | undefined =>
    typeof given === 'string' ? absolute(given) : given && ({ ...given } as T);
  return {
    ...options,
    config:
      typeof options.config === 'string' ? absolute(options.config) : (adopt(options.config) as Config | undefined),
    workspace: options.workspace === undefined ? undefined : absolute(options.workspace),
    sections: copy(options.sections),
    templates: copy(options.templates),
    cwd: options.cwd === undefined ? undefined : absolute('.'),
    hermetic: options.hermetic ?? false,
    plugins,
    pluginSkills: plugins.flatMap(({ skills = [] }) => [skills].flat().map(absolute)),
  };
}

function checkOption(name: string, value: unknown): void {
  const names = Object.keys(OPTION_TYPES);
  if (!names.includes(name)) fail('option-unknown', `There is no option "${name}".`, { hint: suggest(name, names) });
  const types = OPTION_TYPES[name as keyof CompilerOptions];
  const type = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
  if (value !== undefined && !types.includes(type)) {
    fail('option-invalid', `The option "${name}" must be of type ${types.join(' or ')}, but is of type ${type}.`);
  }
}

function checkPlugin(plugin: Plugin): Plugin {
  const hint = 'A plugin is an object: { name, skills?, contribute?, hooks? }, with skills as a list of folders.';
  if (!isTree(plugin) || typeof plugin.name !== 'string') fail('plugin-invalid', 'A plugin needs a name.', { hint });
  if (![plugin.skills ?? []].flat().every((dir) => typeof dir === 'string')) {
    fail('plugin-invalid', `The skills of plugin "${plugin.name}" must be paths of folders.`, { hint });
  }
  const unknown = Object.keys(plugin.hooks ?? {}).find((hook) => !HOOKS.includes(hook));
  if (unknown !== undefined) {
    fail('plugin-invalid', `Plugin "${plugin.name}" has a hook "${unknown}", which would never run.`, {
      hint: suggest(unknown, HOOKS),
    });
  }
  return plugin;
}
