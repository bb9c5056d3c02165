import { expect, test } from 'vitest';
import { codesOf, compile, fileOf, section, sectionOf } from '../support/project.js';

const NOTES = {
  'notes/a.md': 'Note A.',
  'notes/deep/b.md': 'Note B.',
  'notes/photo.png': Buffer.from([0xff, 0]),
  'notes-old.md': 'Old.',
};
const withEntries = (files, facts = {}) => compile(NOTES, facts, { config: { prompt: { files } } });

test.each(['notes', 'notes/', './Notes/'])('the folder %s stands for all its Markdown files', async (path) => {
  const prompt = await withEntries([{ path }]);
  expect(prompt.stable).toMatch(/Note A\.[\s\S]*Note B\./);
  expect(codesOf(prompt)).toEqual([]);
});

test('a private folder keeps all that is in it from a group, whatever else names the files', async () => {
  const entries = [{ path: 'notes/', private: true }, { path: '**/*.md' }];
  const prompt = await withEntries(entries, { session: { chat: 'group' }, files: { 'notes/new.txt': 'Note C.' } });
  expect(prompt.text).not.toMatch(/Note [ABC]/);
  expect(prompt.text).toContain('Old.');
});

test.each(['!notes/a.md', '!**/a.*'])('%s leaves a file out', async (path) => {
  const prompt = await withEntries([{ path: 'notes' }, { path }]);
  expect([fileOf(prompt, 'notes/a.md').status, fileOf(prompt, 'notes/deep/b.md').status]).toEqual([
    'omitted',
    'included',
  ]);
});

test.each([
  [['!gpt-*'], 'openai/gpt-5', 'omitted'],
  [['!gpt-*'], 'anthropic/claude', 'included'],
  [['!gpt-*'], undefined, 'included'],
  [['openai/*', '!*-mini'], 'openai/gpt-5-mini', 'omitted'],
  [['openai/*', '!*-mini'], 'openai/gpt-5', 'included'],
])('models: %j, with the model %s, is %s', async (models, model, status) => {
  const sections = { mine: section('Text.', `cache: stable\nmodels: ${JSON.stringify(models)}`) };
  expect(sectionOf(await compile({}, { session: { model } }, { sections }), 'mine').status).toBe(status);
});

test("a caller's file that is undefined is left out", async () => {
  expect((await compile({ 'USER.md': 'On disk.' }, { files: { 'USER.md': undefined } })).stable).toContain('On disk.');
});

test("a hook's text takes the place of a missing file's marker", async () => {
  const add = ({ context }) => context.bootstrapFiles.push({ name: 'SOUL.md', path: 'SOUL.md', content: 'Hooked.' });
  const { stable } = await compile({}, {}, { plugins: [{ name: 'a', hooks: { 'agent:bootstrap': add } }] });
  expect(stable).toContain('Hooked.');
  expect(stable).not.toContain('SOUL.md is missing');
});

test('a file with no room at all gets a marker, not an empty wrapper', async () => {
  const config = { agents: { defaults: { bootstrapTotalMaxChars: 1 } } };
  const { stable } = await compile({ 'AGENTS.md': 'A rule.', 'SOUL.md': 'Be kind.' }, {}, { config });
  expect(stable).toContain('[SOUL.md is left out, for lack of room.]');
});
