import path from 'node:path';
import { fail } from '../../core/base/diagnostics.js';
import type { Disk } from '../disk.js';
import { searchPath } from '../host.js';
import { isPackage } from '../json-files.js';
import { expandHome } from '../written-paths.js';
import { findRelease, type OpenClawRelease } from './release.js';

/** Where an OpenClaw installation keeps things. promptc only ever reads there. */
export interface OpenClawHome {
  readonly release: OpenClawRelease;
  /** Undefined if there is none, which OpenClaw allows. */
  readonly configFile?: string;
  /** What `~` stands for in its config. */
  readonly home: string;
  readonly stateDir: string;
  readonly defaultWorkspace: string;
  /** Weakest first. */
  readonly skills: {
    /** Where OpenClaw links the skills of its active plugins. */
    readonly pluginLinks: string;
    readonly bundled?: string;
    readonly managed: string;
    readonly personal?: string;
  };
  /** The folder of the plugins that come with the package. */
  readonly bundledPlugins?: string;
  /** The package's folder, if it holds the docs. */
  readonly documented?: string;
  /** The package's folder, if it is a git checkout. */
  readonly sourceRoot?: string;
}

const MOST_LAUNCHER_BYTES = 16_384;
/** The package's folder, in a script that starts OpenClaw. A space in it is quoted or escaped. */
const LAUNCHED = /(?:"([^"\n]+?)|'([^'\n]+?)|\s((?:\\ |[^\s"'\\])+?))\/(?:openclaw\.mjs|dist\/(?:entry|index)\.m?js)\b/;

/** When `hermetic`, no installed package is looked for. */
export function findOpenClaw(disk: Disk, hermetic: boolean): OpenClawHome {
  const osHome = disk.homeFolder();
  const pathFrom = (name: string, home: string): string | undefined => {
    const value = disk.env(name)?.trim();
    return value ? path.resolve(expandHome(value, () => home)) : undefined;
  };
  const exists = (file: string | undefined): boolean => file !== undefined && disk.realPath(file) !== undefined;
  const home = pathFrom('OPENCLAW_HOME', osHome) ?? osHome;
  const standard = path.join(home, '.openclaw');
  const movedState = pathFrom('OPENCLAW_STATE_DIR', home);
  const movedConfig = pathFrom('OPENCLAW_CONFIG_PATH', home);
  const stateDir = movedState ?? standard;
  const configFile = movedConfig ?? path.join(stateDir, 'openclaw.json');
  if (!movedConfig && !exists(stateDir)) {
    fail('openclaw-missing', "OpenClaw's state folder does not exist.", {
      file: stateDir,
      hint: 'Point OPENCLAW_STATE_DIR at it (~/.openclaw-NAME for a profile), or leave out --openclaw.',
    });
  }

  const profile = disk.env('OPENCLAW_PROFILE')?.trim();
  const suffix = profile && profile.toLowerCase() !== 'default' ? `-${profile}` : '';
  // 2026.9 moved the default workspace. Its place wins, unless only the older one exists.
  const newer = path.join(movedState ?? standard + suffix, 'workspace');
  const older = path.join(standard, `workspace${suffix}`);
  const installed = hermetic ? undefined : findPackage(disk);
  const inPackage = (name: string): string | undefined => installed && path.join(installed, name);
  const release = findRelease(disk, installed, configFile);
  const configDir = movedState ?? path.dirname(configFile);
  // 2026.9 keeps a moved state folder apart from the user's own skills.
  const isApart = release === '2026.9' && disk.follow(stateDir) !== disk.follow(standard);
  return {
    release,
    configFile: movedConfig || exists(configFile) ? configFile : undefined,
    home,
    stateDir,
    defaultWorkspace: pathFrom('OPENCLAW_WORKSPACE_DIR', home) ?? [newer, older].find(exists) ?? newer,
    skills: {
      pluginLinks: path.join(configDir, 'plugin-skills'),
      bundled: pathFrom('OPENCLAW_BUNDLED_SKILLS_DIR', home) ?? inPackage('skills'),
      managed: path.join(configDir, 'skills'),
      personal: isApart ? undefined : path.join(osHome, '.agents', 'skills'),
    },
    bundledPlugins: [inPackage('dist/extensions'), inPackage('extensions')].find(exists),
    documented: exists(inPackage('docs')) ? installed : undefined,
    sourceRoot: exists(inPackage('.git')) ? installed : undefined,
  };
}

/** The folder of the `openclaw` package whose command is on PATH. */
function findPackage(disk: Disk): string | undefined {
  for (const folder of searchPath(disk)) {
    const command = disk.realPath(path.join(folder, 'openclaw'));
    if (command === undefined) continue;
    // The command is a link into the package or, on Windows and under pnpm, a script near it.
    const linked = path.dirname(command);
    const nearby = [path.join(folder, 'node_modules', 'openclaw'), path.join(folder, '..', 'openclaw')];
    const candidates = [linked, path.dirname(linked), ...launchedBy(disk, command), ...nearby];
    const found = candidates.find((candidate) => isPackage(disk, candidate, 'openclaw'));
    if (found !== undefined) return disk.follow(found);
  }
  return undefined;
}

/** The folder that a shell script starts OpenClaw from. The installer writes such a script for a git checkout. */
function launchedBy(disk: Disk, command: string): string[] {
  const { text = '' } = disk.readText(command, MOST_LAUNCHER_BYTES);
  const written = LAUNCHED.exec(text)?.slice(1).find(Boolean);
  if (written === undefined) return [];
  const folder = written
    .replace(/^\$basedir/, '.')
    .replace(/^\$\{?HOME\b\}?/, '~')
    .replaceAll('\\ ', ' ');
  const expanded = expandHome(folder, () => disk.homeFolder());
  return [path.resolve(path.dirname(command), expanded)];
}
