import { expect, test } from 'vitest';
import { compileConfig } from '../support/config.js';
import { faultsOf, section } from '../support/project.js';
import { compileSections, faultsIn, render } from '../support/sections.js';

const MiB = 1024 * 1024;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const named = (count, make) => Object.fromEntries(times(count, make));

const includes = (depth) => ({
  'promptc.yaml': '$include: 1.yaml',
  ...named(depth, (index) => [`${index + 1}.yaml`, index + 1 < depth ? `$include: ${index + 2}.yaml` : '']),
});
const partials = (depth, calls = 1) =>
  named(depth, (index) => [`p${index}`, index + 1 < depth ? `{{> p${index + 1}}}`.repeat(calls) : 'end']);

test.each([
  ['2 MiB', { 'promptc.yaml': '#'.repeat(2 * MiB + 1) }],
  ['2 MiB', { 'promptc.yaml': '', 'templates/a.hbs': 'x'.repeat(2 * MiB + 1) }],
  ['16 levels', includes(17)],
  ['1000 files', { 'promptc.yaml': `$include: [${times(1001, () => 'a.yaml')}]`, 'a.yaml': '' }],
  [
    '200000 values',
    { 'promptc.yaml': `a0: &a0 [x]\n${times(40, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n')}` },
  ],
  ['16 MiB', { 'promptc.yaml': `a: &a ${'x'.repeat(MiB)}\nb: [${times(20, () => '*a')}]` }],
  ['100 levels', { 'promptc.yaml': 'a: &a [*a]' }],
  ['100 levels', { 'promptc.json': `${'['.repeat(9999)}${']'.repeat(9999)}` }],
  ['passes a limit', { 'promptc.yaml': `${'['.repeat(9999)}${']'.repeat(9999)}` }],
])('a project is refused, naming "%s" (case %#)', async (limit, files) => {
  expect(await faultsOf(compileConfig(files))).toMatchObject([{ message: expect.stringContaining(limit) }]);
});

test.each(
  [
    ['limit of 16.', '{{> p0}}', partials(17)],
    ['200000 tags', '{{> p0}}', partials(12, 9)],
    ['10000 tags', '{{agent}}'.repeat(10_001)],
    ['10000 tags', '{{!}} '.repeat(10_001)],
    ['200000 in all', `{{and ${'mode '.repeat(99)}}}`.repeat(500)],
    ['10000 characters', `{{${'a.'.repeat(9999)}a}}`],
    ['100 levels', `${'{{#if agent}}'.repeat(101)}${'{{/if}}'.repeat(101)}`],
    ['100 levels', `{{not ${'(not '.repeat(1500)}agent${')'.repeat(1500)}}}`],
    ['200000 steps', `${'{{#each @root.session.tools}}'.repeat(8)}${'{{/each}}'.repeat(8)}`],
    ['16 MiB', `{{#wrap "a"}}${'{{vars.big}}'.repeat(400)}{{/wrap}}`],
    ['16 MiB', `{{json ${'(json '.repeat(60)}agent${')'.repeat(60)}}}`],
  ].map(([limit, body, templates]) => ({ limit, body, templates })),
)('a template is refused, naming $limit (case %#)', async ({ limit, body, templates }) => {
  expect(await faultsIn(body, { templates, vars: { big: 'x'.repeat(MiB) } })).toMatchObject([
    { message: expect.stringContaining(limit), file: expect.stringMatching(/\.hbs$/) },
  ]);
});

test('sections that each fit are refused once the prompt passes 16 MiB', async () => {
  const sections = named(17, (index) => [`s${index}`, section('{{vars.big}}')]);
  const faults = await faultsOf(compileSections(sections, { vars: { big: 'x'.repeat(MiB) } }));
  expect(faults).toMatchObject([{ code: 'prompt-too-large' }]);
});

test('what is just within the limits works', async () => {
  expect((await compileConfig({ 'promptc.yaml': '#'.repeat(2 * MiB) })).text).toContain('## Safety');
  expect((await compileConfig(includes(16))).text).toContain('## Safety');
  expect(await render('{{> p0}}', { templates: partials(16) })).toBe('end');
  expect(await render('{{vars.big}}'.repeat(16), { vars: { big: 'x'.repeat(MiB - 1) } })).toHaveLength(16 * MiB - 16);
  expect((await compileSections({ a: section('A', `cache: stable${'\n'.repeat(MiB)}`) })).text).toBe('A');
});

test('500 sections keep their order', async () => {
  const ids = times(500, (index) => `s${String(index).padStart(3, '0')}`);
  const prompt = await compileSections(Object.fromEntries(ids.toReversed().map((id) => [id, section(id)])));
  expect(prompt.text).toBe(ids.join('\n\n'));
});

test('of a flood of faults, a hundred are shown and the rest counted', async () => {
  const faults = await faultsOf(
    compileConfig({ 'promptc.yaml': `agents:\n list:\n${' - default: 1\n'.repeat(5000)}` }),
  );
  expect(faults).toHaveLength(101);
  expect(faults.at(-1).message).toBe('There are 4900 more faults.');
});
