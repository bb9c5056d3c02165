import { spawnSync } from 'node:child_process';

const MOST_OUTPUT_BYTES = 2 ** 29;

/** How git ended. Without a status, it could not be run. */
interface GitResult {
  readonly status: number | null;
  readonly output: Buffer;
  readonly complaint: string;
}

export function runGit(folder: string, args: readonly string[]): GitResult {
  // A git hook sets the first three for its own folder, and they would mislead git in any other.
  const env = { ...process.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined, LC_ALL: 'C' };
  const { status, stdout, stderr, error } = spawnSync('git', args, { cwd: folder, env, maxBuffer: MOST_OUTPUT_BYTES });
  return { status, output: stdout, complaint: error?.message ?? String(stderr).trim() };
}
