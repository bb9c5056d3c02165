import path from 'node:path';
import { startWorker } from './processes.mjs';
import { makeProject } from './setup/projects.mjs';

/** Calls `use` with a warm worker for promptc and then one for each release, all on `workspace`. */
export async function withSides(bench, { dir, skillCount }, use) {
  const start = async (name, side, options) => ({ name, ...(await startWorker(bench, side, options)) });
  const sides = await Promise.all([
    start('promptc', 'promptc', { config: path.join(makeProject(bench.scratch, dir), 'promptc.yaml') }),
    ...bench.releases.map(({ version, functions }) =>
      start(`OpenClaw ${version}`, 'openclaw', { functions, workspace: dir, skillCount }),
    ),
  ]);
  try {
    return await use(sides);
  } finally {
    await Promise.all(sides.map((side) => side.stop()));
  }
}
