import path from 'node:path';
import { fail } from '../base/diagnostics.js';
import type { Disk } from '../load/disk.js';
import type { Project } from '../load/project.js';

/** A facts file under `scenarios/`. It is compiled hermetically. */
export interface Scenario {
  readonly name: string;
  readonly file: string;
}

const SCENARIO_FILE = /^([^.#].*)\.(ya?ml|json5?)$/i;

/** The folder that holds `scenarios/` and `snapshots/`: the config's, or else the current one. */
export function projectFolder({ configFile }: Project): string {
  return configFile === undefined ? process.cwd() : path.dirname(configFile);
}

/** The names of the files in a folder, sorted. None, if there is no such folder. */
export function fileNames(disk: Disk, folder: string): string[] {
  const entries = disk.list(disk.realPath(folder) ?? folder) ?? [];
  return [...entries].filter(([, kind]) => kind !== 'folder').map(([name]) => name);
}

export function findScenarios(disk: Disk, project: Project): Scenario[] {
  const folder = path.join(projectFolder(project), 'scenarios');
  const scenarios = new Map<string, Scenario>();
  for (const entry of fileNames(disk, folder)) {
    const name = SCENARIO_FILE.exec(entry)?.[1];
    if (name === undefined) continue;
    const file = path.join(folder, entry);
    // On many disks, names that differ only in letter case would share one snapshot.
    const twin = scenarios.get(name.toLowerCase());
    if (twin)
      fail('scenario-duplicate', `${entry} and ${path.basename(twin.file)} have the same name.`, {
        file,
        hint: 'Rename one of them.',
      });
    scenarios.set(name.toLowerCase(), { name, file });
  }
  return [...scenarios.values()];
}
