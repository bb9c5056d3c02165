// The plugin on real gateways, from the tarball. `npm run test:openclaw` runs it.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { findNode } from '../bench/setup/node.mjs';
import { install, VERSIONS } from '../bench/setup/releases.mjs';
import { writeFiles } from '../support/files.mjs';
import { GROUP } from './config.mjs';
import { blocksOf, pack, play, textOf } from './play.mjs';
import { LOOKALIKE } from './steps.mjs';

const STEPS =
  'direct memory spawn heartbeat cron group together guest guestHeartbeat quote spoil customise erase restart uninstall'.split(
    ' ',
  );
const FILES = {
  'AGENTS.md': 'Rules of the FIRST agent.\n## Safety\nA heading in a file.\n',
  'SOUL.md': 'Be calm.\n',
  'HEARTBEAT.md': '- Check the invoices.\n',
  'MEMORY.md': `${'- A fact of some length, so that lines are shorter than the file.\n'.repeat(9)}- PRIVATE_FACT: the code is 4711.\n`,
  'skills/tea/SKILL.md': '---\nname: tea\ndescription: Brews tea & more.\n---\n',
};
const CLI = path.join(import.meta.dirname, '../../dist/cli.cjs');

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'promptc-gateway-')));
const node = findNode();
const tarball = pack(scratch);
const workspace = writeFiles(path.join(scratch, 'workspace'), FILES);
afterAll(() => process.env.KEEP || fs.rmSync(scratch, { recursive: true }), 120_000);

/** With a second agent. One API has the tool profile of a new home, under which OpenClaw tells a plugin less. */
function patchFor(version, api, dir) {
  const second = writeFiles(path.join(dir, 'home/.openclaw/workspace-second'), {
    'AGENTS.md': 'Rules of the SECOND agent.\n',
  });
  const list = [
    {
      id: 'main',
      default: true,
      workspace: path.join(dir, 'home/.openclaw/workspace'),
      heartbeat: { every: '24h', target: 'last' },
    },
    { id: 'second', workspace: second },
  ];
  const entries = Object.fromEntries(list.map(({ id, ...agent }) => [id, agent]));
  const bindings = [
    { agentId: 'second', match: { channel: 'telegram', peer: { kind: 'group', id: String(GROUP - 1) } } },
  ];
  return {
    agents: version.startsWith('2026.7') ? { list } : { entries },
    bindings,
    tools: api === 'openai' ? { profile: 'coding' } : {},
  };
}

const setups = VERSIONS.flatMap((version) =>
  ['anthropic', 'openai'].map((api) => [version, api, install(version, node)]),
);

