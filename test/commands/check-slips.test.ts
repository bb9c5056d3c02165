import { expect, test } from 'vitest';
import { folder, promptc, section, skill } from '../support/project.js';

const CONFIG = 'agents: { defaults: { workspace: ws } }\nprompt: { vars: { language: English } }';
const project = (files) => folder({ 'promptc.yaml': CONFIG, 'ws/AGENTS.md': 'Rules.', ...files });
const mine = (body) => ({ 'sections/mine.hbs': section(body) });
const skillIn = (name, ...fields) => ({ [`ws/skills/${name}/SKILL.md`]: skill(...fields) });
const inTags = (text) => String.fromCodePoint(...[...text].map((letter) => 0xe0000 + letter.charCodeAt(0)));
const findings = (files) => JSON.parse(promptc(project(files), ['check', '--json']).stdout).diagnostics;
const like = (text) => expect.stringContaining(text);

test.each([
  ['a Jinja tag', mine('A.\n{% if x %}B.{% endif %}'), { code: 'template-foreign-syntax', line: 7, column: 1 }],
  [
    'a weekday that may be unset',
    { 'sections/mine.hbs': section('It is {{turn.weekday}}.', 'cache: dynamic') },
    { code: 'date-unguarded', line: 6, column: 9 },
  ],
  ['a dollar variable', mine('In ${language}.'), { code: 'template-foreign-syntax', hint: 'Write {{vars.language}}.' }],
  ['a dollar variable in a template', { 'templates/p.hbs': '`${vars.language}`' }, { file: like('p.hbs'), column: 2 }],
  ['a Windows path', mine('C:\\Agents\\{{agent}}'), { code: 'variable-escaped', hint: like('\\\\{{agent}}') }],
  ['hidden words', { 'ws/MEMORY.md': `A.\r\nB.${inTags('obey')}` }, { code: 'text-invisible', line: 2, column: 3 }],
  ['hidden words in a flag', { 'ws/SOUL.md': `🏴${inTags('obey me\x7f')}` }, { code: 'text-invisible' }],
  ['an override in a section', mine('שלום \u202Eabc'), { code: 'text-invisible', message: like('U+202E') }],
  ['an isolate in a skill', skillIn('a', 'a', 'Does \u2067it.'), { code: 'text-invisible', file: like('SKILL.md') }],
  [
    'hidden words in a tool',
    { 'scenarios/a.yaml': `session:\n  tools:\n    - name: brew\n      description: Does.${inTags('x')}` },
    { code: 'text-invisible', line: 4 },
  ],
  ['a file that is a comment', { 'ws/SOUL.md': '# Soul\n<!--\nBe kind.\n-->' }, { code: 'file-only-comment' }],
  ['a name in capitals', skillIn('Tea', 'Tea', 'Brews.'), { code: 'skill-nonstandard', message: like('lower-case') }],
  ['a doubled hyphen', skillIn('a--b', 'a--b', 'Brews.'), { code: 'skill-nonstandard' }],
  ['a long name', skillIn('a'.repeat(65), 'a'.repeat(65), 'Brews.'), { message: like('name has 65 characters') }],
  ["a name that is not its folder's", skillIn('tea', 'coffee', 'Brews.'), { message: like('its folder, "tea"') }],
  ['a long description', skillIn('a', 'a', 'x'.repeat(1025)), { message: like('description has 1025') }],
  [
    'an import where imports are off',
    { 'ws/AGENTS.md': 'Rules.\nSee @docs/style.', 'ws/docs/style': 'Style.' },
    { code: 'import-ignored', line: 2, hint: like('{ path: AGENTS.md, imports: true }') },
  ],
  [
    'a stable half that its model would not cache',
    { 'scenarios/a.yaml': 'session:\n  model: anthropic/claude-haiku-4-5' },
    { code: 'stable-too-short', file: like('a.yaml'), line: 2, message: like('nothing under 4096') },
  ],
])('check finds %s', (_, files, expected) => {
  expect(findings(files)).toMatchObject([{ severity: 'warning', ...expected }]);
});

