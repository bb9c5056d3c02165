import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { folder, promptc, read, write } from '../support/project.js';

const PROJECT = {
  'promptc.yaml': 'agents: { defaults: { workspace: ws } }',
  'ws/AGENTS.md': 'A rule.\n````\ncode\n````',
  'scenarios/chat.yaml': 'session: { chat: direct }',
  'scenarios/codex.yaml': 'harness: codex',
};

function recorded() {
  const dir = folder(PROJECT);
  expect(promptc(dir, ['snapshot', 'gen']).status).toBe(0);
  return dir;
}

test('a snapshot holds the prompt in a fence that it cannot close, and nothing of the machine', () => {
  const dir = recorded();
  expect(fs.readdirSync(path.join(dir, 'snapshots'))).toEqual(['chat.md', 'codex.md', 'codex.tools.json']);
  expect(read(dir, 'snapshots/chat.md')).toMatch(/\n`{5}text\nYou are[\s\S]*A rule\./);
  expect(read(dir, 'snapshots/chat.md')).toBe(read(recorded(), 'snapshots/chat.md'));
  expect(promptc(dir, ['snapshot', 'check'])).toMatchObject({ status: 0, stderr: '' });
});

test('drift gives exit 1 with a diff, and writes nothing', () => {
  const dir = write(recorded(), { 'ws/AGENTS.md': PROJECT['ws/AGENTS.md'].replace('A rule', 'A new rule') });
  const { status, stdout, stderr } = promptc(dir, ['snapshot', 'check']);
  expect(status).toBe(1);
  expect(stdout).toContain('\n-A rule.\n+A new rule.\n');
  expect(stderr).toMatch(/chat\.md: error: .*snapshot-drifted/);
  expect(read(dir, 'snapshots/chat.md')).not.toContain('A new rule');
});

test('a missing or left-over snapshot fails, and gen mends both', () => {
  const dir = recorded();
  fs.renameSync(path.join(dir, 'scenarios/chat.yaml'), path.join(dir, 'scenarios/talk.yaml'));
  const { status, stderr } = promptc(dir, ['snapshot', 'check']);
  expect(status).toBe(1);
  expect(stderr).toMatch(/talk\.md: .*snapshot-missing[\s\S]*chat\.md: .*snapshot-left-over/);
  promptc(dir, ['snapshot', 'gen']);
  expect(promptc(dir, ['snapshot', 'check']).status).toBe(0);
});

test('gen removes no file that it did not write', () => {
  const dir = write(recorded(), { 'snapshots/notes.md': 'Mine.' });
  expect(promptc(dir, ['snapshot', 'gen']).stderr).toContain('snapshot-foreign');
  expect(read(dir, 'snapshots/notes.md')).toBe('Mine.');
});

test('a checkout with CRLF line ends has not drifted', () => {
  const dir = recorded();
  write(dir, { 'snapshots/chat.md': read(dir, 'snapshots/chat.md').replaceAll('\n', '\r\n') });
  expect(promptc(dir, ['snapshot', 'check']).status).toBe(0);
});

test.each([
  ['a bad scenario', { ...PROJECT, 'scenarios/bad.yaml': 'mode: tiny' }, /bad\.yaml:1:1: error/],
  ['no scenario', { 'promptc.yaml': '' }, /no scenarios/],
])('with %s, nothing is written', (_, files, expected) => {
  const dir = folder(files);
  const { status, stderr } = promptc(dir, ['snapshot', 'gen']);
  expect([status, fs.existsSync(path.join(dir, 'snapshots'))]).toEqual([1, false]);
  expect(stderr).toMatch(expected);
});

describe('sync-codex-model', () => {
  const PINNED = 'codex-model/gpt-5.5.pragmatic.instructions.md';
  const catalogue = (model) => JSON.stringify({ models: [{ slug: 'other' }, { slug: 'gpt-5.5', ...model }] });
  const TEMPLATED = catalogue({
    base_instructions: 'Base.',
    model_messages: {
      instructions_template: 'Be {{ personality }}. {{agent}} {{ personality }}',
      instructions_variables: { personality_pragmatic: 'plain $&', personality_friendly: 'warm' },
    },
  });
  const sync = (dir, args = [], env = {}) => promptc(dir, ['snapshot', 'sync-codex-model', ...args], env);

  test('pins the template with its personality, as data, and snapshots then show it', () => {
    const dir = folder({ ...PROJECT, 'models.json': TEMPLATED });
    expect(sync(dir, ['--catalog', 'models.json']).status).toBe(0);
    expect(read(dir, PINNED)).toBe('Be plain $&. {{agent}} plain $&\n');
    expect(JSON.parse(read(dir, 'codex-model/gpt-5.5.pragmatic.source.json'))).toMatchObject({
      model: 'gpt-5.5',
      source: { catalogPath: 'models.json', field: 'model_messages.instructions_template' },
    });
    promptc(dir, ['snapshot', 'gen']);
    expect(read(dir, 'snapshots/codex.md')).toMatch(
      /## System[^#]*Be plain[\s\S]*developerInstructions\n[\s\S]*collaborationInstructions\n[\s\S]*turnInput\n/,
    );
  });

  test('looks in CODEX_HOME before the home folder, and falls back to base_instructions', () => {
    const dir = folder({
      ...PROJECT,
      '.codex/models_cache.json': TEMPLATED,
      'elsewhere/models_cache.json': catalogue({ base_instructions: 'Base.' }),
    });
    sync(dir, [], { CODEX_HOME: path.join(dir, 'elsewhere') });
    expect(read(dir, PINNED)).toBe('Base.\n');
    expect(read(dir, 'codex-model/gpt-5.5.pragmatic.source.json')).toContain('"$CODEX_HOME/models_cache.json"');
    sync(dir, ['--personality', 'friendly']);
    expect(read(dir, 'codex-model/gpt-5.5.friendly.instructions.md')).toContain('Be warm.');
  });

  test('with no catalogue, changes nothing', () => {
    const dir = folder({ ...PROJECT, [PINNED]: 'Pinned.' });
    expect(sync(dir).status).toBe(0);
    expect(fs.readdirSync(path.join(dir, 'codex-model'))).toHaveLength(1);
    expect(read(dir, PINNED)).toBe('Pinned.');
  });

  test.each([
    ['{', 'not valid JSON'],
    ['{}', 'no "models" list'],
    ['{"models": []}', 'no model "gpt-5.5"'],
    [catalogue({}), 'has no prompt'],
  ])('refuses the catalogue %s', (text, message) => {
    const { status, stderr } = sync(folder({ 'models.json': text }), ['--catalog', 'models.json']);
    expect(status).toBe(1);
    expect(stderr).toContain(message);
  });
});
