import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { manualPages } from '../scripts/reference.mjs';
import { SIGNATURES } from '../src/core/template/helpers.js';
import { brokenLinks, followExamples, pagesOf } from './support/manual.js';
import { CLI, folder, link, promptc, ROOT } from './support/project.js';

const read = (file) => fs.readFileSync(path.join(ROOT, file), 'utf8');
const PAGES = pagesOf(ROOT);
// The tutorial has a test of its own.
const WITH_EXAMPLES = PAGES.filter((page) => read(page).includes('```console') && page !== 'docs/tutorial.md');

test('the reference tables are those of the schemas and front matter (npm run docs)', async () => {
  for (const { text, current } of await manualPages()) expect(text).toBe(current);
});

test.each(WITH_EXAMPLES)('the examples of %s run as shown', async (page) => {
  await followExamples(read(page), folder({ 'node_modules/promptc': link(ROOT) }), CLI);
});

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  expect(brokenLinks(ROOT, page)).toEqual([]);
});

/** The `promptc` commands that follow `lead` in the README, up to the end of their block, as a console block. */
function readmeCommands(lead, ...output) {
  const block = read('README.md').split(lead)[1].split('\n```\n')[0];
  const commands = block.match(/^(npx )?promptc [^#\n]*/gm);
  expect(commands).toHaveLength(output.length);
  return ['```console', ...commands.flatMap((command, index) => [`$ ${command.trim()}`, output[index]]), '```\n'].join(
    '\n',
  );
}

test("the README's two commands work on the example", async () => {
  const dir = folder();
  fs.cpSync(path.join(ROOT, 'examples/kitchen'), dir, { recursive: true });
  await followExamples(readmeCommands('cd examples/kitchen', '## House Rules', 'Watching.'), dir, CLI);
});

test("the README leads to the first request of an agent of one's own", async () => {
  const commands = readmeCommands('**You write an agent', 'promptc.yaml', '## Task');
  const [program] = read('README.md').match(/^```js agent\.mjs[\s\S]*?^```\n/m);
  const run = '```console\n$ node agent.mjs\n## Task\ncache_control\n```\n';
  await followExamples(commands + program + run, folder({ 'node_modules/promptc': link(ROOT) }), CLI);
});

test("the README leads to a coding agent's prompt for a repository", async () => {
  const commands = readmeCommands('**You write a coding agent', 'promptc.yaml', 'Run the tests.\npropose a plan');
  await followExamples(commands, folder({ 'CLAUDE.md': 'Run the tests.' }), CLI);
});

test('every helper is in the manual', () => {
  const table = read('docs/sections.md').split('## Helpers')[1].split('\n## ')[0];
  expect(Object.keys(SIGNATURES).filter((name) => !new RegExp(`\`#?${name}[\` ]`).test(table))).toEqual([]);
});

test('every command and flag is in the manual', () => {
  const page = read('docs/commands.md');
  const commands = [...promptc(ROOT, ['--help']).stdout.matchAll(/^ {2}([a-z][a-z -]*[a-z])\b/gm)].map(([, name]) =>
    name.replace(/ {2}.*/, ''),
  );
  const flags = commands.flatMap((command) =>
    promptc(ROOT, [...command.split(' '), '--help']).stdout.match(/--[a-z-]+/g),
  );
  expect(commands.length).toBeGreaterThan(8);
  expect([...commands, ...new Set(flags)].filter((word) => !page.includes(`\`${word}`))).toEqual([]);
});

test('every diagnostic code is in the manual', () => {
  const page = read('docs/commands.md');
  const sources = fs
    .readdirSync(path.join(ROOT, 'src'), { recursive: true })
    .filter((file) => file.endsWith('.ts') && !file.startsWith('generated'));
  const named =
    /\b(?:error|warning|fail|warn|refuse)\(\s*'([a-z]+(?:-[a-z]+)+)'|(?:code: |node(?:\.path)?,\s+|target,\s+)'([a-z]+(?:-[a-z]+)+)'/g;
  const codes = new Set(
    sources.flatMap((file) => [...read(`src/${file}`).matchAll(named)].map(([, one, other]) => one ?? other)),
  );
  expect(codes.size).toBeGreaterThan(50);
  expect([...codes].filter((code) => !page.includes(`\`${code}\``))).toEqual([]);
});
