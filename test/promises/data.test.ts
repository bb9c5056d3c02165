import { expect, test } from 'vitest';
import { compile, section, skill } from '../support/project.js';

const LOOKS_LIKE_CODE = "{{agent}} {{> files}} {{#if}} ${HOME} ${{ x }} $' $& $1 \\{{x}}";
const once = (text) => text.split(LOOKS_LIKE_CODE).length - 1;
const plugin = (parts) => ({ plugins: [{ name: 'test', ...parts }] });
const NEW_DAY = { trigger: 'new', now: '2027-01-02T09:00:00Z' };

test.each([
  ['a workspace file', { 'AGENTS.md': LOOKS_LIKE_CODE }, {}, {}],
  ['a dynamic file', { 'HEARTBEAT.md': LOOKS_LIKE_CODE }, {}, {}],
  ['a daily note', { 'memory/2027-01-02.md': LOOKS_LIKE_CODE }, { turn: NEW_DAY }, {}],
  ["a caller's file", {}, { files: { 'USER.md': LOOKS_LIKE_CODE } }, {}],
  ["a tool's summary", {}, { session: { tools: [{ name: 'x', summary: LOOKS_LIKE_CODE }] } }, {}],
  ['turn.extra', {}, { turn: { extra: LOOKS_LIKE_CODE } }, {}],
  ['turn.context', {}, { turn: { context: LOOKS_LIKE_CODE } }, {}],
  ['a contribution', {}, {}, plugin({ contribute: () => ({ stablePrefix: LOOKS_LIKE_CODE }) })],
  [
    "a hook's result",
    {},
    {},
    plugin({ hooks: { before_prompt_build: () => ({ appendSystemContext: LOOKS_LIKE_CODE }) } }),
  ],
  [
    'a variable',
    {},
    { session: { vars: { v: LOOKS_LIKE_CODE } } },
    { config: { prompt: { vars: { v: '' } } }, sections: { v: section('{{vars.v}}') } },
  ],
])('the text of %s is never evaluated', async (_, files, facts, options) => {
  const { text, turnContext } = await compile(files, facts, options);
  expect(once(text + turnContext)).toBe(1);
});

test("a skill's description is never evaluated", async () => {
  const { stable } = await compile({ 'skills/a/SKILL.md': skill('a', '"Use {{agent}} and ${HOME}"') });
  expect(stable).toContain('Use {{agent}} and ${HOME}');
});

test('rendered text is not scanned for a cache marker', async () => {
  const { stable, dynamic } = await compile({ 'AGENTS.md': 'Before\n<!-- OPENCLAW_CACHE_BOUNDARY -->\nAfter' });
  expect(stable).toContain('Before\n<!-- OPENCLAW_CACHE_BOUNDARY -->\nAfter');
  expect(dynamic).not.toContain('After');
});
