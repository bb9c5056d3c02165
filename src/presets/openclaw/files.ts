import { globMatcher } from '../../core/base/globs.js';
import { startsOutside } from '../../core/base/paths.js';
import { normalizePath } from '../../core/files/table.js';
import type { FilePolicy } from '../../core/preset.js';
import type { FullConfig } from '../../core/project/config.js';
import type { FileEntry } from '../../generated/types.js';

const NO_GUIDANCE = 'Heartbeat guidance is off for this agent (agents.defaults.heartbeat).';

/** The workspace of a personal assistant. */
export const ASSISTANT_FILES: FilePolicy = {
  builtIn: [
    { role: 'AGENTS', entry: { path: 'AGENTS.md', kinds: ['main', 'cron', 'subagent'] } },
    { role: 'SOUL', entry: { path: 'SOUL.md', kinds: ['main', 'cron'] } },
    { role: 'IDENTITY', entry: { path: 'IDENTITY.md', kinds: ['main', 'cron'] } },
    { role: 'USER', entry: { path: 'USER.md', kinds: ['main', 'cron'] } },
    { role: 'TOOLS', entry: { path: 'TOOLS.md', kinds: ['main', 'cron', 'subagent'] } },
    {
      role: 'BOOTSTRAP',
      entry: { path: 'BOOTSTRAP.md', kinds: ['main'], optional: true },
      comesFirst: true,
      whyNotThisSession(_, { setupCompleted }, { whyRestricted }) {
        if (setupCompleted) return 'The set-up is recorded as complete in the workspace state file.';
        return whyRestricted && `Only the owner sets the agent up, and ${whyRestricted}.`;
      },
    },
    {
      role: 'MEMORY',
      entry: { path: 'MEMORY.md', kinds: ['main'], optional: true },
      advice: 'Move detail into notes under memory/',
    },
    {
      role: 'HEARTBEAT',
      entry: { path: 'HEARTBEAT.md', kinds: ['main'], cache: 'dynamic' },
      isLight: true,
      whyNotThisSession: ({ rule }, _, { settings }) =>
        rule.cache === 'stable' && !settings.heartbeat.enabled ? NO_GUIDANCE : undefined,
      whyNotThisTurn: ({ trigger }, { settings }) =>
        settings.heartbeat.enabled || trigger === 'heartbeat' ? undefined : NO_GUIDANCE,
    },
  ],
  // Another agent's workspace may lie inside this one, with a memory of its own.
  privatePaths: /^memory\/|(^|\/)memory(\.md|\/[^/]+)$/i,
  notesFolder: 'memory',
  setupRecords: {
    files: ['openclaw-workspace-state.json', '.openclaw/workspace-state.json'],
    keys: ['setupCompletedAt', 'onboardingCompletedAt'],
  },
  refresh: { role: 'AGENTS', usual: ['session startup', 'red lines'], older: ['every session', 'safety'] },
};

/** What OpenClaw's `bootstrap-extra-files` hook adds: files in other folders that are named, and treated, like built-in ones. */
export function extraFiles({ hooks }: FullConfig, { builtIn }: FilePolicy): FileEntry[] {
  const hook = hooks?.internal?.entries?.['bootstrap-extra-files'];
  if (!hook || hook.enabled === false || hooks?.internal?.enabled === false) return [];
  const patterns = [hook.paths, hook.patterns, hook.files].filter(Array.isArray).find(({ length }) => length > 0) ?? [];
  return patterns.flatMap((written: string) => {
    const pattern = normalizePath(written.trim()).replace(/(^|\/)\*\*$/, '$&/*');
    const folder = pattern.slice(0, pattern.lastIndexOf('/') + 1);
    if (folder === '' || startsOutside(folder)) return [];
    const isWanted = globMatcher(pattern.slice(folder.length));
    // `**/` also matches the workspace's own file, whose entry must stay as it is.
    const below = folder.replace(/^\*\*\/$/, '*/**/');
    return builtIn.flatMap(({ entry }) =>
      isWanted(entry.path) ? { ...entry, path: below + entry.path, optional: true } : [],
    );
  });
}
