// Every export of the library, warm.
import { interleave } from '../medians.mjs';
import { startWorker } from '../processes.mjs';
import { makeEveryProject } from '../setup/projects.mjs';
import { duration, formatTable } from '../tables.mjs';

const WARM_UP_MS = 400;
const ROUND_MS = 50;

/** A row for each task of `side`, with a column for each of `setups`. */
export async function warmRows(bench, side, setups) {
  const workers = await Promise.all(setups.map((setup) => startWorker(bench, side, setup)));
  const rows = [];
  for (const task of workers[0].tasks) {
    const measure = async (worker, { isWarmUp }) => (await worker.repeat(task, isWarmUp ? WARM_UP_MS : ROUND_MS)).mean;
    rows.push([task, ...(await interleave(bench.rounds ?? 3, workers, measure)).map(duration)]);
  }
  await Promise.all(workers.map((worker) => worker.stop()));
  return rows;
}

export async function libraryTable(bench) {
  const projects = makeEveryProject(bench);
  const rows = await warmRows(bench, 'exports', projects);
  return formatTable(['Library, warm', ...projects.map(({ label }) => label)], rows);
}
