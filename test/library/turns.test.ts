import fc from 'fast-check';
import { createCompiler } from 'promptc';
import { expect, test } from 'vitest';
import { folder, section } from '../support/project.js';

/** Each way in which a template can come to read a fact of the turn. */
const BODIES = [
  '{{#if turn.channel}}On {{turn.channel}}.{{else}}Thinking is {{turn.thinking}}.{{/if}}',
  '{{#with turn as |now|}}{{trigger}}, {{now.thinking}}{{/with}}',
  '{{#each session.tools}}{{name}} on {{@root.turn.channel}} with {{../turn.thinking}} {{/each}}',
  '{{> reader turn}} {{> rooted word="x"}}',
  '{{#if (eq turn.channel "slack")}}{{turn.extra}} {{join turn.capabilities}}{{/if}}',
  '{{#each files.dynamic}}{{path}}{{/each}} {{truncation.notice}}',
  '{{json turn}}',
];

const optional = (...values) => fc.constantFrom(undefined, ...values);
const turns = fc.record({
  trigger: optional('heartbeat'),
  channel: optional('slack', 'discord', 'signal', 'matrix', 'irc'),
  thinking: optional('low', 'medium', 'high'),
  extra: optional('One.', 'Two.'),
  capabilities: optional([], ['inlineButtons']),
});

test('no turn shows in the prompt of a later one, however a section reads it', async () => {
  const options = {
    workspace: folder({ 'HEARTBEAT.md': 'Water the plants.' }),
    hermetic: true,
    sections: Object.fromEntries(BODIES.map((body, index) => [`own-${index}`, section(body, 'cache: dynamic')])),
    templates: { reader: '{{channel}}', rooted: '{{word}} {{turn.thinking}}' },
  };
  const prepare = async () => (await createCompiler(options)).prepare({ session: { chat: 'direct', owner: true } });
  const warm = await prepare();
  const property = fc.asyncProperty(turns, async (turn) => {
    expect(warm.render(turn)).toEqual((await prepare()).render(turn));
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
});
