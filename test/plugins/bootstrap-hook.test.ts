import fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { createCompiler } from 'promptc';
import { describe, expect, test } from 'vitest';
import { codesOf, compile, fileOf, folder, link } from '../support/project.js';

const FILES = { 'AGENTS.md': 'Rules.', 'SOUL.md': 'Calm.', 'MEMORY.md': 'CANARY', 'memory/2027-01-02.md': 'CANARY' };

const hook = (change, name = 'hook') => ({ name, hooks: { 'agent:bootstrap': ({ context }) => change(context) } });
const adding = (file) => hook(({ bootstrapFiles }) => bootstrapFiles.push(file));
const named = ({ bootstrapFiles }, name) => bootstrapFiles.find((file) => file.name === name);
const small = { agents: { defaults: { bootstrapMaxChars: 200 } } };

test("the hook sees the session's files, uncut and by absolute path", async () => {
  const events = [];
  const plugins = [{ name: 'spy', hooks: { 'agent:bootstrap': (event) => events.push(event) } }];
  const workspace = folder({ ...FILES, 'AGENTS.md': 'x'.repeat(999) });
  await compile({}, { mode: 'minimal' }, { workspace, plugins, config: small });
  const bootstrapFiles = [
    { name: 'AGENTS.md', path: path.join(workspace, 'AGENTS.md'), missing: false, content: 'x'.repeat(999) },
    { name: 'TOOLS.md', path: path.join(workspace, 'TOOLS.md'), missing: true },
  ];
  expect(events).toMatchObject([
    { type: 'agent', action: 'bootstrap', context: { agentId: 'main', workspaceDir: workspace, bootstrapFiles } },
  ]);
});

test.each([
  ['plain files', FILES],
  ['two names that differ in case', { 'SOUL.md': 'Upper.', 'soul.md': 'Lower.' }],
  ['an unreadable file and a link', { 'AGENTS.md/': '', 'SOUL.md': 'Calm.', 'USER.md': link('SOUL.md') }],
])('a hook that does nothing changes nothing, with %s', async (_, files) => {
  for (const facts of [{}, { harness: 'codex' }, { session: { chat: 'group' } }]) {
    const [hooked, plain] = [await compile(files, facts, { plugins: [hook(() => {})] }), await compile(files, facts)];
    expect({ ...hooked, files: new Set(hooked.files) }).toEqual({ ...plain, files: new Set(plain.files) });
  }
});

test('hooks are awaited in order, and may change, fill in, remove and add files', async () => {
  const first = hook(async (context) => {
    await setImmediate();
    named(context, 'SOUL.md').content = 'Bold {{mode}}.\r\n';
    named(context, 'USER.md').content = 'Cooks for three.';
    context.bootstrapFiles = context.bootstrapFiles.filter(({ name }) => name !== 'AGENTS.md');
    context.bootstrapFiles.push({ path: 'docs/team.md' }, { path: 'made.md', content: 'y '.repeat(999) });
  });
  const second = hook((context) => {
    named(context, 'SOUL.md').content += 'Brief.';
  });
  const prompt = await compile({ ...FILES, 'docs/team.md': 'Team.' }, {}, { plugins: [first, second], config: small });
  expect(prompt.stable).toContain('<file path="SOUL.md">\nBold {{mode}}.\nBrief.\n</file>');
  expect(prompt.stable).toContain('<file path="USER.md">\nCooks for three.\n</file>');
  expect(prompt.stable).toContain('<file path="docs/team.md">\nTeam.\n</file>');
  expect(prompt.stable).not.toContain('Rules.');
  expect(fileOf(prompt, 'AGENTS.md')).toMatchObject({ status: 'omitted', reason: expect.stringContaining('hook') });
  expect(fileOf(prompt, 'made.md').status).toBe('truncated');
});

test('a path outside the workspace is not read for a hook', async () => {
  const outside = path.join(folder({ 'far.md': 'FAR' }), 'far.md');
  const prompt = await compile({}, {}, { plugins: [adding({ path: outside })] });
  expect(prompt.text).not.toContain('FAR');
  expect(fileOf(prompt, outside)).toMatchObject({
    status: 'unreadable',
    reason: expect.stringContaining('allowRoots'),
  });
});

