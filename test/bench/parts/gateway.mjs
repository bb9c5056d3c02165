// What real gateways send with the plugin and without, what that would cost by simulation, and the plugin's own time.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { bill, RULES } from '../../conversations/bill.mjs';
import { blocksOf, pack, play, textOf } from '../../gateway/play.mjs';
import { figure, formatTable } from '../tables.mjs';
import { warmRows } from './library.mjs';

const SKILLS = 10;
const SCENARIOS = {
  'A day of 30 turns': ['day'],
  'A direct chat, a memory write and a compaction': ['direct', 'memory', 'compact'],
  'A group': ['group'],
  'A sub-agent': ['spawn'],
  'A heartbeat': ['heartbeat'],
  'A cron run': ['cron'],
  'A guest': ['guest'],
};
/** The short scenarios share one gateway, and each is billed for what it adds. */
const PLAYS = [Object.keys(SCENARIOS).slice(0, 1), Object.keys(SCENARIOS).slice(1)];

/** The typical workspace of an agent that has been set up. */
function makeWorkspace({ dir }, scratch) {
  const workspace = path.join(scratch, 'gateway-workspace');
  const unwanted = ['BOOTSTRAP.md', ...fs.readdirSync(path.join(dir, 'skills')).sort().slice(SKILLS)];
  fs.cpSync(dir, workspace, { recursive: true, filter: (file) => !unwanted.includes(path.basename(file)) });
  fs.writeFileSync(path.join(workspace, 'HEARTBEAT.md'), '- Check whether any invoice is overdue.\n');
  fs.appendFileSync(path.join(workspace, 'MEMORY.md'), '\n');
  return workspace;
}

/** OpenClaw sends no marks on Chat, where a cache finds the longest start that it knows, and writes for nothing. */
function costOf(requests, api) {
  const bodies = requests.map(({ body }) => blocksOf(body));
  if (api === 'anthropic') return bill(bodies, RULES.anthropic);
  const byLines = bodies.map((blocks) =>
    blocks.flatMap(({ role, text }) => text.split(/(?<=\n)/).map((line) => ({ role, text: line }))),
  );
  return bill(byLines, RULES.automatic);
}

function assertNothingStale(requests) {
  for (const { step, body } of requests) {
    const turn = Number(/^day (\d+)$/.exec(step)?.[1]);
    if (turn % 5 === 0) assert(textOf(body).includes(`DAY_FACT_${turn}.`), `A memory write did not reach ${step}.`);
  }
}

export async function gateway({ node, releases, scratch, workspaces }) {
  const workspace = makeWorkspace(workspaces[0], scratch);
  const tarball = pack(scratch);
  const rows = new Map(Object.keys(SCENARIOS).map((title) => [title, [title]]));
  const head = ["The plugin's simulated bill against plain OpenClaw's"];
  for (const { version, dir: openclaw } of releases) {
    for (const api of ['anthropic', 'openai']) {
      head.push(`${version}, ${api}`);
      for (const titles of PLAYS) {
        const steps = titles.flatMap((title) => SCENARIOS[title]);
        const playWith = (plugin) =>
          play({
            node,
            openclaw,
            api,
            workspace,
            steps,
            tarball: plugin,
            dir: fs.mkdtempSync(path.join(scratch, 'home-')),
          });
        const runs = await Promise.all([playWith(tarball), playWith(undefined)]);
        assertNothingStale(runs[0].requests);
        for (const [index, title] of titles.entries()) {
          const upTo = ({ requests }, count) => {
            const names = titles.slice(0, count).flatMap((one) => SCENARIOS[one]);
            return costOf(
              requests.filter(({ step }) => names.some((name) => step.includes(name))),
              api,
            );
          };
          const [ours, plain] = runs.map((run) => upTo(run, index + 1) - upTo(run, index));
          rows.get(title).push(`${(ours / plain).toFixed(2)} of ${figure(plain)}`);
        }
      }
    }
  }
  return { text: formatTable(head, [...rows.values()]) };
}

export async function plugin(bench) {
  const lengths = [20, 1000];
  const setups = bench.workspaces.map(({ dir }, at) => ({
    state: fs.mkdtempSync(path.join(bench.scratch, 'state-')),
    workspace: dir,
    messages: lengths[at],
  }));
  const labels = bench.workspaces.map(({ name }, at) => `${name}, ${lengths[at]} messages`);
  return { text: formatTable(["The plugin's time", ...labels], await warmRows(bench, 'plugin', setups)) };
}
