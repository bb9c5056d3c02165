import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { showing, shown } from '../support/config.js';
import { codesOf, compileJson, folder, link, promptc, skill, skillOf } from '../support/project.js';

// The command runs with the test's folder as its home, and with a PATH of the test's own.
const CONFIG = '.openclaw/openclaw.json';
const compileHome = (home, args = [], env = {}) => compileJson(home, ['--openclaw', ...args], { PATH: '', ...env });
const workspaces = (...dirs) => Object.fromEntries(dirs.map((dir) => [`${dir}/AGENTS.md`, `From <${dir}>`]));
const workspaceOf = ({ text }) => /From <(.*)>/.exec(text)?.[1];

describe('the default workspace', () => {
  const standard = '.openclaw/workspace';
  test.each([
    [{}, standard, []],
    [{ OPENCLAW_PROFILE: 'Default' }, standard, []],
    [{ OPENCLAW_HOME: '~/h' }, 'h/.openclaw/workspace', [standard]],
    [{ OPENCLAW_STATE_DIR: '~/s' }, 's/workspace', [standard]],
    [{ OPENCLAW_STATE_DIR: '~/s' }, standard, ['s/other']],
    [{ OPENCLAW_PROFILE: 'p' }, '.openclaw/workspace-p', [standard]],
    [{ OPENCLAW_PROFILE: 'p' }, '.openclaw-p/workspace', ['.openclaw/workspace-p']],
    [{ OPENCLAW_WORKSPACE_DIR: '~/w', OPENCLAW_PROFILE: 'p' }, 'w', ['.openclaw/workspace-p']],
  ])('with %j is %s, beside %j', (env, expected, others) => {
    expect(workspaceOf(compileHome(folder(workspaces(expected, ...others)), [], env))).toBe(expected);
  });
});

test.each([
  [{ OPENCLAW_STATE_DIR: 's' }, 's/openclaw.json', 'w'],
  [{ OPENCLAW_CONFIG_PATH: '~/c/mine.json5' }, 'c/mine.json5', 'w'],
  [{ OPENCLAW_HOME: '~/h' }, 'h/.openclaw/openclaw.json', 'h/w'],
])('with %j the config is %s, and its ~/w is %s', (env, file, expected) => {
  const home = folder({
    [CONFIG]: '{ broken',
    [file]: '{ agents: { defaults: { workspace: "~/w" } } }',
    ...workspaces('w', 'h/w'),
  });
  expect(workspaceOf(compileHome(home, [], env))).toBe(expected);
});

test.each([
  [{}, 'openclaw-missing'],
  [{ OPENCLAW_CONFIG_PATH: 'nope.json' }, 'config-unreadable'],
])('with %j and no OpenClaw, it is an error', (env, code) => {
  expect(promptc(folder(), ['compile', '--openclaw'], env)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(code),
  });
});

test.each([
  ['list: [{ id: "a" }, { id: "b" }]', 'a', '.openclaw/workspace'],
  ['list: [{ id: "a" }, { id: "b" }]', 'b', '.openclaw/workspace-b'],
  ['entries: { a: { default: true }, b: {} }, defaults: { workspace: "~/all" }', 'a', 'all'],
  ['entries: { a: { default: true }, b: {} }, defaults: { workspace: "~/all" }', 'b', 'all/b'],
  ['entries: { a: {}, b: { workspace: "../own" } }', 'b', 'own'],
  ['entries: { a: {}, b: {} }', 'b', '.openclaw/workspace-b'],
])('with %s, the workspace of %s is %s', (roster, agent, expected) => {
  const dirs = workspaces('.openclaw/workspace', '.openclaw/workspace-b', 'all', 'all/b', 'own');
  const home = folder({ [CONFIG]: `{ agents: { ${roster} } }`, ...dirs });
  expect(workspaceOf(compileHome(home, ['--agent', agent]))).toBe(expected);
});

test("promptc's config lies over OpenClaw's: groups merge, and lists replace", () => {
  const home = folder({
    [CONFIG]: '{ env: { ZONE: "Asia/Tokyo" }, agents: { defaults: { $include: "../shared/d.json5" } } }',
    'shared/d.json5': '{ bootstrapMaxChars: 11, bootstrapTotalMaxChars: 22, skills: ["a", "b"] }',
    'promptc.yaml': 'agents: { defaults: { bootstrapMaxChars: 33, skills: [c], userTimezone: "${ZONE}" } }',
    ...showing('settings'),
  });
  expect(shown(compileHome(home, [], { OPENCLAW_INCLUDE_ROOTS: path.join(home, 'shared') }))).toMatchObject({
    bootstrapMaxChars: 33,
    bootstrapTotalMaxChars: 22,
    skills: { allow: ['c'] },
    timezone: 'Asia/Tokyo',
  });
});

