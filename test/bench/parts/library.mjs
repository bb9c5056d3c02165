// Every export of the library, warm.
import { interleave } from '../medians.mjs';
import { startWorker } from '../processes.mjs';
import { makeEveryProject } from '../setup/projects.mjs';
import { duration, formatTable } from '../tables.mjs';

const WARM_UP_MS = 60;
const ROUND_MS = 20;

export async function libraryTable(bench) {
  const projects = makeEveryProject(bench);
  const workers = await Promise.all(projects.map((project) => startWorker(bench, 'exports', project)));
  const rows = [];
  for (const task of workers[0].tasks) {
    const measure = async (worker, { isWarmUp }) => (await worker.repeat(task, isWarmUp ? WARM_UP_MS : ROUND_MS)).mean;
    rows.push([task, ...(await interleave(bench.rounds ?? 3, workers, measure)).map(duration)]);
  }
  await Promise.all(workers.map((worker) => worker.stop()));
  return formatTable(['Library, warm', ...projects.map(({ label }) => label)], rows);
}
