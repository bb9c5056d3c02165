import { CLI } from '../setup/projects.mjs';
import { duration, formatTable } from '../tables.mjs';
import { measureWatch } from '../watch.mjs';

export async function watch({ node, workspaces, rounds = 40 }) {
  const rows = [];
  for (const { name, dir } of workspaces) {
    const { median, p95 } = await measureWatch({ node, cli: CLI, workspace: dir, saves: rounds });
    rows.push([name, duration(median), duration(p95)]);
  }
  return { text: formatTable(['watch, from save to output', 'Median', '95th percentile'], rows) };
}
