import path from 'node:path';
import { valueAt } from '../../core/data/tree.js';
import type { Disk } from '../disk.js';
import { readJsonField, readJsonFile } from '../json-files.js';

export type OpenClawRelease = '2026.7' | '2026.9';

/** 2026.7 refuses a config that has one of these. */
const NEWER_KEYS = ['agents.entries', 'agents.ownership', 'memory.search', 'tools.updatePlan', 'tts'];

/**
 * The newer of the package's version and the one that last wrote the config. An upgrade leaves the config's behind for
 * a while, and OpenClaw will not serve a config that a newer version wrote. With neither, the config's keys tell.
 */
export function findRelease(disk: Disk, installed: string | undefined, configFile: string): OpenClawRelease {
  // A broken config is reported when it is read in earnest.
  const config = readJsonFile(disk, disk.follow(configFile));
  const releases = [
    installed && readJsonField(disk, path.join(installed, 'package.json'), 'version'),
    valueAt(config, ['meta', 'lastTouchedVersion']),
  ].flatMap((version) => releaseOf(version) ?? []);
  if (releases.length > 0) return releases.includes('2026.9') ? '2026.9' : '2026.7';
  return NEWER_KEYS.some((key) => valueAt(config, key.split('.')) !== undefined) ? '2026.9' : '2026.7';
}

/** A version starts with its year and month. All after 2026.7 count as 2026.9. */
function releaseOf(version: unknown): OpenClawRelease | undefined {
  const [, year, month] = (typeof version === 'string' && /^v?(\d{4})\.(\d+)/.exec(version.trim())) || [];
  if (year === undefined) return undefined;
  return Number(year) * 100 + Number(month) > 2026_07 ? '2026.9' : '2026.7';
}