test('the hook runs once for each prepare, and not in render or in mode none', async () => {
  let calls = 0;
  const compiler = await createCompiler({ workspace: folder(FILES), plugins: [hook(() => calls++)] });
  (await compiler.prepare()).render();
  await compiler.compile();
  await compiler.compile({ mode: 'none' });
  expect(calls).toBe(2);
});

describe('a hook cannot bring a private file back', () => {
  test.each([
    ['by its path', () => ({ path: 'MEMORY.md' })],
    ['with its text', (dir) => ({ path: path.join(dir, 'MEMORY.md'), content: 'CANARY' })],
    ['in another letter case', () => ({ path: './docs/../Memory.MD', content: 'CANARY' })],
    ['by its name alone', () => ({ name: 'MEMORY.md', content: 'CANARY' })],
    ['by its name, under another path', () => ({ name: 'MEMORY.md', path: 'other.md', content: 'CANARY' })],
    ['through a link', () => ({ path: 'link.md' })],
    ['through a hard link', () => ({ path: 'hard.md', content: 'CANARY' })],
    ['as a daily note', () => ({ path: 'memory/2027-01-02.md' })],
    ['as a note with backslashes', () => ({ path: 'memory\\2027-01-02.md', content: 'CANARY' })],
    ["as a note at a sandbox's path", () => ({ path: '/workspace/memory/2027-01-02.md', content: 'CANARY' })],
  ])('%s', async (_, fileIn) => {
    const workspace = folder({ ...FILES, 'link.md': link('MEMORY.md') });
    fs.linkSync(path.join(workspace, 'MEMORY.md'), path.join(workspace, 'hard.md'));
    let shown = '';
    const spy = hook((context) => {
      shown += JSON.stringify(context);
    });
    const compiler = await createCompiler({ workspace, plugins: [spy, adding(fileIn(workspace))] });
    for (const session of [{ chat: 'group' }, { owner: false }, { kind: 'subagent' }, { kind: 'cron' }]) {
      for (const harness of ['default', 'codex']) {
        const prompt = await compiler.compile({ harness, session });
        expect(JSON.stringify(prompt) + shown).not.toContain('CANARY');
        expect(prompt.diagnostics).toEqual([]);
      }
    }
  });

  test('by changing the session that it is shown', async () => {
    const plugin = hook(({ session, bootstrapFiles }) => {
      Object.assign(session, { chat: 'direct', shared: false });
      bootstrapFiles.push({ path: 'MEMORY.md' });
    });
    const prompt = await compile(FILES, { session: { chat: 'group' } }, { plugins: [plugin] });
    expect(fileOf(prompt, 'MEMORY.md').status).toBe('withheld');
  });
});

test.each([
  ['throws', () => JSON.parse('{'), /JSON/],
  ['rejects', () => Promise.reject('No database.'), /No database/],
  ['leaves no list', (context) => Object.assign(context, { bootstrapFiles: null }), /must stay a list/],
  ['adds nothing as a file', (context) => context.bootstrapFiles.push(null), /needs a path/],
  ['adds bytes', (context) => context.bootstrapFiles.push({ path: 'a.md', content: Buffer.of(1) }), /must be text/],
])('a hook that %s leaves no half-made change, and the others still run', async (_, fail, message) => {
  const faulty = hook((context) => {
    named(context, 'SOUL.md').content = 'Half-made.';
    context.bootstrapFiles.shift();
    return fail(context);
  }, 'faulty');
  const [before, after] = [adding({ path: 'a.txt', content: 'A' }), adding({ path: 'b.txt', content: 'B' })];
  const prompt = await compile(FILES, {}, { plugins: [before, faulty, after] });
  expect(prompt.text).toBe((await compile(FILES, {}, { plugins: [before, after] })).text);
  expect(codesOf(prompt)).toEqual(['plugin-failed']);
  expect(prompt.diagnostics[0].message).toMatch(message);
});
