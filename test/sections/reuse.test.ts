import { createCompiler } from 'promptc';
import { expect, test } from 'vitest';
import { folder, section } from '../support/project.js';

const CONFIG = `
prompt:
  files:
    - { path: always.md, cache: dynamic }
    - { path: slack.md, cache: dynamic, channels: [slack] }
`;
const SESSION = { chat: 'direct', owner: true };

test.each([
  '{{#each files.dynamic}}{{path}} {{/each}}',
  '{{#each files.dynamic}}{{#if (eq path "slack.md")}}{{@root.turn.extra}}{{/if}}{{/each}}',
  '{{#with @root as |all|}}{{all.turn.channel}}{{/with}}',
  '{{> mine note="x"}}',
  '{{json this}}',
])('a dynamic section that reads %s prints on each turn what a fresh session would', async (body) => {
  const workspace = folder({
    'promptc.yaml': CONFIG,
    'always.md': 'Always.',
    'slack.md': 'On Slack.',
    'sections/mine.hbs': section(body, 'cache: dynamic'),
    'templates/mine.hbs': '{{note}} {{turn.extra}}',
  });
  const open = async () =>
    (await createCompiler({ config: `${workspace}/promptc.yaml`, workspace, hermetic: true })).prepare({
      session: SESSION,
    });
  const kept = await open();
  for (const [at, channel] of ['discord', 'signal', 'slack', 'slack', 'discord'].entries()) {
    const turn = { channel, extra: `Message ${at}.` };
    expect(kept.render(turn)).toEqual((await open()).render(turn));
  }
});

test('a variable that the caller changes in place between turns is printed as it is now', async () => {
  const sections = { mine: section('{{turn.vars.order.state}}', 'cache: dynamic') };
  const prepared = await (await createCompiler({ sections, hermetic: true })).prepare();
  const vars = { order: { state: 'Packed.' } };
  expect(prepared.render({ vars }).dynamic).toContain('Packed.');
  vars.order.state = 'Shipped.';
  expect(prepared.render({ vars }).dynamic).toContain('Shipped.');
});

test("a change to one prompt's segments does not reach the next", async () => {
  const compiler = await createCompiler({ workspace: folder({ 'HEARTBEAT.md': 'Water the fern.' }), hermetic: true });
  const originOf = async () => (await compiler.compile()).segments.find(({ id }) => id === 'file:HEARTBEAT.md').origin;
  Reflect.set(await originOf(), 'name', 'other');
  expect((await originOf()).name).toBe('HEARTBEAT.md');
});

test('a path that the caller adds to its list between turns brings its rule', async () => {
  const workspace = folder({ '.git/': '', '.claude/rules/r.md': '---\npaths: ["*.ts"]\n---\nUse strict types.' });
  const compiler = await createCompiler({ config: { prompt: { builtins: 'coding' } }, workspace, hermetic: true });
  const prepared = await compiler.prepare();
  const paths = ['a.md'];
  expect(prepared.render({ paths }).text).not.toContain('Use strict types.');
  paths.push('a.ts');
  expect(prepared.render({ paths }).text).toContain('Use strict types.');
});
