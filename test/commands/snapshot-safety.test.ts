import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI, cleanEnv, folder, git, link, promptc, write } from '../support/project.js';

const PROJECT = {
  'app/promptc.yaml': 'agents: { defaults: { workspace: ws } }\nprompt: { allowRoots: [../home] }',
  'app/scenarios/owner.yaml': 'turn: { trigger: new, now: "2027-01-02T09:00:00Z" }',
  'home/MEMORY.md': 'canary',
};
const MEMORY = { 'app/ws/MEMORY.md': 'canary' };
const withFiles = (files) => ({
  'app/promptc.yaml': `agents: { defaults: { workspace: ws } }\nprompt: { allowRoots: [../home], files: ${files} }`,
  'app/ws/AGENTS.md': 'Rules.',
});
const GEN = ['snapshot', 'gen', '--config', 'app/promptc.yaml'];

describe('private text', () => {
  function snapshotOf(files, commands, args = GEN) {
    const dir = folder({ ...PROJECT, ...files });
    for (const command of commands) git(dir, ...command.split(' '));
    expect(promptc(dir, args).status).toBe(0);
    return fs.readFileSync(path.join(dir, 'app/snapshots/owner.md'), 'utf8');
  }

  test.each([
    ['a linked workspace', { 'app/ws': link('../home') }, []],
    ['a linked file', { 'app/ws/MEMORY.md': link('../../home/MEMORY.md') }, []],
    ['a file under ~', withFiles('[{ path: ~/home/MEMORY.md, private: true }]'), ['init']],
    [
      'an import from ~',
      { ...withFiles('[{ path: MEMORY.md, imports: true }]'), 'app/ws/MEMORY.md': 'See @~/home/MEMORY.md' },
      ['init'],
    ],
    ['an ignored file', { ...MEMORY, '.gitignore': 'MEMORY.md' }, ['init']],
    ['an ignored note', { 'app/ws/memory/2027-01-02.md': 'canary', '.gitignore': 'memory/' }, ['init']],
    [
      'a link to an ignored file',
      { 'app/ws/MEMORY.md': link('a.txt'), 'app/ws/a.txt': 'canary', '.gitignore': 'a.txt' },
      ['init'],
    ],
    ['an ignored workspace with its own repository', { ...MEMORY, '.gitignore': 'ws/' }, ['init', 'init app/ws']],
    [
      "a file that the workspace's repository ignores",
      { ...MEMORY, 'app/ws/.gitignore': 'MEMORY.md' },
      ['init app/ws'],
    ],
    ['a submodule', MEMORY, ['init', 'init app/ws', `update-index --add --cacheinfo 160000,${'1'.repeat(40)},app/ws`]],
  ])('of %s gets a stand-in', (_, files, commands) => {
    const snapshot = snapshotOf(files, commands);
    expect(snapshot).toContain('(Private, so not recorded.)');
    expect(snapshot).not.toContain('canary');
  });

  test.each([
    ['in no repository', MEMORY, []],
    ['not ignored', MEMORY, ['init']],
    ['tracked in spite of a pattern', { ...MEMORY, '.gitignore': 'MEMORY.md' }, ['init', 'add -f app/ws/MEMORY.md']],
    ['linked within it', { 'app/ws': link('real'), 'app/real/MEMORY.md': 'canary' }, ['init']],
  ])('of the project stays when it is %s', (_, files, commands) => {
    expect(snapshotOf(files, commands)).toContain('canary');
  });

  test('is named when it is recorded, and only then', () => {
    const dir = folder({ ...PROJECT, ...MEMORY });
    git(dir, 'init');
    expect(promptc(dir, GEN).stdout).toMatch(/^Private, but recorded in full.*: MEMORY\.md$/m);
    write(dir, { '.gitignore': 'MEMORY.md' });
    expect(promptc(dir, GEN).stdout).not.toContain('Private');
  });

  test('stays when the project itself is reached through a link', () => {
    const args = ['snapshot', 'gen', '--config', 'alias/promptc.yaml'];
    expect(snapshotOf({ ...MEMORY, alias: link('app') }, ['init'], args)).toContain('canary');
  });

  test('is not written when git cannot be asked', () => {
    const dir = folder({ ...PROJECT, ...MEMORY });
    git(dir, 'init');
    expect(promptc(dir, GEN, { PATH: dir })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('[git-failed]'),
    });
    expect(fs.existsSync(path.join(dir, 'app/snapshots'))).toBe(false);
  });
});

describe.skipIf(process.platform === 'win32')('a folder that cannot be used', () => {
  const NOBODY = 65_534;

  function recorded() {
    const dir = folder({ ...PROJECT, ...MEMORY });
    promptc(dir, GEN);
    fs.chmodSync(dir, 0o755);
    return dir;
  }

  /** Runs the command while `name` has `mode`. Permissions do not bind root, so root runs it as another user. */
  function withMode(dir, name, mode, args) {
    fs.chmodSync(path.join(dir, name), mode);
    onTestFinished(() => fs.chmodSync(path.join(dir, name), 0o755));
    const uid = process.getuid() === 0 ? NOBODY : undefined;
    return spawnSync(process.execPath, [CLI, ...args], { cwd: dir, env: cleanEnv(dir), encoding: 'utf8', uid });
  }

  test.each([
    ['scenarios', link('gone'), 'leads nowhere'],
    ['snapshots', link('gone'), 'leads nowhere'],
    ['scenarios', '../shared/scenarios', 'not a folder'],
  ])('%s as %j is an error', (name, content, cause) => {
    const dir = recorded();
    fs.rmSync(path.join(dir, 'app', name), { recursive: true });
    write(dir, { [`app/${name}`]: content });
    expect(promptc(dir, GEN)).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(cause) });
    expect(fs.existsSync(path.join(dir, 'app/snapshots/owner.md'))).toBe(name === 'scenarios');
  });

  test.each([
    ['scenarios', GEN],
    ['snapshots', GEN],
    ['scenarios', ['check', '--config', 'app/promptc.yaml']],
  ])('an unreadable %s is an error for %j', (name, args) => {
    const { status, stderr } = withMode(recorded(), `app/${name}`, 0o000, args);
    expect(stderr).toContain(`error: Cannot list ${name}: the folder cannot be read.`);
    expect(status).toBe(1);
  });

  test('a left-over snapshot that cannot be removed is an error, not a stack trace', () => {
    const dir = recorded();
    fs.copyFileSync(path.join(dir, 'app/snapshots/owner.md'), path.join(dir, 'app/snapshots/old.md'));
    const { status, stderr } = withMode(dir, 'app/snapshots', 0o555, GEN);
    expect(stderr).toMatch(/old\.md: error: The file cannot be removed \(EACCES\).*\n {2}hint: .*\n$/);
    expect(status).toBe(1);
  });
});
