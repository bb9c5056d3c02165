// An OpenClaw home whose gateway is a stand-in, for the length of one test.
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { folder, write } from '../support/project.js';
import { callPlugin, OWNERS } from './seams.mjs';

export { OWNERS };

export async function standIn({ files = {}, project = {}, config = OWNERS, ...options } = {}) {
  const home = folder({ '.openclaw/openclaw.json': JSON.stringify(config) });
  const state = path.join(home, '.openclaw');
  const workspace = write(path.join(state, 'workspace'), {
    'AGENTS.md': 'A rule.',
    'MEMORY.md': 'SECRET fact.',
    ...files,
  });
  write(path.join(state, 'promptc'), project);
  vi.stubEnv('OPENCLAW_STATE_DIR', state);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    for (const key of Object.getOwnPropertySymbols(globalThis))
      if (key.description?.startsWith('promptc.')) delete globalThis[key];
  });
  return { home, state, workspace, ...(await callPlugin({ state, workspace, config, ...options })) };
}
