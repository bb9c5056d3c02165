import { createHash, createHmac } from 'node:crypto';
import path from 'node:path';
import { createCompiler } from 'promptc';
import { describe, expect, test } from 'vitest';
import { compileConfig, settingsOf, showing, shown } from '../support/config.js';
import { compileJson, faultsOf, folder, link, promptc, skill } from '../support/project.js';

const defaults = (keys) => `agents: { defaults: { ${keys} } }`;

test.each([
  ['promptc.yaml', ''],
  ['promptc.yml', '# nothing yet\n---\n'],
  ['promptc.yaml', 'prompt:\nagents:\n  defaults:\n    skills:\n'],
  ['promptc.json', '\n'],
  ['promptc.json5', '/** nothing\n * yet */ // at all'],
])('an empty %s gives the defaults: %j', async (name, text) => {
  const settings = shown(await compileConfig({ [name]: text }));
  expect(settings).toMatchObject({ bootstrapMaxChars: 20000, product: { name: 'OpenClaw' } });
  expect(settings.timezone).toBeUndefined();
});

const YAML = 'agents:\n  defaults:\n    bootstrapMaxChars: 123\n';
test.each([
  ['promptc.yaml', `\uFEFF${YAML.replaceAll('\n', '\r\n')}`],
  ['promptc.yaml', Buffer.from(`\uFEFF${YAML}`, 'utf16le')],
  ['promptc.yaml', YAML.replaceAll(' ', '\u00a0')],
  ['promptc.yaml', `---\n${YAML}---\n`],
  ['promptc.yaml', 'base: &base { bootstrapMaxChars: 123 }\nagents: { defaults: { <<: *base } }'],
  ['promptc.yaml', YAML.replace('123', '"123"')],
  ['PROMPTC.JSON', "\uFEFF// mine\r\n{ agents: { 'defaults': { bootstrapMaxChars: 123, }, }, }"],
])('a config as people save it: %s, case %#', (name, text) => {
  const dir = folder({ [name]: text, ...showing('settings.bootstrapMaxChars') });
  expect(shown(compileJson(dir))).toBe(123);
});

test.each([
  [defaults('promptOverlays: { gpt5: { personality: off } }'), { personality: 'off' }],
  [defaults('promptOverlays: { gpt5: { personality: on } }'), { personality: 'friendly' }],
  [defaults('userTimezone: " europe/paris "'), { timezone: 'Europe/Paris' }],
  [defaults('heartbeat: { every: 0m }'), { heartbeat: { enabled: false } }],
  [defaults('heartbeat: { every: 1h30m }'), { heartbeat: { enabled: true } }],
  [defaults('models: { b/2: { alias: z }, a/1: { alias: y }, c/3: }'), { aliases: [{ alias: 'y' }, { alias: 'z' }] }],
  ['memory: { citations: off }', { citations: 'off' }],
  ['messages: { tts: { enabled: true } }', { tts: { auto: 'always' } }],
  ['tools: { experimental: { planTool: true } }', { planTool: true }],
  [
    'prompt: { vars: { v: 1.10, zip: 01234, n: 1.5, no: no } }',
    { vars: { v: '1.10', zip: '01234', n: 1.5, no: 'no' } },
  ],
  [
    'commands: { ownerAllowFrom: [+15550100, 123456789012345678, 42, "Telegram:7", "*"] }',
    { owners: [{ id: '+15550100' }, { id: '123456789012345678' }, { id: '42' }, { id: '7', channel: 'telegram' }] },
  ],
])('%s', async (yaml, settings) => {
  expect(await settingsOf(yaml)).toMatchObject(settings);
});

test('of two spellings, the newer wins', async () => {
  const settings = await settingsOf(`
    messages: { tts: { auto: always } }
    tts: { auto: tagged }
    tools: { updatePlan: false, experimental: { planTool: true } }
    plugins: { entries: { openai: { config: { personality: off } } } }
    agents: { list: [{ id: old }], entries: { new: {} }, defaults: { promptOverlays: { gpt5: { personality: on } } } }`);
  expect(settings).toMatchObject({ tts: { auto: 'tagged' }, planTool: false, personality: 'off', agent: 'new' });
});

