import path from 'node:path';
import { isTree, valueAt } from '../../core/data/tree.js';
import type { Disk } from '../disk.js';
import { readJsonField, readJsonFile } from '../json-files.js';
import type { PluginSkills } from '../skills/roots.js';
import type { OpenClawHome } from './home.js';

// Which of OpenClaw's plugins bring which skills. Only manifests are read: no plugin is run.

const MANIFEST = 'openclaw.plugin.json';
/** Plugins that were made for another agent, and that OpenClaw also installs. */
const FOREIGN_MANIFESTS = ['.codex-plugin/plugin.json', '.claude-plugin/plugin.json', '.cursor-plugin/plugin.json'];

interface BundledPlugin extends PluginSkills {
  readonly isOnByDefault: boolean;
}

/** The id of the plugin that holds a folder. */
export function pluginAround(disk: Disk, real: string): string | undefined {
  const id =
    readJsonField(disk, path.join(real, MANIFEST), 'id') ??
    FOREIGN_MANIFESTS.map((file) => readJsonField(disk, path.join(real, file), 'name')).find(Boolean);
  return id ?? (real === path.dirname(real) ? undefined : pluginAround(disk, path.dirname(real)));
}

/** The skills of the package's own plugins that OpenClaw has yet to link, as it does at its next run. */
export function unlinkedPluginSkills(disk: Disk, home: OpenClawHome, config: unknown): PluginSkills[] {
  const { bundledPlugins, skills } = home;
  if (bundledPlugins === undefined) return [];
  const unlinked = disk.memo(unlinkedPlugins, bundledPlugins, skills.pluginLinks);
  const isAskedFor = (plugin: string): boolean =>
    valueAt(config, ['plugins', 'entries', plugin, 'enabled']) === true ||
    isTree(valueAt(config, ['channels', plugin]));
  return unlinked.flatMap(({ plugin, dir, isOnByDefault }) =>
    isOnByDefault || isAskedFor(plugin) ? { plugin, dir } : [],
  );
}

function unlinkedPlugins(disk: Disk, bundledPlugins: string, links: string): BundledPlugin[] {
  const targets = disk.namesIn(links).flatMap((name) => disk.realPath(path.join(links, name)) ?? []);
  const linked = new Set(targets.map((target) => pluginAround(disk, target)));
  return pluginsWithSkills(disk, bundledPlugins).filter(({ plugin }) => !linked.has(plugin));
}

function pluginsWithSkills(disk: Disk, folder: string): BundledPlugin[] {
  return disk.namesIn(folder).flatMap((name) => {
    const dir = path.join(folder, name, 'skills');
    // Few have skills, and their manifests are large.
    const manifest = disk.exists(dir) ? readJsonFile(disk, path.join(folder, name, MANIFEST)) : undefined;
    if (!isTree(manifest) || typeof manifest.id !== 'string' || !Array.isArray(manifest.skills)) return [];
    return { plugin: manifest.id, dir, isOnByDefault: manifest.enabledByDefault === true };
  });
}
