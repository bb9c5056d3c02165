import type { Diagnostic } from '../core/base/diagnostics.js';
import { throwIfErrors } from '../core/base/diagnostics.js';
import { once } from '../core/base/lazy.js';
import { copyWithProvenance } from '../core/data/tree.js';
import { chooseAgent } from '../core/project/agents.js';
import { checkConfig, expectTree, withDefaults } from '../core/project/config.js';
import type { Project } from '../core/project/project.js';
import { configuredAgents, createProject } from '../core/project/project.js';
import { embeddedSources } from '../core/project/sources.js';
import type { Source } from '../core/template/source.js';
import { precompiled } from '../generated/builtins.js';
import type { Settings } from '../generated/types.js';
import { choosePreset } from '../presets/presets.js';

// What the library's pure functions use in place of a project on disk.

export function settingsOf(config: unknown, agent?: string): Settings {
  const written = expectTree(copyWithProvenance(config), { subject: 'config' });
  const diagnostics = checkConfig(written);
  const preset = choosePreset(written, diagnostics);
  throwIfErrors(diagnostics);
  return chooseAgent(configuredAgents(withDefaults(written, preset), preset), { agent }).settings();
}

/** The built-ins, with a caller's own sections and templates over them. Throws with every fault. */
export function projectOf(own: readonly Source[], settings: Settings): Project {
  const faults: Diagnostic[] = [];
  const preset = choosePreset({ prompt: settings }, faults);
  const project = createProject({ builtins: embeddedSources(), own, precompiled }, preset, settings);
  throwIfErrors([...faults, ...project.diagnostics]);
  return project;
}

export const defaultSettings = once(() => settingsOf({}));
export const defaultProject = once(() => projectOf([], defaultSettings()));
