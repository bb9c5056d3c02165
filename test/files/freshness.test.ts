import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createCompiler } from 'promptc';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { folder, link, skill, skillOf, write } from '../support/project.js';

const FILES = {
  'USER.md': 'Likes tea.',
  'SOUL.md': link('personas/a.md'),
  'personas/a.md': 'Persona A.',
  'personas/b.md': 'Persona B.',
  'docs/one.md': 'Doc one.',
  'memory/old.md': 'A note.',
  'BOOTSTRAP.md': 'Set up.',
  '.openclaw/': '',
  'skills/tea/SKILL.md': skill('tea', 'Brews tea.'),
  'skills/group/trips/SKILL.md': skill('trips', 'Plans trips.'),
  'skills/linked': link('../shelf/a'),
  'skills/empty/': '',
  'shelf/a/SKILL.md': skill('shelf-a', 'From shelf A.'),
  'shelf/b/SKILL.md': skill('shelf-b', 'From shelf B.'),
};
const config = { prompt: { files: [{ path: 'docs/**/*.md' }] } };
const THEN = new Date('2020-01-01');

/** A file that has only just changed is never cached, so the cache is tested once that time has passed. */
const settle = () => sleep(40);

const rewrite = (name, text) => (dir) => {
  fs.writeFileSync(path.join(dir, name), text);
  fs.utimesSync(path.join(dir, name), THEN, THEN);
};
const remove = (name) => (dir) => fs.rmSync(path.join(dir, name), { recursive: true });
const add = (files) => (dir) => write(dir, files);
const rename = (from, to) => (dir) => fs.renameSync(path.join(dir, from), path.join(dir, to));
const retarget = (name, target) => (dir) => {
  fs.unlinkSync(path.join(dir, name));
  write(dir, { [name]: link(target) });
};

describe.each([
  ['at once', async () => {}],
  ['later', settle],
])('a warm compiler sees, %s,', (_, wait) => {
  test.each([
    ['an edit of the same size with its mtime restored', rewrite('USER.md', 'Likes gin.')],
    ['such an edit to a skill', rewrite('skills/tea/SKILL.md', skill('tea', 'Brews gin.'))],
    ['an edit behind a link', rewrite('personas/a.md', 'Persona Z.')],
    ['a retargeted link', retarget('SOUL.md', 'personas/b.md')],
    ['a link whose target is gone', remove('personas/a.md')],
    ['a new file', add({ 'TOOLS.md': 'Tools.' })],
    ['a deleted file', remove('USER.md')],
    ['a new match of a glob', add({ 'docs/deep/two.md': 'Doc two.' })],
    ['a file that has become private', add({ 'memory/new.md': link('../USER.md') })],
    ['a completed set-up', add({ '.openclaw/workspace-state.json': '{"setupCompletedAt":"x"}' })],
    ['a new skill', add({ 'skills/group/new/SKILL.md': skill('new', 'New.') })],
    ['a SKILL.md in a folder that was empty', add({ 'skills/empty/SKILL.md': skill('new', 'New.') })],
    ['a SKILL.md above other skills', add({ 'skills/group/SKILL.md': skill('group', 'Group.') })],
    ['a new root', add({ '.agents/skills/new/SKILL.md': skill('new', 'New.') })],
    ['a renamed skill folder', rename('skills/tea', 'skills/chai')],
    ['a renamed SKILL.md', rename('skills/tea/SKILL.md', 'skills/tea/SKILL.txt')],
    ['a deleted skill', remove('skills/group/trips')],
    ['a retargeted skill link', retarget('skills/linked', '../shelf/b')],
  ])('%s', async (_, change) => {
    const workspace = folder(FILES);
    for (const name of ['USER.md', 'personas/a.md', 'skills/tea/SKILL.md']) rewrite(name, FILES[name])(workspace);
    const options = { workspace, config, hermetic: true };
    const compiler = await createCompiler(options);
    await wait();
    const before = await compiler.compile();
    change(workspace);
    await wait();
    const after = await compiler.compile();
    expect(after.text).not.toBe(before.text);
    expect(after).toEqual(await (await createCompiler(options)).compile());
  });
});

test.skipIf(process.platform === 'win32')(
  'a program or a variable counts from the moment that it appears',
  async () => {
    const gates = 'metadata: {openclaw: {requires: {bins: [kettle], env: [PROMPTC_TEST_WATER]}}}\n';
    const workspace = folder({ 'skills/tea/SKILL.md': skill('tea', 'Brews.', gates), 'bin/': '' });
    const kettle = path.join(workspace, 'bin/kettle');
    onTestFinished(() => vi.unstubAllEnvs());
    vi.stubEnv('PATH', path.dirname(kettle));
    const compiler = await createCompiler({ workspace });
    const outcome = async () => {
      await settle();
      const { status, reason } = skillOf(await compiler.compile(), 'tea');
      return reason ?? status;
    };
    expect(await outcome()).toContain('kettle');
    fs.writeFileSync(kettle, '');
    expect(await outcome()).toContain('kettle');
    fs.chmodSync(kettle, 0o755);
    expect(await outcome()).toContain('PROMPTC_TEST_WATER');
    vi.stubEnv('PROMPTC_TEST_WATER', 'hot');
    expect(await outcome()).toBe('listed');
    vi.stubEnv('PATH', workspace);
    expect(await outcome()).toContain('kettle');
  },
);
