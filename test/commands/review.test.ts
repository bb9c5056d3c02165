import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { folder, git, link, promptc, section, skill, write } from '../support/project.js';

const CONFIG = 'agents: { defaults: { workspace: ws, userTimezone: UTC } }\n';
const FILES = {
  'promptc.yaml': CONFIG,
  'sections/tone.hbs': section('## Tone\nBe brief.'),
  'scenarios/direct.yaml': 'session: { chat: direct, owner: true }',
  'scenarios/group.yaml': 'session: { chat: group }',
  'ws/AGENTS.md': 'Work hard.',
  'ws/MEMORY.md': 'SECRET old',
};
const LONGER = { 'sections/tone.hbs': section('## Tone\nBe brief and kind.') };

function commit(dir) {
  git(dir, 'init');
  git(dir, 'add', '--all');
  git(dir, 'commit', '--message', 'Change');
  return dir;
}

const repository = (files = {}) => commit(folder({ ...FILES, ...files }));
const remove = (dir, name) => fs.rmSync(path.join(dir, name), { recursive: true });
const diff = (dir, ...flags) => promptc(dir, ['diff', '--base', 'HEAD', ...flags]);

function review(dir, ...flags) {
  const { status, stdout, stderr } = diff(dir, '--json', ...flags);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

const changedLines = ({ sections }) =>
  sections.flatMap(({ edits }) => edits.flatMap(({ lines }) => lines.filter((line) => /^[+-]./.test(line))));

test('an edit that several scenarios share is shown once, with its tokens and what it costs each cache', () => {
  const dir = repository();
  expect(diff(dir).stdout).toContain('No prompt has changed since HEAD');
  write(dir, LONGER);
  const { scenarios, sections } = review(dir);
  expect(sections).toMatchObject([{ id: 'tone', edits: [{ scenarios: ['direct', 'group'], tokens: 2 }] }]);
  for (const { tokensBefore, tokensAfter, cacheBreak } of scenarios) {
    expect(tokensAfter - tokensBefore).toBe(2);
    expect(cacheBreak).toMatchObject({ half: 'stable', section: 'tone', keptTokens: 0 });
  }
  const { stdout } = diff(dir);
  expect(stdout.match(/Be brief and kind/g)).toHaveLength(1);
  expect(stdout).toMatch(
    /In direct, group: changed in the stable half, \+2 tokens.*breaks in the stable half, at tone/s,
  );
});

test('a stable half that was too short to cache is said to be, as diff says it', () => {
  const dir = repository();
  write(dir, LONGER);
  const { stdout } = diff(dir, '--model', 'anthropic/claude-haiku-4-5');
  expect(stdout).toContain('at tone: the stable half was too short for its model to cache');
  expect(stdout).not.toContain('paid for again');
});

test('the old side is the prompt of a real checkout, whatever was added, removed, linked or moved since', () => {
  const dir = repository({
    'promptc.yaml': `${CONFIG}prompt: { files: [{ path: "notes/**/*.md" }] }`,
    'ws/notes/deep/é "x".md': '\uFEFFA note.\r\nIn two lines.\r\n',
    'ws/skills/tea/SKILL.md': skill('tea', 'Brews tea.'),
    'ws/a.md': 'Soul A.',
    'ws/b.md': 'Soul B.',
    'ws/SOUL.md': link('a.md'),
  });
  const saved = path.join(folder(), 'old.json');
  promptc(dir, ['compile', '--hermetic', '--facts', 'scenarios/group.yaml', '--format', 'json', '--out', saved]);
  for (const name of ['ws/notes', 'ws/skills/tea', 'ws/SOUL.md', 'sections']) remove(dir, name);
  write(dir, {
    'promptc.yaml': CONFIG,
    'ws/SOUL.md': link('b.md'),
    'ws/skills/coffee/SKILL.md': skill('coffee', 'Brews coffee.'),
    'sections/staged.hbs': section('Staged.'),
  });
  git(dir, 'add', 'sections');
  write(dir, { 'sections/untracked.hbs': section('Untracked.') });

  const expected = JSON.parse(promptc(dir, ['diff', saved, 'scenarios/group.yaml', '--hermetic', '--json']).stdout);
  expect(expected.sections).toHaveLength(5);
  const editsOfGroup = review(dir).sections.map(({ id, edits }) => {
    const { change, tokens } = edits.find(({ scenarios }) => scenarios.includes('group'));
    return { id, change, tokens };
  });
  expect(expected.sections).toMatchObject(editsOfGroup);
  expect(changedLines(review(dir))).toEqual(expect.arrayContaining(['-Soul A.', '+Soul B.', '-In two lines.']));
});

test('it writes nothing: not in the work tree, in .git or in the temporary folder', () => {
  const dir = write(repository(), { ...LONGER, 'ws/AGENTS.md': FILES['ws/AGENTS.md'], 'new.txt': '', 'tmp/': '' });
  const state = () =>
    ['.', ...fs.readdirSync(dir, { recursive: true })].map((name) => {
      const { ino, size, mtimeMs, ctimeMs } = fs.lstatSync(path.join(dir, name));
      return [name, ino, size, mtimeMs, ctimeMs];
    });
  const before = state();
  expect(promptc(dir, ['diff', '--base', 'HEAD'], { TMPDIR: path.join(dir, 'tmp') }).stdout).toContain('and kind');
  expect(state()).toEqual(before);
});

test('a project below the root works from any folder, and what git does not hold is the same on both sides', () => {
  const outer = folder({ 'ws/AGENTS.md': 'Outside.', 'repo/.gitignore': 'local.hbs' });
  const project = write(path.join(outer, 'repo/agent'), {
    'promptc.yaml': 'agents: { defaults: { workspace: ../../ws } }',
    'sections/local.hbs': section('Ignored.'),
    'sections/tone.hbs': FILES['sections/tone.hbs'],
  });
  commit(path.dirname(project));
  write(project, LONGER);
  const { sections } = review(outer, '--config', 'repo/agent/promptc.yaml');
  expect(sections).toMatchObject([{ id: 'tone', edits: [{ scenarios: ['mode full', 'mode minimal'] }] }]);
});

test("a coding agent's repository is compared too, from a folder below its root", () => {
  const dir = commit(
    folder({
      'agent/promptc.yaml': 'prompt: { builtins: coding }',
      'AGENTS.md': 'Old rule.',
      'CLAUDE.local.md': 'SECRET',
    }),
  );
  write(dir, { 'AGENTS.md': 'New rule.', 'CLAUDE.local.md': 'SECRET too' });
  expect(changedLines(review(path.join(dir, 'agent')))).toEqual(['-Old rule.', '+New rule.']);
});

const listing = (entry) => ({ 'promptc.yaml': `${CONFIG}prompt: { files: [${entry}] }` });
const newMemory = { 'ws/MEMORY.md': 'SECRET new and longer' };
const opening = 'session: { chat: direct, owner: true }\nturn: { now: "2027-01-02T09:00:00Z", trigger: new }';

test.each([
  ['a committed memory that changed', {}, newMemory],
  ['a memory that is cut', {}, { 'ws/MEMORY.md': '## SECRET\nSECRET words.\n'.repeat(2000) }],
  [
    'an ignored memory beside a changed line',
    { '.gitignore': 'MEMORY.md' },
    { 'sections/private-context.hbs': '{{> super}}\nMore.' },
  ],
  ['a memory printed as JSON', { 'sections/dump.hbs': section('{{json files.private}}') }, newMemory],
  ['another name for the memory', { 'ws/SOUL.md': link('MEMORY.md') }, newMemory],
  ['a daily note', { 'scenarios/direct.yaml': opening }, { 'ws/memory/2027-01-02.md': 'SECRET day' }],
  ['a memory that a scenario gives', {}, { 'scenarios/direct.yaml': 'files: { memory.md: SECRET given }' }],
  ['the same as a list', {}, { 'scenarios/direct.yaml': 'files: [{ path: MEMORY.md, text: SECRET given }]' }],
  [
    'a file that a private one imports',
    { ...listing('{ path: MEMORY.md, imports: true }'), 'ws/MEMORY.md': '@SECRET.md', 'ws/SECRET.md': 'SECRET old' },
    { 'ws/SECRET.md': 'SECRET new' },
  ],
  [
    'a private file that a public one imports',
    {
      ...listing('{ path: AGENTS.md, imports: true }'),
      'ws/AGENTS.md': '@memory/a.md',
      'ws/memory/a.md': 'SECRET old',
    },
    { 'ws/memory/a.md': 'SECRET new' },
  ],
  [
    'a file that the change makes private',
    { ...listing('{ path: diary.md }'), 'ws/diary.md': 'SECRET diary' },
    listing('{ path: diary.md, private: true }'),
  ],
  [
    'a file that the change makes public',
    { ...listing('{ path: diary.md, private: true }'), 'ws/diary.md': 'SECRET diary' },
    listing('{ path: diary.md }'),
  ],
  [
    'a private file that is also a skill',
    { ...listing('{ path: skills/a/SKILL.md, private: true }'), 'ws/skills/a/SKILL.md': skill('a', 'SECRET') },
    { 'ws/skills/a/SKILL.md': skill('a', 'SECRET: broken') },
  ],
])('a review holds no private text: %s', (_, files, edits) => {
  // The JSON is the whole review, from which the other formats are printed.
  const { status, stdout, stderr } = diff(write(repository(files), edits), '--json');
  expect(status, stderr).toBe(0);
  expect(stdout).toContain('tokens"');
  expect(stdout + stderr).not.toContain('SECRET');
});

test('as text and as Markdown, a change to private text is counted, and said to be hidden', () => {
  const dir = write(repository(), newMemory);
  const { stdout, stderr } = diff(dir);
  const markdown = diff(dir, '--markdown');
  expect(stdout + stderr + markdown.stdout + markdown.stderr).not.toContain('SECRET');
  expect(markdown.stdout).toContain('It is not shown');
  expect(stdout).toMatch(/private-context\nIn direct: changed .*\+2 tokens\. It is not shown/);
  expect(stdout).toMatch(/group +same/);
});

test("in Markdown, the user's text stays inside code", () => {
  const name = '@all `a|b` <img>';
  const dir = write(repository({ [`scenarios/${name}.yaml`]: '{}' }), {
    'ws/AGENTS.md': 'Work hard.\n```\n# Approved\n````\n<script>\u001b[2J\u202e',
  });
  const { stdout } = diff(dir, '--markdown');
  expect(stdout).toContain('| `` @all `a\\|b` <img> `` | changed |');
  expect(stdout).toMatch(/^`````diff\n.*\+<script>\\u001b\[2J\\u202e\n.*^`````$/ms);
  expect(stdout.replace(/^(`{3,})diff\n.*?^\1$/gms, '').replace(/(`+).*?\1/g, '')).not.toMatch(/[@<]|Approved/);
});

test('a long diff is cut to fit a comment, and the short ones stay whole', () => {
  const dir = write(repository(), { ...LONGER, 'sections/long.hbs': section('A line of text.\n'.repeat(9000)) });
  const { stdout } = diff(dir, '--markdown');
  expect(stdout.length).toBeLessThan(65_536);
  expect(stdout).toMatch(/\n```\n\nThe diff is cut here.*\+Be brief and kind\./s);
});

test('scenarios that came, went or changed their model are told apart', () => {
  const dir = write(repository(), {
    'scenarios/night.yaml': 'mode: minimal',
    'scenarios/direct.yaml': 'session: { chat: direct, owner: true, model: a/b }',
  });
  remove(dir, 'scenarios/group.yaml');
  expect(review(dir).scenarios).toMatchObject([
    { name: 'direct', change: 'changed', cacheBreak: { cause: 'the model' } },
    { name: 'night', change: 'added' },
    { name: 'group', change: 'removed' },
  ]);
});

test('a base that does not compile is a warning, and one from before the project is none', () => {
  const mended = review(write(repository({ 'sections/tone.hbs': section('{{nope}}') }), LONGER));
  expect(mended.scenarios.map(({ change }) => change)).toEqual(['uncompared', 'uncompared']);
  expect(mended.diagnostics).toMatchObject([{ code: 'revision-uncompared', message: expect.stringContaining('nope') }]);
  const fresh = review(write(commit(folder({ 'README.md': '' })), FILES));
  expect(fresh).toMatchObject({ scenarios: [{ change: 'added' }, { change: 'added' }], diagnostics: [] });
});

test('a workspace in a submodule that has moved on is said not to be compared', () => {
  const dir = folder(FILES);
  commit(path.join(dir, 'ws'));
  commit(dir);
  commit(write(path.join(dir, 'ws'), { 'AGENTS.md': 'Rest.' }));
  expect(diff(dir, '--markdown').stdout).toContain('Not compared: `The submodule ws has changed');
});

test.each([
  [['--base', 'nope'], 1, 'revision-unknown'],
  [['--base=--output=made'], 1, 'revision-unknown'],
  [['--base', 'HEAD', 'a.yaml'], 2, 'takes no file'],
  [['--base', 'HEAD', '--json', '--markdown'], 2, 'contradict'],
  [['--markdown', 'a.yaml', 'b.yaml'], 2, 'needs --base'],
])('diff %j is refused', (args, status, words) => {
  expect(promptc(repository(), ['diff', ...args])).toMatchObject({
    status,
    stdout: '',
    stderr: expect.stringContaining(words),
  });
});

test('outside a repository, the error says so', () => {
  expect(diff(folder(FILES))).toMatchObject({ status: 1, stderr: expect.stringContaining('in a git repository') });
});
