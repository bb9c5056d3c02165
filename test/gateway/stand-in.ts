// An OpenClaw home whose gateway is a stand-in, for the length of one test.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, onTestFinished, vi } from 'vitest';
import { folder, write } from '../support/project.js';
import { callPlugin, installPlugin, OWNERS } from './seams.mjs';

export { OWNERS };

// Copying and loading the plugin takes longer than most tests, so they share it.
const copies = fs.mkdtempSync(path.join(os.tmpdir(), 'promptc-'));
afterAll(() => fs.rmSync(copies, { recursive: true, force: true }));

function sharedCopy(hasSpans) {
  const dir = path.join(copies, hasSpans ? 'with-spans' : 'without-spans');
  return fs.existsSync(dir) ? dir : installPlugin(dir, hasSpans);
}

export async function standIn({ files = {}, project = {}, config = OWNERS, hasSpans = true, ...options } = {}) {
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
  const installed = sharedCopy(hasSpans);
  return { home, state, workspace, ...(await callPlugin({ state, workspace, config, installed, ...options })) };
}
