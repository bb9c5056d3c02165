// Keeps one side warm in a process of its own, and times its tasks on request.
// A task takes a turn and returns a call. Only the call is timed.
import { turnNumber } from '../scenario.mjs';

const [side, options] = process.argv.slice(2);
const { open } = await import(`./${side}.mjs`);
const tasks = await open(JSON.parse(options));
let turns = 0;

/** Repeats a task for `ms`. Gives the mean time of a call in ms, and the last turn with its text. */
async function repeat({ task, ms }) {
  const end = performance.now() + ms;
  let [total, calls] = [0, 0];
  for (;;) {
    const turn = turnNumber(turns++);
    const call = await tasks[task](turn);
    const start = performance.now();
    let result = call();
    if (result instanceof Promise) result = await result;
    const text = typeof result === 'string' ? result : '';
    // V8 joins the pieces of a string only when it is read, which any real use does.
    const middle = text.charCodeAt(text.length >> 1);
    const now = performance.now();
    total += now - start;
    calls++;
    if (now >= end) return { mean: total / calls, turn, text, middle };
  }
}

process.on('message', async (request) => process.send(await repeat(request)));
process.on('disconnect', () => process.exit());
process.send(Object.keys(tasks));