test("a product name takes away OpenClaw's links", async () => {
  expect((await settingsOf('prompt: { product: { name: Acme } }')).product).toEqual({ name: 'Acme' });
});

test('owner ids are hashed with the secret, or else with plain SHA-256', async () => {
  const idWith = async (more) =>
    (await settingsOf(`commands: { ownerAllowFrom: [abc], ownerDisplay: hash, ${more} }`)).owners[0].id;
  expect(await idWith('ownerDisplaySecret: k')).toBe(
    createHmac('sha256', 'k').update('abc').digest('hex').slice(0, 12),
  );
  expect(await idWith('')).toBe(createHash('sha256').update('abc').digest('hex').slice(0, 12));
});

describe('agents', () => {
  const yaml = `
    agents:
      defaults: { bootstrapMaxChars: 100, skills: [a, b], contextLimits: { memoryGetMaxChars: 5, postCompactionMaxChars: 6 } }
      list:
        - { id: Night Shift, bootstrapMaxChars: 7, skills: [c], contextLimits: { memoryGetMaxChars: 9 } }
        - { id: day, default: true }`;

  test("an agent's groups merge over the defaults, and its lists replace them", async () => {
    expect(await settingsOf(yaml, { agent: 'NIGHT shift' })).toMatchObject({
      agent: 'night-shift',
      bootstrapMaxChars: 7,
      skills: { allow: ['c'] },
      contextLimits: { memoryGetMaxChars: 9, postCompactionMaxChars: 6 },
      heartbeat: { enabled: false },
    });
    expect(await settingsOf(yaml)).toMatchObject({
      agent: 'day',
      bootstrapMaxChars: 100,
      heartbeat: { enabled: true },
    });
  });

  test('an unknown agent is offered the nearest', async () => {
    expect(await faultsOf(settingsOf(yaml, { agent: 'dya' }))).toMatchObject([{ hint: 'Did you mean "day"?' }]);
  });

  test.each([
    ['list: [{ id: a }, { id: b }]', 'a'],
    ['entries: { a: {}, b: { default: true } }', 'b'],
    ['entries: { b: }, list: [{ id: a }]', 'b'],
    ['entries: { b: {} }, ownership: explicit', 'b'],
    ['list: []', 'main'],
  ])('the default of %s is %s', async (roster, agent) => {
    expect((await settingsOf(`agents: { ${roster} }`)).agent).toBe(agent);
  });

  test.each([
    'entries: { a: {}, b: {} }',
    'entries: { a: { default: true }, b: {} }, ownership: explicit',
    'list: [{ id: a }, { id: b }], ownership: explicit',
  ])('%s has no default, and asks for a choice', async (roster) => {
    expect(await faultsOf(settingsOf(`agents: { ${roster} }`))).toMatchObject([
      { code: 'agent-ambiguous', hint: expect.stringContaining('a, b, with --agent') },
    ]);
  });

  test.each([
    ['entries: { a: {}, b: {} }', [true, true]],
    ['entries: { a: {}, b: { heartbeat: { every: 1h } } }', [false, true]],
    ['entries: { a: {}, b: {} }, defaults: { heartbeat: { agentId: a } }', [true, false]],
  ])('heartbeat guidance with %s', async (roster, expected) => {
    const isOn = async (agent) => (await settingsOf(`agents: { ${roster} }`, { agent })).heartbeat.enabled;
    expect([await isOn('a'), await isOn('b')]).toEqual(expected);
  });
});

