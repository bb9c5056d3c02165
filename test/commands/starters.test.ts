import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { compileJson, folder, promptc, read, write } from '../support/project.js';

function started(...args) {
  const dir = folder();
  expect(promptc(dir, ['init', ...args]).stdout).toContain('promptc watch --serve');
  return dir;
}

test.each([[[]], [['--plain']]])(
  'the starter of init %j passes check --strict, and points editors at the schemas',
  (args) => {
    const dir = started(...args);
    expect(promptc(dir, ['check', '--strict'])).toMatchObject({ status: 0, stderr: '' });
    const [, schema] = /\$schema=(.*)/.exec(read(dir, 'promptc.yaml'));
    expect(JSON.parse(fs.readFileSync(new URL(schema, pathToFileURL(`${dir}/`)), 'utf8')).title).toBe('Config');
  },
);

test('the plain starter says nothing of OpenClaw', () => {
  expect(compileJson(started('--plain')).text).not.toMatch(/openclaw|is missing|heartbeat/i);
});

test('init makes the folder that it is given', () => {
  expect(compileJson(path.join(started('a/b'), 'a/b')).text).toContain('## House Style');
});

test.each(['workspace/SOUL.md', 'promptc.json'])('init writes nothing where %s exists', (file) => {
  const dir = folder({ [file]: 'Mine.' });
  const before = fs.readdirSync(dir, { recursive: true });
  expect(promptc(dir, ['init']).status).toBe(1);
  expect(fs.readdirSync(dir, { recursive: true })).toEqual(before);
  expect(read(dir, file)).toBe('Mine.');
});

test('an ejected section changes nothing until it is edited, and is never overwritten', () => {
  const dir = started();
  const before = compileJson(dir).text;
  expect(promptc(dir, ['eject', 'safety']).stdout).toMatch(/Next: edit sections.safety\.hbs/);
  expect(compileJson(dir).text).toBe(before);
  write(dir, { 'sections/safety.hbs': `${read(dir, 'sections/safety.hbs')}Mind the gap.\n` });
  expect(promptc(dir, ['eject', 'safety']).status).toBe(1);
  expect(compileJson(dir).text).toContain('safeguard.\nMind the gap.');
});

test.each([
  ['skills', ['sections/skills.hbs', 'templates/skills.hbs']],
  ['codex/persona', ['sections/codex/persona.hbs']],
  ['cut-marker', ['templates/cut-marker.hbs']],
])('eject %s writes %j', (id, files) => {
  const dir = started();
  const { stdout } = promptc(dir, ['eject', id]);
  expect([...stdout.matchAll(/^wrote (.*)/gm)].map(([, file]) => file)).toEqual(files.map(path.normalize));
  expect(promptc(dir, ['check', '--strict']).status).toBe(0);
});

test('without a config, eject says how to use the file', () => {
  expect(promptc(folder(), ['eject', 'safety']).stdout).toContain('Add --sections sections');
});

test('eject offers the nearest id', () => {
  const { status, stderr } = promptc(folder(), ['eject', 'saftey']);
  expect(status).toBe(1);
  expect(stderr).toContain('Did you mean "safety"?');
});
