import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The running Node, and any others that $PROMPTC_TEST_NODES lists, as PATH would. */
export const NODES = [process.execPath, ...(process.env.PROMPTC_TEST_NODES?.split(path.delimiter) ?? [])].filter(
  Boolean,
);

/** Runs a program, and throws with its output unless it succeeds. */
export function run(cwd, program, ...args) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${[program, ...args].join(' ')} failed:\n${error ?? stdout + stderr}`);
  return { stdout, stderr };
}

/** Runs the npm that started the tests. By its script, since on Windows `npm` needs a shell. */
export const npm = (cwd, ...args) => run(cwd, process.execPath, process.env.npm_execpath, ...args);

/** The files below `dir`, with forward slashes. */
export function filesUnder(dir) {
  const names = fs.readdirSync(dir, { recursive: true, encoding: 'utf8' });
  return names
    .filter((name) => fs.statSync(path.join(dir, name)).isFile())
    .map((name) => name.replaceAll(path.sep, '/'));
}