describe('$include', () => {
  test('merges left to right under its siblings, joins lists, and starts at the including file', async () => {
    const prompt = await compileConfig({
      'promptc.yaml': 'prompt: { $include: [parts/a.json5, parts/b.yaml], tools: [own], vars: { own: 3 } }',
      'parts/a.json5': '{ tools: ["a"], vars: { a: 1, b: 1, own: 1 } }',
      'parts/b.yaml': 'tools: { $include: list.json }\nvars: { b: 2, own: 2 }',
      'parts/list.json': '["b"]',
    });
    expect(shown(prompt)).toMatchObject({ tools: ['a', 'b', 'own'], vars: { a: 1, b: 2, own: 3 } });
  });

  test('a fault points into the included file', async () => {
    const files = { 'promptc.yaml': 'memory: { $include: m.json }', 'm.json': '{\n  citations: "sure"\n}' };
    expect(await faultsOf(compileConfig(files))).toMatchObject([{ file: expect.stringMatching(/m\.json$/), line: 2 }]);
  });

  test.each([
    ['nope.yaml', 'does not exist'],
    ['promptc.yaml', 'promptc.yaml -> promptc.yaml'],
    ['../outside.yaml', 'outside'],
    ['link.yaml', 'outside'],
    ['7', 'must be a path'],
  ])('%s is refused at its line', async (name, message) => {
    const dir = folder({
      'in/promptc.yaml': `\n$include: ${name}`,
      'in/link.yaml': link('../outside.yaml'),
      'outside.yaml': '',
    });
    expect(await faultsOf(createCompiler({ config: path.join(dir, 'in/promptc.yaml') }))).toMatchObject([
      { line: 2, message: expect.stringContaining(message) },
    ]);
  });
});

describe('${VAR}', () => {
  const files = {
    'promptc.yaml': `
      env: { vars: { A: config, B: config } }
      prompt: { vars: { text: "\${A} \${B} $\${A} \${lower} \${UNSET}" } }`,
    ...showing('vars.text'),
  };

  test('takes the environment over the env block, once, and warns of what is unset', () => {
    const prompt = compileJson(folder(files), [], { A: '${B}' });
    expect(shown(prompt)).toBe('${B} config ${A} ${lower} ${UNSET}');
    expect(prompt.diagnostics).toMatchObject([{ code: 'config-variable-unset', line: 3 }]);
  });

  test('takes nothing from the environment under --hermetic', () => {
    expect(shown(compileJson(folder(files), ['--hermetic'], { A: 'host', UNSET: 'host' }))).not.toContain('host');
  });

  test('can give a number or a switch', async () => {
    const keys = 'bootstrapMaxChars: "${N}", startupContext: { enabled: "${ON}" }';
    const settings = await settingsOf(`env: { N: "55", ON: "false" }\n${defaults(keys)}`);
    expect(settings).toMatchObject({ bootstrapMaxChars: 55, startupContext: { enabled: false } });
  });
});

describe('finding things', () => {
  test('relative paths start at the config file, and ~ at the home folder', () => {
    const dir = folder({
      'conf/c.yaml': `${defaults('workspace: ../ws')}\nskills: { load: { extraDirs: [more, ~/mine] } }`,
      'conf/more/a/SKILL.md': skill('a', 'A.'),
      'mine/b/SKILL.md': skill('b', 'B.'),
      'ws/AGENTS.md': 'From ws.',
    });
    const prompt = compileJson(dir, ['--config', 'conf/c.yaml']);
    expect(prompt.text).toContain('From ws.');
    expect(prompt.skills.map(({ name }) => name)).toEqual(['a', 'b']);
  });

  test.each([
    [[], 'top'],
    [['--config', 'a/bare.yaml'], 'a'],
    [['--config', 'a/named.yaml'], 'b'],
    [['--config', 'a/named.yaml', '--workspace', 'c'], 'c'],
  ])('with %j the workspace is %s', (args, name) => {
    const agents = ['a', 'b', 'c'].map((one) => [`${one}/AGENTS.md`, `From ${one}.`]);
    const configs = { 'a/bare.yaml': '', 'a/named.yaml': defaults('workspace: ../b') };
    const dir = folder({ 'AGENTS.md': 'From top.', ...Object.fromEntries(agents), ...configs });
    expect(compileJson(dir, args).text).toContain(`From ${name}.`);
  });

  test('two configs in one folder are an error', () => {
    const { status, stderr } = promptc(folder({ 'promptc.yaml': '', 'promptc.json': '' }), ['compile']);
    expect([status, stderr]).toEqual([1, expect.stringContaining('config-ambiguous')]);
  });
});
