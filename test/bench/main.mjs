// Times promptc beside OpenClaw, and prints Markdown.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { bill, conversation } from './parts/bill.mjs';
import { cold, memory, start } from './parts/cold.mjs';
import { commands } from './parts/commands.mjs';
import { editor } from './parts/editor.mjs';
import { gateway, plugin } from './parts/gateway.mjs';
import { llama } from './parts/llama.mjs';
import { built, repository, review } from './parts/projects.mjs';
import { tokens } from './parts/tokens.mjs';
import { render, warm } from './parts/warm.mjs';
import { watch } from './parts/watching.mjs';
import { findNode, versionOf } from './setup/node.mjs';
import { findReleases } from './setup/releases.mjs';
import { makeWorkspaces } from './setup/workspaces.mjs';
import { comparisonHead, formatTable } from './tables.mjs';

/** Each gives `rows` of the comparison, or a `text` of its own. */
const PARTS = {
  bill,
  gateway,
  llama,
  conversation,
  plugin,
  cold,
  render,
  warm,
  memory,
  start,
  tokens,
  watch,
  editor,
  commands,
  built,
  review,
  repository,
};

const USAGE = `Usage: npm run bench -- [PART...] [--rounds N]
Parts: ${Object.keys(PARTS).join(', ')}. Default: all.`;

function readArguments() {
  const options = { rounds: { type: 'string' } };
  const { values, positionals } = parseArgs({ options, strict: false });
  const isValid =
    Object.keys(values).every((flag) => Object.hasOwn(options, flag)) &&
    positionals.every((name) => Object.hasOwn(PARTS, name)) &&
    /^[1-9]\d*$/.test(values.rounds ?? '1');
  if (!isValid) {
    console.error(USAGE);
    process.exit(2);
  }
  return {
    names: positionals.length > 0 ? positionals : Object.keys(PARTS),
    rounds: values.rounds && Number(values.rounds),
  };
}

function setUp() {
  const node = findNode();
  const releases = findReleases(node);
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'bench-')));
  process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));
  process.on('SIGINT', () => process.exit(130));
  const home = path.join(scratch, 'home');
  fs.mkdirSync(home);
  // OpenClaw keeps state in the home folder, and variables such as NODE_EXTRA_CA_CERTS slow every start.
  // The command keeps its compiled code in the temporary folder, which the first run of each row fills.
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, TMPDIR: scratch, TEMP: scratch };
  return { node, releases, scratch, env, workspaces: makeWorkspaces(releases[0].dir, scratch) };
}

const { names, ...options } = readArguments();
const bench = { ...options, ...setUp() };
const results = [];
for (const name of names) {
  console.error(`Measuring: ${name}`);
  results.push(await PARTS[name](bench));
}

const rows = results.flatMap((result) => result.rows ?? []);
const machine = `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, ${process.platform} ${process.arch}`;
const blocks = [
  `Node ${versionOf(bench.node)} on ${machine}.`,
  rows.length > 0 && formatTable(comparisonHead(bench.releases), rows),
  ...results.map(({ text }) => text),
];
console.log(blocks.filter(Boolean).join('\n\n'));
