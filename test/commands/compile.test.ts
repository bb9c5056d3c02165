import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CLI, compileJson, folder, promptc, ROOT, section, skill } from '../support/project.js';

test('the example prints its section, skills and files, with no warning', () => {
  const { status, stdout, stderr } = promptc(ROOT, ['compile', '--config', 'examples/kitchen/promptc.yaml']);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatch(
    /<name>tea<\/name>[\s\S]*Never suggest a dish that contains peanuts or sesame[\s\S]*<file path="MEMORY.md">/,
  );
});

test('text is the two halves of the JSON, joined by a blank line', () => {
  const dir = folder({ 'AGENTS.md': 'A rule.' });
  const { text, stable, dynamic } = compileJson(dir);
  expect(text).toBe(`${stable}\n\n${dynamic}`);
  expect(promptc(dir, ['compile']).stdout).toBe(`${text}\n`);
});

test('--out replaces the file whole, keeps its permissions, and leaves nothing beside it', () => {
  const dir = folder({ 'out/prompt.txt': 'old' });
  const out = path.join(dir, 'out/prompt.txt');
  fs.chmodSync(out, 0o600);
  expect(promptc(dir, ['compile', '--mode', 'none', '--out', out])).toMatchObject({ status: 0, stdout: '' });
  expect(fs.readFileSync(out, 'utf8')).toBe('You are a personal assistant running inside OpenClaw.\n');
  expect(fs.statSync(out).mode & 0o777).toBe(0o600);
  expect(fs.readdirSync(path.dirname(out))).toEqual(['prompt.txt']);
});

