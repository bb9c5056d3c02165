import { expect, test } from 'vitest';
import { compileJson, folder, promptc, ROOT, section, write } from '../support/project.js';

const CONFIG = 'agents: { defaults: { workspace: ws } }\nprompt: { vars: { built: "2027-01-02" } }';
const project = (files) => folder({ 'promptc.yaml': CONFIG, 'ws/AGENTS.md': 'Since 2026-05-01, at 09:30.', ...files });
const mine = (...args) => ({ 'sections/mine.hbs': section(...args) });
const stableWith = (frontMatter) => mine('Text.', `cache: stable\n${frontMatter}`);

test.each([
  ['a tool without its condition', mine('Go.\nUse `exec` now.'), /mine\.hbs:7:6: .*"exec".*tool-unguarded/],
  ['a tool in plain words', mine('Use the browser tool.'), /"browser".*tool-unguarded/],
  ['a tool under another condition', mine('{{#if (or tools.exec tools.cron)}}Use web_search.{{/if}}'), /"web_search"/],
  ['a tool in the else branch', mine('{{#if tools.exec}}x{{else}}`exec`{{/if}}'), /tool-unguarded/],
  [
    'a tool in a partial',
    { ...mine('{{> p}}'), 'templates/p.hbs': 'Use `cron`.' },
    /templates.p\.hbs:1:6: .*tool-unguarded/,
  ],
  ['a date in a stable section', mine('Today is 2027-01-02.'), /mine\.hbs:6:10: .*stable-date/],
  ['a date in words', mine('As of January 2, 2027.'), /stable-date/],
  ['a time in a stable section', mine('It is 14:05.'), /stable-date/],
  ['a date that a variable brings', mine('Built on {{vars.built}}.'), /"2027-01-02".*stable-date/],
  [
    'a channel in a tool description',
    { 'scenarios/a.yaml': 'session:\n  tools:\n    - name: send\n      description: Posts to Telegram.' },
    /a\.yaml:4:7: .*Telegram.*tool-names-channel/,
  ],
  ['a file near its cap', { 'ws/SOUL.md': 'x'.repeat(17_000) }, /SOUL\.md has 17000 of the 20000.*file-near-cap/],
  [
    'a section with no mode',
    { 'sections/safety.hbs': '---\npromptModes: []\n---\n{{> super}}' },
    /safety\.hbs:2:1: .*section-unreachable/,
  ],
  ['conditions at odds', stableWith('when: [tools.exec]\nunless: [tools.exec]'), /section-unreachable/],
  [
    'a condition on a tool that no run has',
    stableWith('when: [tools.exce]'),
    /section-unreachable[\s\S]*Did you mean "exec"/,
  ],
  ['a condition on an unset setting', stableWith('when: [settings.tts]'), /leaves settings\.tts unset/],
  [
    'a section that nearly overrides',
    { 'sections/safty.hbs': section('Text.') },
    /built-in "safety".*override-misnamed/,
  ],
  [
    'a template that nearly overrides',
    { 'templates/cut-markers.hbs': 'Cut.' },
    /built-in "cut-marker".*override-misnamed/,
  ],
  [
    'a glob that matches nothing',
    { 'promptc.yaml': `${CONFIG.slice(0, -2)}, files: [{ path: "dosc/*.md" }] }` },
    /"dosc\/\*\.md".*name-unmatched/,
  ],
  [
    'an allowed skill that does not exist',
    { 'promptc.yaml': 'agents: { defaults: { workspace: ws, skills: [tae] } }' },
    /"tae".*name-unmatched/,
  ],
  [
    'an interval that cannot be read',
    { 'promptc.yaml': 'agents: { defaults: { workspace: ws, heartbeat: { every: 30 minutes } } }' },
    /config-interval-unreadable/,
  ],
  ['a config inside the workspace', { 'promptc.yaml': '' }, /promptc\.yaml: .*config-in-workspace/],
])('check finds %s', (_, files, expected) => {
  const { status, stderr } = promptc(project(files), ['check', '--strict']);
  expect(status).toBe(1);
  expect(stderr).toMatch(expected);
  expect(stderr.match(/warning: /g)).toHaveLength(1);
});

test('check passes guarded tools, ordinary words, and dates that are data or dynamic', () => {
  const dir = project({
    'sections/a.hbs': section(
      '{{#if (and tools.exec tools.cron)}}`exec`, `cron`{{/if}} Please read this message. {{> p}}',
      'cache: stable\nwhen: [tools.ls]',
    ),
    'sections/b.hbs': section(
      '{{#unless tools.exec}}No shell.{{else}}`exec`{{/unless}} On 2027-01-02.',
      'cache: dynamic',
    ),
    'templates/p.hbs': 'Use `ls`.',
  });
  expect(promptc(dir, ['check', '--strict'])).toMatchObject({ status: 0, stderr: '' });
});

test('our own sections and example pass with --strict', () => {
  expect(promptc(ROOT, ['check', '--strict', '--config', 'examples/kitchen/promptc.yaml'])).toMatchObject({
    status: 0,
    stderr: '',
  });
});

test('a warning alone fails only with --strict', () => {
  expect(promptc(project(mine('Use `exec`.')), ['check']).status).toBe(0);
});

test('every agent, mode and scenario is compiled, and all faults come in one run', () => {
  const { status, stdout, stderr } = promptc(
    project({
      'promptc.yaml': 'agents: { defaults: { workspace: ws }, list: [{ id: a }, { id: b, workspace: ws }] }',
      'scenarios/good.yaml': 'mode: none',
      'scenarios/one.yaml': 'mode: tiny',
      'scenarios/two.json': '{ turn: { channel: "irc" } }',
    }),
    ['check'],
  );
  expect(status).toBe(1);
  expect(stdout).toMatch(/mode minimal of a[\s\S]*mode none of b[\s\S]*good[\s\S]*Checked 7 prompts: 2 errors/);
  expect(stderr).toMatch(/one\.yaml:1:1: error[\s\S]*two\.json:1:11: error/);
});

test("a scenario's expectations hold until the prompt grows or its stable half moves", () => {
  const dir = project({});
  const { stableHash } = compileJson(dir, ['--hermetic', '--mode', 'minimal']);
  write(dir, { 'scenarios/small.yaml': `mode: minimal\nexpect:\n  maxTokens: 700\n  stableHash: "${stableHash}"` });
  expect(promptc(dir, ['check']).status).toBe(0);
  write(dir, { 'ws/TOOLS.md': 'More words. '.repeat(200) });
  const { status, stderr } = promptc(dir, ['check']);
  expect(status).toBe(1);
  expect(stderr).toMatch(
    /small\.yaml:3:3: error: .*expect\.maxTokens is 700[\s\S]*small\.yaml:4:3: error: .*stableHash/,
  );
});

test('an expectation in --facts is about the agent that those facts describe, and no other', () => {
  const dir = project({ 'promptc.yaml': 'agents: { list: [{ id: a, workspace: ws }, { id: b, workspace: ws }] }' });
  write(dir, { 'run.yaml': 'expect: { maxTokens: 1 }' });
  const unmet = (...flags) =>
    JSON.parse(promptc(dir, ['check', '--json', '--facts', 'run.yaml', ...flags]).stdout).diagnostics;
  expect(unmet()).toMatchObject([{ code: 'expect-unmet', message: expect.stringContaining('mode full of a') }]);
  expect(unmet('--agent', 'b')).toMatchObject([{ code: 'expect-unmet' }]);
});
