import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { createCompiler } from 'promptc';
import { test } from 'vitest';
import { expectEqual } from '../support/equal.js';
import { folder, link, section, skill, write } from '../support/project.js';

const gated = (name, gates) => skill(name, `Does ${name}.`, `metadata: { openclaw: ${gates} }\n`);
const config = (maxChars) => `
agents:
  defaults: { userTimezone: UTC, workspace: one, bootstrapMaxChars: ${maxChars} }
  list:
    - { id: main }
    - { id: scout, workspace: one, skills: [tea] }
prompt:
  vars: { tone: calm }
  files: [{ path: slack.md, cache: dynamic, channels: [slack] }]
`;

const FILES = {
  'promptc.yaml': config(20000),
  'sections/tone.hbs': section('Be {{vars.tone}}.'),
  'one/AGENTS.md': 'Rules of one.',
  'one/MEMORY.md': 'Memory of one.',
  'one/HEARTBEAT.md': 'Check the oven.',
  'one/slack.md': 'Use threads.',
  'one/memory/2027-01-02.md': 'Baked bread.',
  'one/skills/tea/SKILL.md': skill('tea', 'Brews.'),
  'one/skills/mac/SKILL.md': gated('mac', '{ os: [darwin] }'),
  'one/skills/kettle/SKILL.md': gated('kettle', '{ requires: { bins: [kettle], env: [WATER] } }'),
  'one/skills/diary/SKILL.md': link('../../MEMORY.md'),
  'two/AGENTS.md': 'Rules of two.',
  'two/skills/tea/SKILL.md': skill('tea', 'Brews otherwise.'),
};

/** Each writes a file, or removes it. */
const EDITS = [
  ['promptc.yaml', config(8)],
  ['promptc.yaml', config(20000)],
  ['sections/tone.hbs', section('Stay {{vars.tone}}.')],
  ['sections/tone.hbs', undefined],
  ['templates/skills-full.hbs', '{{#each skills}}{{name}} {{/each}}'],
  ['one/AGENTS.md', 'Rules of ONE.'],
  ['one/MEMORY.md', 'Memory of one, and more.'],
  ['one/HEARTBEAT.md', undefined],
  ['one/memory/2027-01-02.md', 'Baked a cake.'],
  ['one/skills/tea/SKILL.md', skill('tea', 'Steeps.')],
  ['one/skills/new/SKILL.md', skill('new', 'Is new.')],
];

/** The values of each fact. A step changes one of them, so that a cache that overlooks it is caught out. */
const FACTS = {
  agent: ['main', 'scout'],
  mode: ['full', 'minimal', 'none'],
  harness: ['default', 'codex'],
  workspace: ['one', 'two'],
  files: [{ 'USER.md': 'Ann.' }, { 'USER.md': 'Bo.' }],
  'host.os': ['linux', 'darwin'],
  'host.bins': [['kettle'], []],
  'host.env': [['WATER'], []],
  'session.kind': ['main', 'cron'],
  'session.chat': ['direct', 'group'],
  'session.owner': [true, false],
  'session.model': ['openai/gpt-5.5', 'anthropic/claude'],
  'session.tools': [['read'], [{ name: 'read', input_schema: { a: 1 } }], [{ name: 'read', input_schema: { b: 2 } }]],
  'session.sandbox': [{ access: 'rw' }, { access: 'none', workdir: '/box' }],
  'session.lightweight': [true, false],
  'session.vars': [{ tone: 'dry' }, { tone: 'warm' }],
  'turn.channel': ['slack', 'telegram'],
  'turn.trigger': ['heartbeat', 'new'],
  'plugin.prefix': ['Prefix A.', 'Prefix B.'],
  'plugin.suffix': ['Suffix A.', 'Suffix B.'],
  'plugin.file': ['Hooked A.', 'Hooked B.'],
};

const pluginFor = (state) => ({
  name: 'moody',
  contribute() {
    const { prefix, suffix } = state.plugin;
    return { stablePrefix: prefix, dynamicSuffix: () => suffix };
  },
  hooks: {
    'agent:bootstrap'({ context }) {
      if (state.plugin.file) context.bootstrapFiles.push({ path: 'hooked.md', content: state.plugin.file });
    },
  },
});

const settings = Object.entries(FACTS).flatMap(([key, values]) => values.map((value) => ({ key, value })));
const step = fc.oneof(
  { weight: 12, arbitrary: fc.constantFrom(...settings) },
  { weight: 4, arbitrary: fc.constantFrom(...Object.keys(FACTS)).map((key) => ({ key })) },
  { weight: 1, arbitrary: fc.constantFrom(...EDITS).map((edit) => ({ edit })) },
);

/** A compiler trusts no file that has only just changed, so its caches come into play once this has passed. */
const settle = () => setTimeout(25);

test('over any sequence of facts and edits, a warm compiler gives what a fresh one does', async () => {
  const holds = async (steps, hasPlugin) => {
    const dir = folder(FILES);
    const state = { session: { chat: 'direct', owner: true }, turn: {}, host: {}, plugin: {} };
    state.turn.now = '2027-01-02T09:00:00Z';
    const options = { config: path.join(dir, 'promptc.yaml'), plugins: hasPlugin ? [pluginFor(state)] : [] };
    await settle();
    const warm = await createCompiler(options);
    for (const { key, value, edit } of steps) {
      if (edit) {
        if (edit[1] === undefined) fs.rmSync(path.join(dir, edit[0]), { force: true });
        else write(dir, Object.fromEntries([edit]));
        await settle();
      } else {
        const [group, name] = key.split('.');
        state[group] = name ? { ...state[group], [name]: value } : value;
      }
      const { plugin: _, workspace, ...rest } = state;
      const facts = { ...rest, workspace: workspace && path.join(dir, workspace) };
      const outcomeOf = (compiler) => compiler.compile(facts).catch(({ diagnostics }) => diagnostics);
      expectEqual(await outcomeOf(warm), await outcomeOf(await createCompiler(options)));
    }
  };
  const steps = fc.array(step, { minLength: 30, maxLength: 30 });
  await fc.assert(fc.asyncProperty(steps, fc.boolean(), holds), { seed: 1, numRuns: 25, endOnFailure: true });
});
