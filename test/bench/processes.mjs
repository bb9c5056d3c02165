// Starts the processes that are measured.
import { fork, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

export const sideFile = (name) => fileURLToPath(new URL(`sides/${name}`, import.meta.url));

/** Runs Node to its end. Gives the time in ms, what it printed, and what it wrote to descriptor 3. */
export function runNode({ node, env, cwd }, args) {
  const options = { cwd, env, stdio: ['ignore', 'pipe', 'pipe', 'pipe'], maxBuffer: 2 ** 28 };
  const start = performance.now();
  const { status, error, output } = spawnSync(node, args, options);
  const ms = performance.now() - start;
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed:\n${error ?? output[2]}`);
  return { ms, stdout: String(output[1]), report: String(output[3]) };
}

/** Starts sides/worker.mjs on a side. It lives until `stop`, or until this process ends. */
export async function startWorker({ node, env, scratch }, side, options) {
  const settings = { execPath: node, execArgv: [], env, cwd: scratch, stdio: ['ignore', 'ignore', 'inherit', 'ipc'] };
  const child = fork(sideFile('worker.mjs'), [side, JSON.stringify(options)], settings);
  const ended = once(child, 'exit');
  const answer = async () => {
    const [message] = await Promise.race([once(child, 'message'), ended.then(() => [])]);
    if (!message) throw new Error(`The ${side} side failed.`);
    return message;
  };
  return {
    tasks: await answer(),
    repeat(task, ms) {
      child.send({ task, ms });
      return answer();
    },
    stop() {
      child.disconnect();
      return ended;
    },
  };
}