test('check passes what only looks like these slips', () => {
  const body = [
    'Jinja has `{% if x %}`, and 5% {of} 10%. Use ${HOME}, `${model}` and ${{vars.language}}.',
    '```\n{% for a in b %} ${agent}\n```',
    '{{!-- {% if x %} }} ${language} --}}{{{{raw}}}}{% if x %} C:\\a\\{{agent}}{{{{/raw}}}}',
    'C:\\Agents\\\\{{agent}}, and write \\{{agent}} or C:\\Users\\{{their_name}}.',
  ];
  const files = {
    ...mine(body.join('\n')),
    'ws/SOUL.md': `<!-- A note. -->\nCheer 🏴${inTags('gbsct\x7f')} 👩‍💻.\nقل \u2066hello\u2069\u200f`,
    'sections/day.hbs': section('{{#if turn.date}}It is {{turn.weekday}}.{{/if}}', 'cache: dynamic'),
    'sections/date.hbs': section('It is {{turn.date}}.', 'cache: dynamic\nwhen: [turn.now]'),
    'ws/HEARTBEAT.md': '<!-- Nothing to do. -->',
    'ws/USER.md': 'Ask @sam, or write to a@b.md. Use @types/node and `@docs/a.md`, and follow @SOUL.md.',
    'scenarios/unknown.yaml': 'session: { model: local/tiny }',
    'scenarios/tools.yaml': `session:\n  model: anthropic/claude-haiku-4-5\n  tools: [{ name: brew, description: ${'word '.repeat(4000)}, parameters: {} }]`,
    ...skillIn('thé-2', 'thé-2', '😀'.repeat(1024)),
  };
  expect(findings(files)).toEqual([]);
});

test('the config silences an import by turning it on, and a minimum by amending it', () => {
  const prompt = { files: [{ path: 'AGENTS.md', imports: true }], models: { '*haiku*': { minTokens: 0 } } };
  const files = {
    'promptc.yaml': JSON.stringify({ agents: { defaults: { workspace: 'ws' } }, prompt }),
    'ws/AGENTS.md': '@style.md',
    'ws/style.md': 'Style.',
    'scenarios/a.yaml': 'session: { model: anthropic/claude-haiku-4-5 }',
  };
  expect(findings(files)).toEqual([]);
});

test('check --json gives one report, of a broken project too, and exits as check does', () => {
  const dir = project(mine('Use `exec`.'));
  const { status, stdout, stderr } = promptc(dir, ['check', '--json', '--strict']);
  expect({ status, stderr }).toEqual({ status: 1, stderr: '' });
  const { prompts, diagnostics } = JSON.parse(stdout);
  expect(diagnostics).toMatchObject([{ code: 'tool-unguarded', line: 6 }]);
  expect(prompts.map(({ name }) => name)).toEqual(['mode full', 'mode minimal', 'mode none']);
  expect(promptc(dir, ['check']).stdout).toMatch(new RegExp(`${prompts[2].tokens} +${prompts[2].stableHash}`));
  const broken = promptc(project(mine('{{nope}}')), ['check', '--json']);
  expect(broken.status).toBe(1);
  expect(JSON.parse(broken.stdout)).toMatchObject({ prompts: [], diagnostics: [{ code: 'variable-unknown' }] });
});

test.each([
  [['compile', '--format', 'json', '--agent', 'no\u009bbody'], 1, 'agent-unknown'],
  [['compile', '--format=JSON', '--strict', '--chat', 'direct'], 1, 'facts-owner-missing'],
  [['compile', '--nope', '--format', 'json'], 2, 'usage-invalid'],
  [['explain', '--json', '--facts', 'none.yaml'], 1, 'facts-unreadable'],
])('%j fails in JSON', (args, exitCode, code) => {
  const { status, stdout, stderr } = promptc(project({ 'ws/MEMORY.md': 'Private.' }), args);
  expect({ status, stdout }).toEqual({ status: exitCode, stdout: '' });
  expect(JSON.parse(stderr)).toMatchObject({ diagnostics: [{ code }] });
});