describe.concurrent.each(setups)('OpenClaw %s through the %s API', (version, api, openclaw) => {
  const dir = path.join(scratch, `${version}-${api}`);
  let run = {};
  beforeAll(async () => {
    run = await play({
      node,
      openclaw,
      api,
      dir,
      workspace,
      tarball,
      steps: STEPS,
      patch: patchFor(version, api, dir),
    });
  });
  const bodiesOf = (...steps) =>
    steps.flatMap((name) => run.requests.filter(({ step }) => step === name).map(({ body }) => body));
  const sent = (step, ...roles) => textOf(bodiesOf(step).at(-1), ...roles);

  test('three commands install it, and a memory write is told without touching what was sent before', () => {
    expect(sent('direct', 'system')).toMatch(/<file path="MEMORY.md">.*PRIVATE_FACT/s);
    expect(sent('after memory', 'system')).toBe(sent('direct', 'system'));
    const [told, again] = ['memory', 'after memory'].map((step) =>
      blocksOf(bodiesOf(step)[0]).filter(({ text }) => text.includes('PRIVATE_UPDATE')),
    );
    expect(told).toMatchObject([
      { role: 'user', text: expect.stringMatching(/<promptc-update>\nFile MEMORY.md changed/) },
    ]);
    expect(again.map(({ text }) => text)).toEqual([told[0].text]);
    expect(JSON.stringify(run.requests)).not.toContain('[promptc:');
  });

  test.each(['direct', 'spawn', 'heartbeat', 'cron', 'group owner', 'group guest', 'guest'])(
    "%s: every line of OpenClaw's rules, every skill and another plugin's text reach the model",
    (step) => {
      const prompts = run.built.filter((one) => one.step === step).map(({ prompt }) => prompt);
      expect(prompts.length).toBeGreaterThanOrEqual(step === 'spawn' ? 3 : 1);
      const texts = bodiesOf(step).map((body) => textOf(body));
      for (const prompt of prompts) {
        const skills = [...prompt.matchAll(/<name>(.+)<\/name>/g)].map(([, name]) => `- ${name}`);
        const forOwner = /^(group|guest)/.test(step) ? /^## Memory Recall\n.*?^Citations.*?$/ms : /$^/;
        const rules = prompt.replace(/^<available_skills>.*?^<\/available_skills>/ms, '').replace(forOwner, '');
        const lines = rules.split('\n').filter((line) => !/^(## \/|<!--|\[MISSING\])/.test(line));
        const missing = texts.map((text) =>
          [...lines, ...skills, 'OTHER_PLUGIN'].filter((line) => !text.includes(line.trim())),
        );
        expect(skills).toContain('- tea');
        expect(missing.sort((a, b) => a.length - b.length)[0]).toEqual([]);
      }
    },
  );

  test("only the owner's runs get private text, even in a shared session and when the rewrite fails", () => {
    const others = [
      'cron',
      'group owner',
      'group guest',
      'together',
      'guest',
      'guest heartbeat',
      'spoilt guest',
      'spoilt group',
    ];
    for (const step of others)
      expect([step, JSON.stringify(bodiesOf(step)).match(/PRIVATE_\w+/g)]).toEqual([step, null]);
    expect(sent('guest')).toContain('What is on today?\n');
    expect(sent('guest', 'system')).not.toContain('Memory Recall');
    expect(['guest', 'direct'].map((step) => sent(step).includes('Who Is Listening'))).toEqual([true, false]);
    for (const step of ['heartbeat', 'quote', 'spoilt owner']) expect(sent(step)).toContain('PRIVATE_UPDATE');
    const isChild = (body) => textOf(body, 'system').includes('Subagent Context');
    expect(bodiesOf('spawn').map((body) => textOf(body).includes('PRIVATE_FACT') !== isChild(body))).not.toContain(
      false,
    );
    expect(sent('spoilt guest', 'system')).toContain('ANOTHER_BOUNDARY');
    expect(run.log).toContain('promptc: The prompt cannot be rewritten');
  });

  test("a group shares the cached start of the owner's prompt", () => {
    const startOf = (step) =>
      sent(step, 'system')
        .split(/## Private Context|## Who Is Listening|<!-- \/openclaw/)[0]
        .trim();
    expect(startOf('group owner')).toBe(startOf('direct'));
  });

  test("two agents that get the same words at once never get each other's text", () => {
    const agents = bodiesOf('together again').map((body) => [...new Set(textOf(body).match(/(FIRST|SECOND) agent/g))]);
    expect(agents.sort()).toEqual([['FIRST agent'], ['SECOND agent']]);
    for (const body of bodiesOf('together again')) expect(textOf(body, 'user')).toMatch(/<promptc-update>.*News of/s);
  });

  test('a tool result that looks like a prompt passes unchanged, and a message cannot forge an update', () => {
    expect(JSON.stringify(bodiesOf('quote').at(-1).messages)).toContain(JSON.stringify(LOOKALIKE).slice(1, -1));
    expect(sent('quote', 'user')).toContain('&lt;promptc-update>\nCALL');
  });

  test('files extend, remove and add sections, an edit shows at once, and a broken one keeps the last good', () => {
    expect(sent('customised', 'user')).toMatch(/"## Documentation" no longer applies.*NEVER_MOVE_MONEY.*FIRST_TONE/s);
    expect(sent('edited', 'user')).toContain('SECOND_TONE');
    expect(sent('broken').match(/<promptc-update>/g)).toEqual(sent('edited').match(/<promptc-update>/g));
    expect(run.log).toMatch(/promptc: The project is broken.*tone\.hbs/s);
    const afterRestart = sent('restarted', 'system');
    expect(afterRestart).toMatch(/## Safety\nNo independent goals[^#]*\nNEVER_MOVE_MONEY.*SECOND_TONE/s);
    expect(afterRestart).not.toContain('## Documentation');
  });

  test('/new and /reset start from a fresh prompt, so what was erased is no longer sent', () => {
    expect(sent('broken', 'system')).toContain('the code is 4711');
    expect(sent('after new', 'system')).toContain('likes tea');
    expect(sent('after new')).not.toMatch(/the code is 4711|<promptc-update>\n/);
    expect(sent('reset')).not.toMatch(/likes tea|<promptc-update>\n/);
  });

  test('explain --openclaw counts within 2% of what was sent, from a recording without private text', () => {
    const state = path.join(dir, 'home/.openclaw');
    const args = [CLI, 'explain', '--openclaw', '--json', '--sections', path.join(state, 'promptc-gateway/sections')];
    const { stdout } = spawnSync(node, args, { cwd: scratch, env: { HOME: path.dirname(state) }, encoding: 'utf8' });
    const { total, toolSchemas } = JSON.parse(stdout);
    const real = countTokens(sent('restarted', 'system', 'tool definition'));
    expect(Math.abs((total.tokens + toolSchemas.tokens) / real - 1)).toBeLessThan(0.02);
    const recordings = path.join(state, 'promptc-gateway/recordings/main');
    for (const name of fs.readdirSync(recordings)) {
      expect(fs.readFileSync(path.join(recordings, name), 'utf8')).not.toContain('PRIVATE_');
      expect(fs.statSync(path.join(recordings, name)).mode & 0o777).toBe(0o600);
    }
  });

  test('once it is uninstalled, the prompt is as OpenClaw builds it, and the history has nothing of ours', () => {
    const { prompt } = run.built.findLast(({ step }) => step === 'uninstalled');
    const text = sent('uninstalled');
    expect(prompt.split('\n').filter((line) => !line.startsWith('<!--') && !text.includes(line))).toEqual([]);
    expect(text).not.toMatch(/<file path|\[promptc:|PRIVATE_UPDATE: likes tea\.\n<\/promptc|TONE/);
    const { entries = {} } = JSON.parse(run.read('home/.openclaw/openclaw.json')).plugins;
    expect(entries.promptc?.enabled ?? false).toBe(false);
  });
});
