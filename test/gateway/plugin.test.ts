import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { link, promptc, section, write } from '../support/project.js';
import { OWNERS, standIn } from './stand-in.js';

const to = (chat, channel = 'telegram') => ({ deliveryContext: { channel, to: chat } });
const NOBODY = { senderIsOwner: false, requesterSenderId: undefined };
const WEBCHAT = { channel: 'webchat', chatId: 'webchat' };
const GUEST = { tool: { senderIsOwner: false, requesterSenderId: '2', ...to('telegram:2') } };

describe('the prompt', () => {
  test("keeps every line but the files and the skills, which are promptc's, and evaluates none", async () => {
    const soul = '## Safety\nA heading in a file.\n<!-- OPENCLAW_CACHE_BOUNDARY -->\n## Runtime\nThe end.';
    const { turn, log } = await standIn({ files: { 'SOUL.md': soul } });
    const { built, system } = await turn('Hi', { sections: '## Brand New\nUnknown words.' });
    const lines = built.split('\n').filter((line) => !/^(## \/|\s+<|<!--)/.test(line));
    expect(lines.filter((line) => !system.includes(line))).toEqual([]);
    expect(system).toContain('- tea: Tea &amp; {{braces}}.');
    expect(system).toMatch(/<file path="SOUL.md">\n## Safety\nA heading.*The end\.\n<\/file>/s);
    expect(system.split('\n<!-- OPENCLAW_CACHE_BOUNDARY -->\n')[1]).toMatch(/^## Private Context/);
    expect(log).toEqual([]);
  });

  test("loses no provider's or operator's text to an override, and amends nothing that this run lacks", async () => {
    const off = '---\nenabled: false\n---\n';
    const project = {
      'sections/execution-bias.hbs': '## Execution Bias\nTake your time.',
      'sections/conversation-context.hbs': off,
      'sections/memory-recall.hbs': off,
      'sections/promised-work.hbs': '{{> super}}\nKeep your word.',
    };
    const { system } = await (await standIn({ project })).turn('Hi', { context: 'GROUP_RULE\n## Safety\nMore of it.' });
    expect(system).toMatch(
      /Take your time.*PROVIDER_TEXT.*If you need the current date.*GROUP_RULE\n## Safety\nMore of it/s,
    );
    expect(system).not.toMatch(/Get on with it|look it up|Keep your word/);
  });

  test("has the config's files, within fair budgets", async () => {
    const project = { 'promptc.yaml': 'prompt: { files: [{ path: team.md }, { path: "!SOUL.md" }] }' };
    const config = { ...OWNERS, agents: { defaults: { bootstrapTotalMaxChars: 1000 } } };
    const files = { 'AGENTS.md': 'A rule.\n'.repeat(500), 'SOUL.md': 'Unwanted.', 'team.md': 'The team.' };
    const { system } = await (await standIn({ project, config, files })).turn();
    expect(system).toMatch(/Cut from AGENTS.md.*The team\..*SECRET fact/s);
    expect(system).not.toContain('Unwanted');
  });

  const SECRET = '## Plans  for   SECRET\nSECRET one.\n## More SECRET\nSECRET two.\nThe SECRET end.';
  test.each([
    ['saved on Windows', `\uFEFF${SECRET.replaceAll('\n', '\r\n\r\n\r\n')}`, SECRET],
    ['cut within a heading', SECRET, '## Plans  f[…truncated 11+6/70]T end.'],
    ['cut with no room for its end', `${SECRET}\nSECRET one.`, '## Plans\nSECRET one.\n## More SEC[…truncated 9+0/80]'],
    [
      'digested',
      SECRET,
      '## Pl\n[Policy digest from AGENTS.md]\n## Plans for SECRET\n## More SEC…\n…(truncated)…\nCRET end.',
    ],
    ['stripped of its last line', `${SECRET}\nA line that OpenClaw drops.`, SECRET],
    ['ending as the text after it does', `${SECRET}\nAFTER_THE_FILES`, `${SECRET}\nAFTER_THE_FILES`],
  ])('has nothing left of a file that was %s, and all that follows it', async (_, memory, printed) => {
    const { turn, log } = await standIn({ files: { 'MEMORY.md': memory } });
    // Only the prompt tells that this is a group, so OpenClaw has printed the file.
    const { built, system } = await turn('Hi', {
      context: '"chat_type": "group"',
      print: (content) => (content === memory ? printed : content),
    });
    expect(built).toContain(printed);
    expect(system).not.toMatch(/CRET|## Pl|truncated/);
    expect(system).toContain('AFTER_THE_FILES');
    expect(log).toEqual([]);
  });

  test('has nothing left of a file whose heading another one quotes', async () => {
    const { turn, workspace } = await standIn({ files: { 'MEMORY.md': 'First.\n---\nSECRET fact.' } });
    write(workspace, { 'AGENTS.md': `See\n## ${workspace}/MEMORY.md\n---` });
    expect((await turn('Hi', { context: '"chat_type": "group"' })).system).not.toContain('SECRET');
  });

  test('keeps a skill that has no description, or one with headings', async () => {
    const skills = `<available_skills>
<skill><name>bare</name><location>/s/bare/SKILL.md</location></skill>
<skill><name>tea</name><description>Brews.
## Conversation Context
Steeps.</description><location>/s/tea/SKILL.md</location></skill>
</available_skills>`;
    const { system } = await (await standIn()).turn('Hi', { ...GUEST, skills });
    expect(system).toMatch(/- bare.*- tea: Brews/s);
    expect(system).not.toMatch(/<name>|Memory Recall/);
  });

  test("keeps a section that is headed like one of promptc's, and the rules after a project's memory", async () => {
    const { turn } = await standIn();
    const sections =
      '## Audience\nONE\n## Private Context\nTWO\n## Project Memory\n- SECRET\nCurrent elevated level: off';
    expect((await turn('Hi', { sections })).system).toMatch(/ONE.*TWO.*SECRET fact/s);
    const { system } = await turn('Hi', { ...GUEST, sections });
    expect(system).toMatch(/ONE.*TWO.*Current elevated level: off.*Who Is Listening/s);
    expect(system).not.toContain('SECRET');
  });

  test.each(['{ from: all, omit: [execution-bias, documentation] }', '[safety, documentation, project-context]'])(
    'has the sections that builtins: %s chooses, though the run lacks one',
    async (builtins) => {
      const project = { 'promptc.yaml': `prompt: { builtins: ${builtins} }` };
      const { turn, log } = await standIn({ project, files: { 'SOUL.md': 'Calm.' } });
      const { system } = await turn('Hi', GUEST);
      expect(system).toMatch(/## Safety.*Calm/s);
      expect(system).not.toContain('Get on with it');
      expect(log.join()).not.toMatch(/broken|cannot/);
    },
  );

  test('is left alone under allowPromptInjection: false', async () => {
    const config = { plugins: { entries: { promptc: { hooks: { allowPromptInjection: false } } } } };
    const { turn, seams } = await standIn({ config });
    const { built, system } = await turn();
    expect([system, seams]).toEqual([built, {}]);
  });
});

describe('an update', () => {
  test('stays with its own message among equal ones, and is told again when that message is gone', async () => {
    const { turn, workspace, histories } = await standIn();
    await turn('Hi');
    write(workspace, { 'AGENTS.md': 'A new rule.' });
    const second = await turn('Hi');
    expect(second.messages).toEqual(['Hi', 'OK', expect.stringMatching(/^Hi\n\n<promptc-update>.*A new rule/s)]);
    expect((await turn('Hi')).messages).toEqual([...second.messages, 'OK', 'Hi']);
    histories.set('agent:main:main', ['Summary']);
    expect((await turn('Again')).messages).toEqual(['Summary', expect.stringContaining('A new rule')]);
  });

  test('never reaches another session with the same words, or a guest in its own', async () => {
    const { turn, workspace } = await standIn();
    const other = { key: 'agent:main:telegram:group:5' };
    await Promise.all([turn(), turn('Hi', other)]);
    write(workspace, { 'MEMORY.md': 'SECRET news.' });
    const [owner, group] = await Promise.all([turn(), turn('Hi', other)]);
    expect(owner.messages.at(-1)).toContain('SECRET news');
    expect(group.all + (await turn('Hi', GUEST)).all).not.toContain('SECRET');
    expect((await turn()).messages.slice(0, 3)).toEqual(owner.messages);
  });

  test('gives way to a fresh prompt where messages are not transformed, and the log says so', async () => {
    const { turn, workspace, log } = await standIn({ transformsMessages: false });
    for (let round = 0; round < 6; round++) {
      write(workspace, { 'AGENTS.md': `Rule ${round}.` });
      expect((await turn()).system).toContain(`Rule ${round}.`);
    }
    expect((await turn()).messages.at(-1)).toBe('Hi');
    expect(log).toEqual([expect.stringContaining('Messages no longer reach promptc')]);
  });

  test('gives way to a fresh prompt once the updates outweigh it', async () => {
    const { turn, workspace } = await standIn();
    const prompts = new Set();
    for (let round = 0; round < 20; round++) {
      write(workspace, { 'AGENTS.md': `Rule ${round}. `.repeat(50) });
      const { system, messages } = await turn(`Message ${round}`);
      prompts.add(system);
      expect(messages.join().length).toBeLessThan(2 * system.length);
    }
    expect(prompts.size).toBeLessThan(10);
  });
});

describe('private files', () => {
  test.each([
    ["the owner's chat", true, {}],
    ['the Control UI', true, { tool: { requesterSenderId: undefined, deliveryContext: { channel: 'webchat' } } }],
    ['a heartbeat to the owner', true, { tool: { requesterSenderId: undefined } }],
    ['an announcement to the owner', true, { tool: NOBODY }],
    ['the owner, known by id alone', true, { tool: null, run: { channel: 'telegram', senderId: '1', chatId: '1' } }],
    ['the Control UI, under a tool profile', true, { tool: null, run: WEBCHAT }],
    ['a heartbeat to no chat, under a tool profile', true, { tool: null, run: { trigger: 'heartbeat' } }],
    ['another session, under a tool profile', false, { tool: null, run: WEBCHAT }, '[Inter-session message] Hi'],
    [
      "a heartbeat in a guest's own session",
      false,
      { key: 'agent:main:direct:2', tool: null, run: { trigger: 'heartbeat' } },
    ],
    ['a guest', false, GUEST],
    ["the owner's id on another channel", false, { tool: null, run: { channel: 'irc', senderId: '1', chatId: '1' } }],
    ['a sender whom OpenClaw calls the owner, on a channel that has none', false, { tool: to('9', 'irc') }],
    ['the owner in a group', false, { key: 'agent:main:telegram:group:5' }],
    ['the owner in a group of the global session', false, { key: 'global', tool: to('telegram:-5') }],
    ['a heartbeat to a guest', false, { tool: { requesterSenderId: undefined, ...to('telegram:2') } }],
    ['a heartbeat to a group', false, { tool: { requesterSenderId: undefined, ...to('telegram:-5') } }],
    ['a message from another session', false, { tool: { ...NOBODY, deliveryContext: undefined } }],
    ['a sub-agent', false, { key: 'agent:main:subagent:1' }],
    ['a cron run', false, { key: 'agent:main:cron:1' }],
    ['a run of which nothing is known', false, { tool: null, run: null }],
  ])('reach %s: %s', async (_, isSent, run, said = 'Hi') => {
    const { built, system } = await (await standIn()).turn(said, run);
    expect([built.includes('SECRET'), system.includes('SECRET')]).toEqual([isSent, isSent]);
  });

  test("reach the second attempt at the owner's run, and no later run of which nothing is known", async () => {
    const { turn } = await standIn();
    await turn('Hi', { tool: null, run: { channel: 'telegram', senderId: '1', chatId: '1' }, fails: true });
    expect((await turn('Hi', { tool: null, run: null })).system).toContain('SECRET');
    expect((await turn('Hi', { tool: null, run: null })).all).not.toContain('SECRET');
  });

  test("reach a heartbeat to the chat in which the owner wrote, whose id is not the owner's", async () => {
    const { turn } = await standIn({ config: { commands: { ownerAllowFrom: ['discord:1'] } } });
    const heartbeat = { tool: { requesterSenderId: undefined, ...to('channel:77', 'discord') } };
    expect((await turn('Hi', heartbeat)).all).not.toContain('SECRET');
    await turn('Hi', { tool: to('channel:77', 'discord') });
    expect((await turn('Hi', heartbeat)).all).toContain('SECRET');
  });

  test('no longer reach the chat of one who was the owner', async () => {
    const config = { commands: { ownerAllowFrom: ['discord:1'] } };
    const { turn } = await standIn({ config });
    await turn('Hi', { tool: to('channel:77', 'discord') });
    config.commands.ownerAllowFrom = ['discord:2'];
    const heartbeat = { tool: { requesterSenderId: undefined, ...to('channel:77', 'discord') } };
    expect((await turn('Hi', heartbeat)).all).not.toContain('SECRET');
  });

  test('reach only the named owner where a wildcard makes everybody one', async () => {
    const { turn } = await standIn({ config: { commands: { ownerAllowFrom: ['telegram:1', '*'] } } });
    expect((await turn()).all).toContain('SECRET');
    expect((await turn('Hi', { tool: { ...GUEST.tool, senderIsOwner: true } })).all).not.toContain('SECRET');
  });

  test.each([
    ['openclaw.json', '{ agents: { defaults: { userTimezone: "Nowhere" } } }'],
    ['promptc/promptc.yaml', 'prompt: { files: [{ path: USER.md, private: true }'],
  ])('are withheld when a broken %s cannot say which they are', async (file, text) => {
    const project = { 'promptc.yaml': 'prompt: { files: [{ path: USER.md, private: true }] }' };
    const { turn, state, log } = await standIn({ project, files: { 'USER.md': 'SECRET user.' } });
    write(state, { [file]: text });
    const { built, all } = await turn('Hi', GUEST);
    expect(built + all).not.toContain('SECRET');
    expect(all).toContain('A rule.');
    expect(log).toContainEqual(expect.stringContaining('only AGENTS.md'));
  });

  test('are withheld before OpenClaw builds: by the config, through a link, and from a later hook', async () => {
    const project = { 'promptc.yaml': 'prompt: { files: [{ path: USER.md, private: true }] }' };
    const { turn, workspace } = await standIn({
      project,
      files: { 'USER.md': 'SECRET user.', 'SOUL.md': link('MEMORY.md') },
    });
    const laterHook = (context) =>
      context.bootstrapFiles.push({ name: 'a.md', path: `${workspace}/memory/a.md`, content: 'SECRET note.' });
    const { built, all } = await turn('Hi', { ...GUEST, laterHook });
    expect(built + all).not.toContain('SECRET');
    expect(all).toContain('A rule.');
  });

  test('are withheld on a release that does not tell runs apart, which the log says', async () => {
    const { turn, log } = await standIn({ hasSpans: false });
    const [owner, guest] = [await turn(), await turn('Hi', GUEST)];
    expect([owner.system, guest.system]).toEqual([owner.built, guest.built]);
    expect([owner.all.includes('SECRET'), guest.all.includes('SECRET')]).toEqual([true, false]);
    expect(log).toEqual([expect.stringContaining('cannot be rewritten')]);
  });

  test('need an owner, and the log and check name the key', async () => {
    const { turn, log, home } = await standIn({ config: {} });
    expect((await turn()).all).not.toContain('SECRET');
    expect(log).toEqual([expect.stringContaining('commands.ownerAllowFrom')]);
    expect(promptc(home, ['check', '--openclaw']).stderr).toContain('commands.ownerAllowFrom');
  });
});

describe('the commands under --openclaw', () => {
  test("say that the text is promptc's until there is a recording, and then show the gateway's prompt", async () => {
    const { turn, home, state } = await standIn({ project: { 'sections/tone.hbs': section('## Tone\nWarm.') } });
    const compile = (...flags) => promptc(home, ['compile', '--openclaw', '--strict', ...flags]);
    expect(compile()).toMatchObject({ status: 0, stderr: expect.stringContaining("promptc's own text") });
    const { system } = await turn('Hi', { sections: '## Project Memory\n- SECRET of a project.' });
    const { stdout, stderr } = compile();
    expect(stderr).toBe('');
    expect(stdout.replace(/\[\w+\.md is missing\.\]\n\n/g, '').trim()).toBe(
      system.replace('<!-- OPENCLAW_CACHE_BOUNDARY -->', '').replace('\n- SECRET of a project.', ''),
    );
    expect(compile('--chat', 'group').stderr).toContain("promptc's own text");
    expect(fs.readFileSync(path.join(state, 'promptc-gateway/recordings/main/direct.json'), 'utf8')).not.toContain(
      'SECRET',
    );
    expect(JSON.parse(compile('--format', 'json').stdout)).toMatchObject({
      model: 'acme/one',
      tools: [{ description: 'Opens.' }],
    });
  });

  test("say so when the current folder's config takes the place of the plugin's project", async () => {
    const { turn, home } = await standIn({ project: { 'promptc.yaml': '{}' } });
    await turn();
    write(home, { 'promptc.yaml': '{}' });
    for (const command of ['compile', 'explain'])
      expect(promptc(home, [command, '--openclaw']).stderr).toContain("promptc.yaml in place of the plugin's");
  });

  test("a mode of one's own shows the recording of the mode that it extends", async () => {
    const modes = 'prompt: { modes: { plan: { extends: full }, brief: { extends: minimal } } }';
    const { turn, home } = await standIn({ project: { 'promptc.yaml': modes } });
    await turn();
    const noteIn = (mode) => promptc(home, ['compile', '--openclaw', '--mode', mode]).stderr;
    expect(noteIn('plan')).toBe('');
    expect(noteIn('brief')).toContain("promptc's own text");
  });

  test("eject copies OpenClaw's own words to the plugin's project, where they change nothing until they are edited", async () => {
    const { turn, home, state } = await standIn();
    const { system } = await turn();
    for (const id of ['safety', 'skills', 'execution-bias'])
      expect(promptc(home, ['eject', id, '--openclaw']).status).toBe(0);
    expect(fs.readFileSync(path.join(state, 'promptc/sections/safety.hbs'), 'utf8')).toBe(
      '## Safety\nBe careful with \\{{braces}}.\n',
    );
    const words = (text) => text.split(/\s+/);
    expect(words((await turn('Hi', { key: 'agent:main:other' })).system)).toEqual(words(system));
    expect(promptc(home, ['check', '--openclaw', '--strict'])).toMatchObject({ status: 0, stderr: '' });
  });
});
