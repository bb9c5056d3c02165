import { resolveAgentSystemPromptConfig } from 'promptc';
import { expect, test } from 'vitest';
import { compile, faultsOf, section } from '../support/project.js';

const render = (body, facts = {}) =>
  compile({}, facts, {
    config: { prompt: { vars: { rules: [], language: 'English' } } },
    sections: { mine: section(body, 'cache: dynamic') },
  });

test.each([
  ['{{#each vars.rules}}{{vars.language}}{{/each}}', 'Write @root.vars.language'],
  ['{{#each turn.vars.orders}}{{#if tools.read}}x{{/if}}{{/each}}', 'Write @root.tools.read'],
  ['{{#with turn.vars.car}}{{model}}{{/with}}', "or this.model for the block's own value"],
  ['{{#if (eq session.chat "gruop")}}x{{/if}}', 'Did you mean "group"?'],
  ['{{#if (ne "ful" mode)}}x{{/if}}', 'Did you mean "full"?'],
])('%s, which would be wrong in silence, is an error', async (body, hint) => {
  const [fault] = await faultsOf(render(body));
  expect(fault.hint).toContain(hint);
});

test('inside an open value, this and @root say which level is meant', async () => {
  const body = '{{#each turn.vars.cars}}{{id}}: {{this.model}} in {{@root.vars.language}}{{/each}}';
  const { dynamic } = await render(body, { turn: { vars: { cars: [{ id: 1, model: 'T' }] } } });
  expect(dynamic).toContain('1: T in English');
});

test('the count of further faults in front matter has no hint', async () => {
  const keys = Array.from({ length: 110 }, (_, index) => `key${index}: 1`).join('\n');
  const faults = await faultsOf(compile({}, {}, { sections: { mine: section('Text.', `cache: stable\n${keys}`) } }));
  expect(faults.at(-1)).toMatchObject({ message: 'There are 10 more faults.', hint: undefined });
});

test('a config and an agent in one object are refused, not read as an empty config', () => {
  expect(() => resolveAgentSystemPromptConfig({ config: {}, agentId: 'main' })).toThrow('two arguments');
});

test.each([
  ['{{turn.vars.id}}\n{{json turn.vars.car}}\n  {{turn.vars.car}}', '"turn.vars.car" is a group of keys', 8, 5],
  ['{{turn.vars.id}}\n{{#with turn.vars}}{{xml parts}}{{/with}}', '"turn.vars.parts" is a list', 7, 26],
  ['{{turn.vars.id}}\n{{#each turn.vars.parts as |part|}}\n{{part}}{{/each}}', '"turn.vars.parts.0"', 8, 3],
  ['{{turn.vars.id}}\n{{join turn.vars.parts}}', '"turn.vars.parts.0"', 7, 8],
])('an object printed by %j gets a name and a line', async (body, words, line, column) => {
  const vars = { id: 1, car: { model: 'T' }, parts: [{ name: 'wheel' }] };
  expect(await faultsOf(render(body, { turn: { vars } }))).toMatchObject([
    { code: 'variable-unprintable', message: expect.stringContaining(words), line, column },
  ]);
});

test.each(['Answer {{"ok": true}}', 'Answer {{\n  "a": {{"b": 1}}\n}}'])(
  '%j gets a hint on literal braces',
  async (body) => {
    expect(await faultsOf(render(body))).toMatchObject([
      { code: 'template-syntax', line: 6, column: 8, hint: expect.stringContaining('Single braces are literal') },
    ]);
  },
);
