import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { CLI, cleanEnv, folder, write } from '../support/project.js';

const PATIENCE = { timeout: 30_000, interval: 10 };

/** `expect`, for what will be so in a moment. */
export const soon = (read) => expect.poll(read, PATIENCE);

/** A project with its workspace in a folder of its own. */
export const project = (files = {}) =>
  folder({
    'promptc.yaml': 'agents:\n  defaults:\n    workspace: workspace\n',
    'workspace/AGENTS.md': 'First rule.',
    ...files,
  });

/** Starts `promptc watch` in `dir`, and ends it with the test. */
export async function watching(dir, args = ['--out', 'prompt.txt'], home = dir) {
  const child = spawn(process.execPath, [CLI, 'watch', ...args], { cwd: dir, env: cleanEnv(home) });
  const closed = once(child, 'close');
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      printed[name] += text;
    });
  }
  onTestFinished(async () => {
    child.kill();
    await closed;
  });
  await soon(() => printed.stderr).toContain('Ctrl-C');

  const out = path.resolve(dir, args[args.indexOf('--out') + 1] ?? '');
  return {
    dir,
    child,
    closed,
    url: /http:\S+/.exec(printed.stderr)?.[0],
    stdout: () => printed.stdout,
    stderr: () => printed.stderr,
    out: () => (fs.existsSync(out) ? fs.readFileSync(out, 'utf8') : ''),
    save: (files) => write(dir, files),
    remove: (name) => fs.rmSync(path.join(dir, name), { recursive: true }),
    rename: (from, to) => fs.renameSync(path.join(dir, from), path.join(dir, to)),
  };
}