test("nothing is picked up from any agent's workspace, even when the command runs there", () => {
  const home = folder({
    [CONFIG]: '{ agents: { list: [{ id: "a" }, { id: "b" }] } }',
    '.openclaw/workspace-b/promptc.yaml': 'prompt: { product: { name: Planted } }',
  });
  const prompt = compileHome(path.join(home, '.openclaw/workspace-b'), [], { HOME: home, USERPROFILE: home });
  expect(prompt.text).not.toContain('Planted');
  expect(codesOf(prompt)).toContain('config-passed-over');
});

describe('skill roots', () => {
  const WEAKEST_FIRST = [
    'extra',
    'lib/openclaw/skills',
    '.openclaw/skills',
    '.agents/skills',
    '.openclaw/workspace/.agents/skills',
    '.openclaw/workspace/skills',
  ];
  /** Skill sN is in the first N + 1 roots, so the root N has its strongest copy. */
  const installation = () =>
    folder({
      [CONFIG]: '{ skills: { load: { extraDirs: ["~/extra"] } } }',
      'lib/openclaw/package.json': '{ "name": "openclaw" }',
      'lib/openclaw/openclaw.mjs': '',
      'lib/openclaw/docs/': '',
      'bin/openclaw': link('../lib/openclaw/openclaw.mjs'),
      'other/x/SKILL.md': skill('other', 'Other.'),
      ...Object.fromEntries(
        WEAKEST_FIRST.flatMap((root, rank) =>
          [0, 1, 2, 3, 4, 5].slice(rank).map((n) => [`${root}/s${n}/SKILL.md`, skill(`s${n}`, `In |${root}|`)]),
        ),
      ),
    });
  const rootsIn = ({ text }) => [...text.matchAll(/In \|(.*?)\|/g)].map(([, root]) => root);

  test('all six are read in their order, with the package found on PATH', () => {
    const home = installation();
    const prompt = compileHome(home, [], { PATH: path.join(home, 'bin') });
    expect(rootsIn(prompt)).toEqual(WEAKEST_FIRST);
    expect(prompt.text).toContain(`${home}/lib/openclaw/docs`);
  });

  test('OPENCLAW_BUNDLED_SKILLS_DIR wins over the package', () => {
    const home = installation();
    const prompt = compileHome(home, [], { PATH: path.join(home, 'bin'), OPENCLAW_BUNDLED_SKILLS_DIR: '~/other' });
    expect(skillOf(prompt, 'other').status).toBe('listed');
    expect(rootsIn(prompt)).not.toContain('lib/openclaw/skills');
  });

  test('those of the home folder need --openclaw, and --hermetic leaves them out', () => {
    const home = installation();
    const env = { PATH: path.join(home, 'bin') };
    const own = WEAKEST_FIRST.slice(4);
    expect(new Set(rootsIn(compileJson(home, ['--workspace', '.openclaw/workspace'], env)))).toEqual(new Set(own));
    expect(new Set(rootsIn(compileHome(home, ['--hermetic'], env)))).toEqual(new Set(['extra', ...own]));
  });
});

test('it writes nothing, reads no .env, and shows no secret', () => {
  const home = folder({
    [CONFIG]: `{
      gateway: { auth: { token: "canary" } }, channels: { telegram: { botToken: "\${NOT_SET}" } },
      skills: { entries: { tea: { apiKey: "canary", env: { TEA: "\${FROM_DOTENV}" } } } },
      agents: { list: [{ id: "a" }, { id: "not-made-yet" }] },
    }`,
    '.openclaw/.env': 'FROM_DOTENV=canary',
    '.openclaw/workspace/skills/tea/SKILL.md': skill('tea', 'Brews.'),
  });
  const state = () =>
    fs.readdirSync(home, { recursive: true }).map((name) => [name, fs.statSync(path.join(home, name)).mtimeMs]);
  const before = state();
  const prompts = [compileHome(home), compileHome(home, ['--agent', 'not-made-yet'])];
  expect(prompts.map(codesOf)).toEqual([['config-variable-unset'], ['config-variable-unset', 'workspace-missing']]);
  expect(JSON.stringify(prompts)).not.toContain('canary');
  expect(state()).toEqual(before);
});
