import { once } from '../base/lazy.js';
import { adopt } from '../data/tree.js';
import { precompiled } from '../generated/builtins.js';
import type { Settings } from '../generated/types.js';
import { agentsOf } from '../load/agents.js';
import { completeConfig } from '../load/config.js';
import { expectTree } from '../load/documents.js';
import type { Config } from '../options.js';
import { chooseAgent, resolveSettings } from '../resolve/settings.js';
import { buildCatalog, type Catalog } from '../template/catalog.js';
import { embeddedSources } from '../template/embedded.js';
import type { Source } from '../template/source.js';

// What the library's pure functions use in place of a project on disk.

export function settingsOf(config: Config, agent?: string): Settings {
  const full = completeConfig(expectTree(adopt(config), { subject: 'config' }));
  const agents = agentsOf(full);
  return resolveSettings(full, chooseAgent(agents, { agent }), agents);
}

export function catalogOf(own: readonly Source[], settings: Pick<Settings, 'builtins' | 'vars'>): Catalog {
  return buildCatalog({ builtins: embeddedSources(), own, precompiled }, settings);
}

export const defaultSettings = once(() => settingsOf({}));
export const defaultCatalog = once(() => catalogOf([], defaultSettings()));
