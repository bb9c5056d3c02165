import { describe, expect, test } from 'vitest';
import { codesOf, compile, faultsOf, fileOf, section, sectionOf, skill, skillOf } from '../support/project.js';
import { compileSections } from '../support/sections.js';

const at = (order, cache, body) => `---\norder: ${order}\ncache: ${cache}\npromptModes: [full]\n---\n${body}\n`;
const stable = (body, keys) => section(body, `cache: stable\n${keys}`);

test('sections sort by cache side, order and id, and one blank line joins them', async () => {
  const prompt = await compileSections({
    early: at(1, 'dynamic', 'D'),
    b: at(100, 'stable', '\n\nB\n\n'),
    a: at(100, 'stable', 'A'),
    first: at(20, 'stable', '  F'),
    between: at(20.5, 'stable', 'G'),
  });
  expect(prompt).toMatchObject({ stable: '  F\n\nG\n\nA\n\nB', dynamic: 'D', text: '  F\n\nG\n\nA\n\nB\n\nD' });
});

describe('a section is included or omitted, with the reason', () => {
  const tools = (...names) => ({ session: { tools: names } });
  const model = (name) => ({ session: { model: name } });
  test.each([
    ['when: [tools.a, tools.b]', tools('a', 'b')],
    ['unless: [tools.a, tools.b]', tools('c')],
    ['when: [tools.a]\nunless: [session.shared]', tools('a')],
    ['when:', {}],
    ['models: [gpt-5*]', model('openai/GPT-5.5')],
    ['models: [other, openai/*]', model('openrouter/openai/gpt-5')],
    ['enabled: true', { mode: 'minimal' }],
  ])('%j includes it', async (keys, facts) => {
    expect((await compileSections({ mine: stable('X', keys) }, { facts })).text).toBe('X');
  });

  test.each([
    ['when: [tools.a, tools.b]', tools('a'), 'It needs tools.b, which comes from session.tools.'],
    ['when: [session.tools]', tools(), 'It needs session.tools.'],
    ['when: [tools.constructor]', tools('a'), 'tools.constructor'],
    ['unless: [tools.a, tools.b]', tools('b'), 'when tools.b is set'],
    ['when: [settings.timezone]', {}, 'agents.defaults.userTimezone'],
    ['models: [gpt-5*]', model('anthropic/claude'), 'session.model'],
    ['models: ["*"]', {}, 'session.model'],
    ['enabled: false', {}, 'enabled: false'],
    ['enabled: true', { mode: 'none' }, 'promptModes'],
  ])('%j omits it', async (keys, facts, reason) => {
    const prompt = await compileSections({ mine: stable('X', keys) }, { facts });
    expect(prompt.text).toBe('');
    expect(sectionOf(prompt, 'mine')).toMatchObject({ status: 'omitted', reason: expect.stringContaining(reason) });
  });

  test('a blank result names the settings that it depends on', async () => {
    const prompt = await compileSections({ mine: section('{{#if model}}X{{/if}} \n') });
    expect(sectionOf(prompt, 'mine').reason).toBe('It has no text for this run. That depends on session.model.');
  });
});

describe('breakpoints', () => {
  const marked = (body) => stable(body, 'breakpoint: true');

  test('give the offset at which the section starts, unless it opens the prompt', async () => {
    const prompt = await compileSections({ a: marked('AAA'), b: section('B'), c: marked('C') });
    expect(prompt.breakpoints.map((offset) => prompt.stable.slice(offset))).toEqual(['C']);
  });

  test.each([
    ['breakpoint-excess', { a: marked('A'), b: marked('B'), c: marked('C') }],
    ['breakpoint-dynamic', { a: section('A', 'cache: dynamic\nbreakpoint: true') }],
  ])('are refused with %s', async (code, sections) => {
    expect((await faultsOf(compileSections(sections)))[0]).toMatchObject({ code, line: 5 });
  });
});

