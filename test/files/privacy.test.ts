import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { compile, fileOf, folder, link } from '../support/project.js';

const SECRET = '# Canary heading\n\nCanary text.\n';
const OUTSIDERS = [
  { chat: 'group' },
  { chat: 'channel' },
  { chat: 'direct', owner: false },
  { kind: 'subagent' },
  { kind: 'cron' },
];
const EVERYONE = ['main', 'cron', 'subagent'];
const turn = { trigger: 'new', now: '2027-01-02T09:00:00Z' };

describe('the owner gets it, and no one else gets a trace of it', () => {
  test.each([
    ['MEMORY.md', { files: { 'MEMORY.md': SECRET } }],
    ['a daily note', { files: { 'memory/2027-01-02.md': SECRET } }],
    [
      'MEMORY.md opened to all kinds',
      { files: { 'MEMORY.md': SECRET }, entries: [{ path: 'MEMORY.md', kinds: EVERYONE }] },
    ],
    ['a link to MEMORY.md', { files: { 'MEMORY.md': SECRET, 'AGENTS.md': link('MEMORY.md') } }],
    ['the target of MEMORY.md', { files: { 'TOOLS.md': SECRET, 'MEMORY.md': link('TOOLS.md') } }],
    ['a hard link to MEMORY.md', { files: { 'MEMORY.md': SECRET }, hardLink: ['MEMORY.md', 'TOOLS.md'] }],
    ['a hard link to a note', { files: { 'memory/a/b.md': SECRET }, hardLink: ['memory/a/b.md', 'TOOLS.md'] }],
    ['a link to a note', { files: { 'memory/b.md': SECRET, 'TOOLS.md': link('memory/b.md') } }],
    ['a link to a nested MEMORY.md', { files: { 'team/MEMORY.md': SECRET, 'TOOLS.md': link('team/MEMORY.md') } }],
    ['a dynamic link to MEMORY.md', { files: { 'MEMORY.md': SECRET, 'HEARTBEAT.md': link('MEMORY.md') } }],
    [
      'a link to a disabled MEMORY.md',
      {
        files: { 'MEMORY.md': SECRET, 'TOOLS.md': link('MEMORY.md') },
        entries: [{ path: 'MEMORY.md', enabled: false }],
      },
    ],
    [
      'a link to a hidden file of a private glob',
      {
        files: { 'vault/.a.md': SECRET, 'TOOLS.md': link('vault/.a.md') },
        entries: [{ path: 'vault/*', private: true }],
      },
    ],
    [
      'a note that a public glob catches',
      { files: { 'Memory/b.md': SECRET }, entries: [{ path: '**/*.md', private: false, kinds: EVERYONE }] },
    ],
    [
      'a note in a linked folder',
      { files: { 'memory/b.md': SECRET, docs: link('memory') }, entries: [{ path: 'docs/*.md', kinds: EVERYONE }] },
    ],
    ['a skill that is MEMORY.md', { files: { 'MEMORY.md': SECRET, 'skills/a/SKILL.md': link('../../MEMORY.md') } }],
    [
      'a skill that is a hard link to MEMORY.md',
      {
        files: { 'MEMORY.md': `name: Canary\n${SECRET}`, 'skills/a/': '' },
        hardLink: ['MEMORY.md', 'skills/a/SKILL.md'],
      },
    ],
    ["the caller's MEMORY.md", { given: { './memory.MD': SECRET } }],
    ["the caller's note", { given: { 'memory\\topics.md': SECRET } }],
  ])('%s', async (_, { files, entries = [], hardLink, given }) => {
    const workspace = folder(files);
    if (hardLink) fs.linkSync(...hardLink.map((name) => path.join(workspace, name)));
    const options = {
      workspace,
      config: { prompt: { files: entries }, agents: { defaults: { userTimezone: 'UTC' } } },
    };
    expect(JSON.stringify(await compile({}, { files: given, turn }, options))).toContain('Canary text');
    for (const session of OUTSIDERS) {
      for (const harness of ['default', 'codex']) {
        const prompt = await compile({}, { files: given, session, harness, turn }, options);
        expect(JSON.stringify(prompt)).not.toContain('Canary');
      }
    }
  });
});

test('a withheld file has a reason, and not even its size is reported', async () => {
  const prompt = await compile({ 'MEMORY.md': SECRET }, { session: { chat: 'group' } });
  expect(fileOf(prompt, 'MEMORY.md')).toMatchObject({ status: 'withheld', rawChars: 0 });
  expect(fileOf(prompt, 'MEMORY.md').reason).toContain('session.chat is group');
});

test('a withheld file uses no budget', async () => {
  const options = { config: { agents: { defaults: { bootstrapTotalMaxChars: 1000 } } } };
  const files = { 'AGENTS.md': 'a'.repeat(1000), 'MEMORY.md': 'm'.repeat(1000) };
  expect(fileOf(await compile(files, { session: { chat: 'group' } }, options), 'AGENTS.md').status).toBe('included');
});

test('an entry that names MEMORY.md itself can make it public', async () => {
  const options = { config: { prompt: { files: [{ path: 'MEMORY.md', private: false }] } } };
  expect((await compile({ 'MEMORY.md': SECRET }, { session: { chat: 'group' } }, options)).stable).toContain('Canary');
});

test('a link from memory/ back to the workspace does not make every file private', async () => {
  const prompt = await compile({ 'AGENTS.md': 'Rules.', 'memory/home': link('..') }, { session: { chat: 'group' } });
  expect(fileOf(prompt, 'AGENTS.md').status).toBe('included');
});

test('a group and a direct chat share the stable half up to the breakpoint, whatever MEMORY.md says', async () => {
  const files = { 'AGENTS.md': 'Rules.', 'USER.md': 'Likes tea.' };
  const group = await compile({ ...files, 'MEMORY.md': 'One.' }, { session: { chat: 'group' } });
  const direct = await compile({ ...files, 'MEMORY.md': 'Two.\n'.repeat(9000) }, { session: { chat: 'direct' } });
  expect(direct.stable.slice(0, direct.breakpoints.at(-1)).trimEnd()).toBe(group.stable);
});
