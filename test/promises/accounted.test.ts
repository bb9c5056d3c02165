import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { codesOf, compile, ROOT, section, skill } from '../support/project.js';

const WORKSPACE = {
  'AGENTS.md': 'A long rule.\n'.repeat(3000),
  'SOUL.md': Buffer.from([0xff, 0x00, 0xfe]),
  'USER.md': 'Whole.',
  'IDENTITY.md': '',
  'MEMORY.md': 'Private.',
  'HEARTBEAT.md': 'Check.',
  'skills/tea/SKILL.md': skill('tea', 'Listed.'),
  '.agents/skills/tea/SKILL.md': skill('tea', 'Shadowed.'),
  'skills/gated/SKILL.md': skill('gated', 'Ineligible.', 'metadata: { openclaw: { requires: { bins: [absent] } } }\n'),
  'skills/broken/SKILL.md': skill('broken', 'Invalid.', 'metadata: {"openclaw": {"os": [\n'),
};
const statuses = (reports, key) => Object.fromEntries(reports.map((report) => [report[key], report.status]));

test('every file and skill that is found ends with a status', async () => {
  const prompt = await compile(WORKSPACE, { session: { chat: 'group' } });
  expect(statuses(prompt.files, 'path')).toEqual({
    'AGENTS.md': 'truncated',
    'SOUL.md': 'unreadable',
    'IDENTITY.md': 'omitted',
    'USER.md': 'included',
    'TOOLS.md': 'missing',
    'MEMORY.md': 'withheld',
    'HEARTBEAT.md': 'included',
  });
  expect(prompt.skills.map(({ name, status }) => `${name} ${status}`)).toEqual([
    'broken invalid',
    'gated ineligible',
    'tea listed',
    'tea shadowed',
  ]);
});

test.each([
  [{}, {}],
  [{ mode: 'minimal' }, {}],
  [{ mode: 'none' }, {}],
  [{ session: { kind: 'cron', lightweight: true } }, {}],
  [{ harness: 'codex' }, {}],
  [{}, { maxTokens: 1300 }],
  [{}, { config: { prompt: { builtins: ['identity'] } } }],
])('whatever did not go in whole has a reason (%j, %j)', async (facts, options) => {
  const prompt = await compile(WORKSPACE, facts, { sections: { mine: section('Mine.') }, ...options });
  const reports = [...prompt.sections, ...prompt.files, ...prompt.skills];
  const unexplained = reports.filter(
    ({ status, reason }) => ['included', 'listed'].includes(status) === Boolean(reason),
  );
  expect(unexplained).toEqual([]);
  expect(prompt.skills).toHaveLength(4);
  expect(prompt.files.map((file) => file.path)).toEqual(
    expect.arrayContaining(Object.keys(WORKSPACE).filter((name) => !name.includes('/'))),
  );
  expect(prompt.sections.map(({ id }) => id)).toContain('mine');
});

test('every built-in section is reported, and the included ones add up to the text', async () => {
  const prompt = await compile(WORKSPACE);
  const ids = fs.readdirSync(path.join(ROOT, 'sections')).filter((name) => name.endsWith('.hbs'));
  expect(prompt.sections.map(({ id }) => `${id}.hbs`).sort()).toEqual(ids.sort());
  const included = prompt.sections.filter(({ status }) => status === 'included');
  expect(included.reduce((total, { chars }) => total + chars + 2, -2)).toBe(prompt.text.length);
});

test('a cut names the setting to change, and warns', async () => {
  const prompt = await compile(WORKSPACE);
  expect(prompt.files[0].reason).toContain('agents.defaults.bootstrapMaxChars');
  expect(codesOf(prompt)).toContain('file-truncated');
});

test('files and skills that no section prints are omitted, with a warning', async () => {
  const files = { 'USER.md': 'Whole.', 'skills/tea/SKILL.md': skill('tea', 'Listed.') };
  const prompt = await compile(files, {}, { config: { prompt: { builtins: ['identity'] } } });
  expect(statuses(prompt.files, 'path')['USER.md']).toBe('omitted');
  expect(prompt.skills[0].status).toBe('omitted');
  expect(codesOf(prompt).sort()).toEqual(['file-unprinted', 'skills-unprinted']);
});

test('a section that only tests a file or the skills list has not printed it', async () => {
  const files = { 'USER.md': 'A long profile. '.repeat(9), 'skills/tea/SKILL.md': skill('tea', 'Listed.') };
  const sections = {
    mine: section('{{#if skills.list}}Skills.{{/if}}{{#each files.stable}}{{#if text}}A file.{{/if}}{{/each}}'),
  };
  const prompt = await compile(files, {}, { sections, config: { prompt: { builtins: ['identity'] } } });
  expect(prompt.stable).toContain('Skills.A file.');
  expect(codesOf(prompt).sort()).toEqual(['file-unprinted', 'skills-unprinted']);
});