describe('over the built-ins', () => {
  const ids = (prompt) => prompt.sections.map(({ id }) => id);
  const included = (prompt) => prompt.sections.filter(({ status }) => status === 'included').map(({ id }) => id);

  test('the same id replaces the text and keeps the place', async () => {
    const prompt = await compile({}, {}, { sections: { safety: 'Be kind.' } });
    expect(prompt.stable).toContain('\n\nBe kind.\n\n');
    expect(prompt.stable).not.toContain('## Safety');
    expect(ids(prompt)).toEqual(ids(await compile()));
    expect(sectionOf(prompt, 'safety').source).toBe('sections/safety.hbs');
  });

  test('super includes the original, and the keys that are given win', async () => {
    const sections = { safety: '---\norder: -1\n---\nBefore.\n{{> super}}\nAfter.' };
    expect((await compile({}, {}, { sections })).stable).toMatch(/^Before\.\n## Safety\n.+\nAfter\.\n\n/);
  });

  test('an inherited condition holds until it is cleared', async () => {
    const facts = { session: { tools: [] } };
    const statusWith = async (source) =>
      sectionOf(await compile({}, facts, { sections: { 'self-update': source } }), 'self-update').status;
    expect(await statusWith('X')).toBe('omitted');
    expect(await statusWith('---\nwhen: []\n---\nX')).toBe('included');
  });

  test('enabled: false removes a built-in quietly, and an empty file with a warning', async () => {
    const removed = await compile({}, {}, { sections: { safety: '---\nenabled: false\n---\n' } });
    const emptied = await compile({}, {}, { sections: { safety: '' } });
    expect(removed.text).not.toContain('## Safety');
    expect(emptied.text).toBe(removed.text);
    expect(codesOf(removed)).not.toContain('section-empty');
    expect(codesOf(emptied)).toContain('section-empty');
  });

  test('a replaced partial serves the built-in sections, and can extend the original', async () => {
    const prompt = await compile({ 'AGENTS.md': 'Rules.' }, {}, { templates: { file: '# {{path}}\n{{> super}}' } });
    expect(prompt.stable).toContain('# AGENTS.md\n<file path="AGENTS.md">\nRules.\n</file>');
  });

  test('a replaced marker is used, and checked against its own input', async () => {
    const config = { agents: { defaults: { bootstrapMaxChars: 300 } } };
    const withMarker = (marker) =>
      compile({ 'AGENTS.md': 'word\n'.repeat(200) }, {}, { config, templates: { 'cut-marker': marker } });
    expect((await withMarker('<<cut {{path}}>>')).stable).toContain('<<cut AGENTS.md>>');
    expect((await faultsOf(withMarker('{{turn.channel}}')))[0].code).toBe('variable-unknown');
  });

  test('prompt.builtins keeps the listed ids, and what then goes unprinted is reported', async () => {
    const files = { 'AGENTS.md': 'Rules.', 'skills/tea/SKILL.md': skill('tea', 'Brews.') };
    const prompt = await compile(files, {}, { config: { prompt: { builtins: ['safety'] } } });
    expect(included(prompt)).toEqual(['safety']);
    expect(sectionOf(prompt, 'tooling').reason).toContain('prompt.builtins');
    expect([fileOf(prompt, 'AGENTS.md').status, skillOf(prompt, 'tea').status]).toEqual(['omitted', 'omitted']);
    expect(prompt.diagnostics.length).toBeGreaterThan(0);
  });

  test('prompt.builtins: plain has nothing of OpenClaw, and no markers for missing files', async () => {
    const prompt = await compile({ 'AGENTS.md': 'Rules.' }, {}, { config: { prompt: { builtins: 'plain' } } });
    expect(prompt.text).toContain('Rules.');
    expect(prompt.text).not.toMatch(/openclaw|is missing|sessions_spawn/i);
  });

  test('a misspelt id is offered the right one', async () => {
    const [listed] = await faultsOf(compile({}, {}, { config: { prompt: { builtins: ['safty'] } } }));
    const [named] = await faultsOf(compile({}, {}, { sections: { safty: 'Be kind.' } }));
    expect(listed.hint).toBe('Did you mean "safety"?');
    expect(named.hint).toContain('name the file safety.hbs');
  });

  test('codex/ holds the sections of that harness alone', async () => {
    const options = { sections: { 'codex/mine': section('For Codex.'), mine: section('For the rest.') } };
    const found = async (harness) => (await compile({}, { harness }, options)).text.match(/For (Codex|the rest)\./g);
    expect(await found('codex')).toEqual(['For Codex.']);
    expect(await found('default')).toEqual(['For the rest.']);
  });
});
