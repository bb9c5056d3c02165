import { resolveGpt5SystemPromptContribution } from 'promptc';
import { expect, test } from 'vitest';
import { compile } from '../support/project.js';

const session = { model: 'openai/gpt-5.5' };
const CONTRACT = '<completion_contract>';
const STYLE = '## Interaction Style';
const ADVICE = 'Use a heartbeat to do real work';

test.each([
  ...['gpt-5', 'GPT-5.5', 'openai/gpt-5-mini', 'x:gpt-5.4'].map((model) => [model, true]),
  ...['codex', 'codex-cli', 'azure-openai', 'Azure-OpenAI-Responses'].map((provider) => [`${provider}/gpt-5`, true]),
  ...['gpt-50', 'gpt-5o', 'gpt5', 'my-gpt-5', 'gpt-5:free', 'gpt-6', undefined].map((model) => [model, false]),
  ['openrouter/openai/gpt-5', false],
])('the model %s has the overlay: %s', async (model, hasOverlay) => {
  expect(resolveGpt5SystemPromptContribution({ model }) !== undefined).toBe(hasOverlay);
  expect((await compile({}, { session: { model } })).stable.includes(CONTRACT)).toBe(hasOverlay);
});

test('the contract and style are stable, and the advice comes only on a heartbeat, in the dynamic half', async () => {
  const usual = await compile({}, { session });
  const heartbeat = await compile({}, { session, turn: { trigger: 'heartbeat' } });
  expect(usual.stable).toContain(STYLE);
  expect(usual.text).not.toContain(ADVICE);
  expect(heartbeat.dynamic).toContain(ADVICE);
  expect(heartbeat.stable).toBe(usual.stable);
});

test.each([
  ['off', (personality) => ({ agents: { defaults: { promptOverlays: { gpt5: { personality } } } } })],
  ['off', (personality) => ({ plugins: { entries: { openai: { config: { personality } } } } })],
  ['on', (personality) => ({ plugins: { entries: { openai: { config: { personality } } } } })],
])('personality %s decides the style and the advice, never the contract (%#)', async (personality, configWith) => {
  const { text } = await compile({}, { session, turn: { trigger: 'heartbeat' } }, { config: configWith(personality) });
  const isFriendly = personality === 'on';
  expect([CONTRACT, STYLE, ADVICE].map((part) => text.includes(part))).toEqual([true, isFriendly, isFriendly]);
});

test.each(['friendly', 'off'])(
  'as an ordinary contribution, %s, it gives the same stable half',
  async (personality) => {
    const config = { agents: { defaults: { promptOverlays: { gpt5: { personality } } } } };
    const plugins = [
      { name: 'own', contribute: () => resolveGpt5SystemPromptContribution({ ...session, personality }) },
    ];
    const { stable } = await compile({}, { session: { ...session, tools: ['read'] } }, { config });
    for (const model of ['other/model', session.model])
      expect((await compile({}, { session: { model, tools: ['read'] } }, { config, plugins })).stable).toBe(stable);
  },
);

test('its wording is a template that a user can replace', async () => {
  const { stable } = await compile({}, { session }, { templates: { 'gpt5-contract': 'My contract.' } });
  expect(stable).toContain('My contract.');
  expect(stable).not.toContain(CONTRACT);
});

test.each([['gpt-5'], [{ modelId: 'gpt-5' }], [{ model: 'gpt-5', personality: false }]])('%j is refused', (options) => {
  expect(() => resolveGpt5SystemPromptContribution(options)).toThrow(/option/);
});
