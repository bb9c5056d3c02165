// Times `promptc watch` from a save to the new prompt in --out.
// Alone: node test/bench/watch.mjs [WORKSPACE] [SAVES]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const START_MS = 1500;
const PAUSE_MS = 100;
const GIVE_UP_MS = 30_000;

/** Saves AGENTS.md in a copy of `workspace`, `saves` times. Returns `{ median, p95 }` in ms. */
export async function measureWatch({ node = process.execPath, cli, workspace, saves = 100 }) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), 'promptc-watch-'));
  const agents = path.join(home, 'workspace', 'AGENTS.md');
  const out = path.join(home, 'prompt.txt');
  fs.cpSync(workspace, path.dirname(agents), { recursive: true });
  const original = fs.existsSync(agents) ? fs.readFileSync(agents, 'utf8') : '';

  const args = [path.resolve(cli), 'watch', '--workspace', 'workspace', '--out', out];
  const child = spawn(node, args, { cwd: home, env: { PATH: process.env.PATH, HOME: home }, stdio: 'ignore' });
  const exited = once(child, 'exit');
  const timeSave = async (mark) => {
    const start = performance.now();
    fs.writeFileSync(agents, `${mark}\n${original}`);
    while (!(fs.existsSync(out) && fs.readFileSync(out).includes(mark))) {
      if (child.exitCode !== null || performance.now() - start > GIVE_UP_MS) throw new Error('watch wrote no prompt.');
      await sleep(1);
    }
    return performance.now() - start;
  };

  try {
    await timeSave('Start.');
    await sleep(START_MS);
    const times = [];
    for (let save = 0; save < saves; save++) {
      times.push(await timeSave(`Save ${save}.`));
      await sleep(PAUSE_MS);
    }
    times.sort((a, b) => a - b);
    const percentile = (share) => times[Math.ceil(share * times.length) - 1];
    return { median: percentile(0.5), p95: percentile(0.95) };
  } finally {
    child.kill();
    await exited;
    fs.rmSync(home, { recursive: true, force: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const fromRoot = (file) => fileURLToPath(new URL(`../../${file}`, import.meta.url));
  const [workspace = fromRoot('examples/kitchen/workspace'), saves = 100] = process.argv.slice(2);
  const { median, p95 } = await measureWatch({ cli: fromRoot('dist/cli.cjs'), workspace, saves: Number(saves) });
  console.log(`From save to new output: median ${median.toFixed(1)} ms, 95th percentile ${p95.toFixed(1)} ms`);
}
