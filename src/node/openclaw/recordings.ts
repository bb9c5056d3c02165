import path from 'node:path';
import { isTree } from '../../core/data/tree.js';
import { normalizeAgentId } from '../../core/project/agents.js';
import { listenersOf } from '../../core/session/resolve-run.js';
import type { Facts } from '../../generated/types.js';
import type { GatewayPrompt } from '../../presets/openclaw/built.js';
import type { Disk } from '../disk.js';
import { readJsonFile } from '../json-files.js';

// What the gateway plugin keeps of the prompts that OpenClaw built, so that the commands can show the real one.

const FORMAT = 1;
export const RECORDINGS = 'recordings';

export interface Recording extends GatewayPrompt {
  readonly version: number;
}

/** The plugin's project. */
export function projectFolderIn(stateDir: string): string {
  return path.join(stateDir, 'promptc');
}

/** What the plugin writes: the recordings, and the last good copy of the project. It lies as deep as the project does. */
export function dataFolderIn(stateDir: string): string {
  return path.join(stateDir, 'promptc-gateway');
}

export function recordingsFolder(stateDir: string, agent: string): string {
  return path.join(dataFolderIn(stateDir), RECORDINGS, normalizeAgentId(agent));
}

export function toRecording(built: GatewayPrompt): Recording {
  return { version: FORMAT, ...built };
}

/** The kind of session that some facts describe. They need not be valid. */
export function recordingName({ mode, session, turn }: Facts): string {
  const { kind, shared, owner } = listenersOf(session ?? {}, mode);
  if (kind === 'subagent' || kind === 'cron') return kind;
  if (shared) return 'group';
  if (!owner) return 'guest';
  return turn?.trigger === 'heartbeat' ? 'heartbeat' : 'direct';
}

/** One agent's recordings, by name. One that is damaged or newer is passed over: the gateway writes it again. */
export function readRecordings(disk: Disk, stateDir: string, agent: string): Map<string, Recording> {
  const folder = recordingsFolder(stateDir, agent);
  const names = disk.namesIn(folder).filter((name) => name.endsWith('.json'));
  const all = names.map((name) => [path.basename(name, '.json'), readJsonFile(disk, path.join(folder, name))] as const);
  return new Map(all.filter((entry): entry is [string, Recording] => isRecording(entry[1])));
}

export function sectionIdsIn(recordings: Iterable<Recording>): string[] {
  return [...new Set([...recordings].flatMap(({ sections }) => sections.map(({ id }) => id)))];
}

function isRecording(value: unknown): boolean {
  if (!isTree(value) || value.version !== FORMAT) return false;
  const { sections, skills, tools } = value;
  const isSection = (one: unknown): boolean =>
    isTree(one) &&
    /^[a-z0-9-]+$/.test(String(one.id)) &&
    /^(stable|dynamic)$/.test(String(one.cache)) &&
    typeof one.text === 'string';
  return Array.isArray(sections) && sections.every(isSection) && Array.isArray(skills) && Array.isArray(tools);
}