test('a fault gives exit 1 with place, frame and hint, and --out keeps its text', () => {
  const dir = folder({
    'promptc.yaml': '',
    'sections/mine.hbs': section('{{#if setings.x}}{{/if}}'),
    'out.txt': 'old',
  });
  const { status, stdout, stderr } = promptc(dir, ['compile', '--out', 'out.txt']);
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).toMatch(
    /^sections.mine\.hbs:6:7: error: .*setings[\s\S]*6 \| \{\{#if setings[\s\S]*hint: Did you mean "settings"/,
  );
  expect(fs.readFileSync(path.join(dir, 'out.txt'), 'utf8')).toBe('old');
});

test('a bad file or skill gives a warning and the compile goes on, unless --strict', () => {
  const dir = folder({ 'SOUL.md': Buffer.from([0xe9, 0x41]), 'skills/a/SKILL.md': skill('a', 'Use when: asked') });
  const { status, stdout, stderr } = promptc(dir, ['compile']);
  expect(status).toBe(0);
  expect(stdout).toContain('Use when: asked');
  expect(stderr.match(/: warning: /g)).toHaveLength(2);
  expect(promptc(dir, ['compile', '--strict'])).toMatchObject({ status: 1, stdout: '' });
});

test.each([
  [['compil'], 'Did you mean "compile"?'],
  [['compile', '--mdoe', 'full'], 'Did you mean "--mode"?'],
  [['compile', '--chat', 'tiny'], 'must be one of direct, group, channel'],
  [['compile', '--mode'], '--mode needs a value'],
  [['compile', '--out', '--strict'], '--out needs a value'],
  [['compile', '--strict=no'], 'takes no value'],
  [['compile', '--max-tokens', 'many'], 'whole number'],
  [['compile', '--var', 'x'], 'NAME=VALUE'],
  [['compile', '--facts', 'a.yaml', '--facts=b.yaml'], '--facts is given twice'],
  [['compile', '--chat', 'group', '--chat', 'direct'], '--chat is given twice'],
  [['compile', '-o', 'a', '--out', 'b'], '--out is given twice'],
  [['compile', '--var', 'x=1', '--var', 'x=2'], 'sets x twice'],
  [['compile', '--owner', '--guest'], 'contradict'],
  [['compile', 'extra'], 'does not take "extra"'],
  [['diff', 'a'], 'diff needs B'],
  [['snapshot'], 'snapshot gen'],
  [[], 'Usage: promptc COMMAND'],
])('promptc %j is bad usage', (args, message) => {
  const { status, stdout, stderr } = promptc(folder(), args);
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toContain(message);
});

test.each([
  [['--help'], 'snapshot sync-codex-model'],
  [['compile', '--help'], '--max-tokens N'],
  [['help', 'explain'], '--detail'],
  [['--version'], JSON.parse(fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8')).version],
])('promptc %j prints to stdout', (args, expected) => {
  const { status, stdout } = promptc(folder(), args);
  expect(status).toBe(0);
  expect(stdout).toContain(expected);
});

test('an unwritable --out is an error, not a stack trace', () => {
  const { status, stderr } = promptc(folder({ file: '' }), ['compile', '--out', 'file/prompt.txt']);
  expect(status).toBe(1);
  expect(stderr).toMatch(/cannot be written.*\n {2}hint: .*\n$/);
});

test.skipIf(process.platform === 'win32')('a closed pipe ends the command quietly', () => {
  const dir = folder({ 'promptc.yaml': '', 'sections/big.hbs': section('A line.\n'.repeat(100_000)) });
  const { stdout, stderr } = spawnSync('sh', ['-c', '"$0" "$1" compile | head -c 3', process.execPath, CLI], {
    cwd: dir,
    encoding: 'utf8',
  });
  expect({ stdout, stderr }).toEqual({ stdout: 'You', stderr: '' });
});

test("colour follows the environment, and a file's control characters never reach the terminal", () => {
  const dir = folder({ 'skills/a/SKILL.md': skill('a', 'Use when: \u001b[2J asked') });
  expect(promptc(dir, ['compile']).stderr).toContain('\\u001b[2J');
  expect(promptc(dir, ['compile'], { NO_COLOR: '1' }).stderr).not.toContain('\u001b');
  expect(promptc(dir, ['compile'], { FORCE_COLOR: '1' }).stderr).toContain('\u001b[33mwarning');
});

test.each(['AGENTS.md', 'SOUL.md', 'facts.yaml', 'promptc.yaml'])(
  '--out refuses %s, which the prompt is made from',
  (file) => {
    const files = {
      'AGENTS.md': 'A rule.',
      'SOUL.md': 'Be kind.',
      'facts.yaml': 'mode: minimal',
      'promptc.yaml': '{}',
    };
    const dir = folder(files);
    expect(promptc(dir, ['compile', '--facts', 'facts.yaml', '--out', file]).stderr).toContain('output-is-input');
    expect(fs.readFileSync(path.join(dir, file), 'utf8')).toBe(files[file]);
  },
);

test.skipIf(process.platform === 'win32')('--out /dev/stdout keeps the log that stdout leads to', () => {
  const dir = folder();
  const script = '(echo before; "$0" "$1" compile --mode none --out /dev/stdout; echo after) > log';
  spawnSync('sh', ['-c', script, process.execPath, CLI], { cwd: dir });
  expect(fs.readFileSync(path.join(dir, 'log'), 'utf8')).toMatch(/^before\nYou are.*\nafter\n$/);
});

test('a switch, and a flag that takes a list, may be repeated', () => {
  expect(compileJson(folder(), ['--guest', '--guest', '--tools', 'a', '--tools', 'b']).text).toContain('a, b');
});

test.skipIf(process.platform === 'win32')('a new --out is for its owner alone only if it has private text', () => {
  const dir = folder({ 'MEMORY.md': 'Likes tea.', 'old.txt': '' });
  const modeOf = (file) => fs.statSync(path.join(dir, file)).mode & 0o777;
  const usual = modeOf('old.txt');
  for (const args of [['new.txt'], ['old.txt'], ['guest.txt', '--guest']]) promptc(dir, ['compile', '--out', ...args]);
  expect(['new.txt', 'old.txt', 'guest.txt'].map(modeOf)).toEqual([0o600, usual, usual]);
});

test.skipIf(process.platform === 'win32').each(['SIGINT', 'SIGTERM', 'SIGHUP'])(
  '%s in a write leaves the whole file, and no temporary one',
  (signal) => {
    const dir = folder({
      'interrupt.cjs': `const fs = require('node:fs');
      const { renameSync } = fs;
      fs.renameSync = (...paths) => {
        process.kill(process.pid, '${signal}');
        renameSync(...paths);
      };`,
    });
    const { stderr } = promptc(dir, ['compile', '--out', 'out/prompt.txt'], {
      NODE_OPTIONS: '--require ./interrupt.cjs',
    });
    expect(stderr).toBe('');
    expect(fs.readdirSync(path.join(dir, 'out'))).toEqual(['prompt.txt']);
  },
);

test('below a project, a note names the config that is not in use, unless a program may be reading', () => {
  const below = path.join(folder({ 'promptc.yaml': '{}', 'src/deep/': '' }), 'src/deep');
  const compile = (...flags) => promptc(below, ['compile', '--strict', ...flags]);
  expect(compile()).toMatchObject({ status: 0, stderr: expect.stringContaining('add --config ../../promptc.yaml.') });
  expect(compile('--config', '../../promptc.yaml').stderr).toBe('');
  expect(JSON.parse(compile('--format', 'json', '--mode', 'plan').stderr).diagnostics).toHaveLength(1);
});
