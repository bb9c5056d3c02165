// Finds or installs a Node that OpenClaw runs on. Alone, it prints that Node's path.
import { spawnSync } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const PEERS = path.resolve(process.env.PEERS || path.join(os.homedir(), '.cache/promptc-peers'));

export function versionOf(node) {
  return spawnSync(node, ['--version'], { encoding: 'utf8' }).stdout?.trim();
}

/** The range in the `engines` of OpenClaw 2026.9.6, which is the narrower of the two. */
function suitsOpenClaw(node) {
  const [major, minor] = (versionOf(node) ?? '').slice(1).split('.').map(Number);
  return (major === 24 && minor >= 16) || (major === 26 && minor >= 1) || major > 26;
}

export function findNode() {
  const prefix = path.join(PEERS, 'node24');
  const installed = path.join(prefix, process.platform === 'win32' ? 'node.exe' : 'bin/node');
  const found = [process.execPath, installed].find(suitsOpenClaw);
  if (found) return found;

  console.error(`Installing Node 24 in ${prefix}`);
  const args = ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', 'nodejs>=24.16,<25'];
  spawnSync('micromamba', args, { stdio: ['ignore', process.stderr, process.stderr] });
  if (suitsOpenClaw(installed)) return installed;
  console.error(
    'Node 24 (24.16 or later) is needed. Run this with it, or put micromamba on PATH to have it installed.',
  );
  process.exit(1);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(findNode());
