import { describe, expect, test } from 'vitest';
import { codesOf, compile } from '../support/project.js';

const REPAIRED = 'skill-field-repaired';
const MISPLACED = 'skill-front-matter-misplaced';
const NEEDS = '{"openclaw": {"requires": {"bins": ["absent-tool"]}}}';

async function read(text, name = 'SKILL.md') {
  const prompt = await compile({ [`skills/tea/${name}`]: text }, { host: { os: 'linux' } });
  const description = /<description>(.*)<\/description>/.exec(prompt.stable)?.[1].replace('&amp;', '&');
  return { ...prompt.skills[0], description, codes: codesOf(prompt), diagnostics: prompt.diagnostics };
}
const withFields = (fields) => read(`---\nname: tea\n${fields}\n---\nBody.\n`);

describe('a description', () => {
  test.each([
    ['description: Brews tea.', 'Brews tea.'],
    ['description: "Say \\"tea\\" # now"', 'Say "tea" # now'],
    ['description: "Brews." # a comment', 'Brews.'],
    ['description: Brews C# & more!', 'Brews C# & more!'],
    ['description: Brews.\n# a comment\nauthor: x # another', 'Brews.'],
    ['description: |\n  One # two.\n\n  Three.', 'One # two. Three.'],
    ['description: [beta]', '[beta]'],
    ['description: 1.10', '1.10'],
    ['Description: Brews.', 'Brews.'],
    ['short: &s Brews.\ndescription: *s', 'Brews.'],
  ])('%j reads as %j, with no warning', async (fields, description) => {
    expect(await withFields(fields)).toMatchObject({ name: 'tea', status: 'listed', description, codes: [] });
  });

  test.each([
    ['description: Use when: asked', 'Use when: asked', 3],
    ['description: Use when: asked\n  or told: twice', 'Use when: asked or told: twice', 3],
    ['description: Brews\nat the margin', 'Brews at the margin', 3],
    ['description: `tea` brews', '`tea` brews', 3],
    ['description: @sam brews', '@sam brews', 3],
    ['description: *Brews* tea', '*Brews* tea', 3],
    ['description: &more tea', '&more tea', 3],
    ['description: !important tea', '!important tea', 3],
    ['description: [beta] Brews', '[beta] Brews', 3],
    ['description: "Tea" or "coffee"', '"Tea" or "coffee"', 3],
    ['description: "Say "tea" now"', 'Say "tea" now', 3],
    ["description: 'It's tea'", "It's tea", 3],
    ['description: "C:\\Users\\tea"', 'C:\\Users\\tea', 3],
    ['description: "Never closed\nauthor: x', '"Never closed', 3],
    ['description: Post to #general daily', 'Post to #general daily', 3],
    ['description:\n  Post to #general daily', 'Post to #general daily', 3],
    ['description: #1 for tea', '#1 for tea', 3],
    ['description:No space', 'No space', 3],
    ['description：泡茶', '泡茶', 3],
    ['description: Use: it\n作者: x', 'Use: it', 3],
    ['  description: Indented by accident', 'Indented by accident', 3],
    ['description: >-\n  Folded\n  text.\nauthor: @sam', 'Folded text.', 6],
    ['description: Old\ndescription: New', 'New', 4],
    ['description: Brews.\ntags: [a, b\nmetadata: {"other": [}', 'Brews.', 4],
  ])('%j is repaired to %j, with a warning at line %d', async (fields, description, line) => {
    const tea = await withFields(fields);
    expect(tea).toMatchObject({ name: 'tea', status: 'listed', description });
    expect(tea.diagnostics[0]).toMatchObject({ code: REPAIRED, file: 'skills/tea/SKILL.md', line });
  });

  test.each([
    ['# Tea\n\nBrews tea\nwell.\n\nMore.', 'Brews tea well.'],
    ['---\nname: tea\ndescription:\n---\nTea\n===\n\nBrews.', 'Brews.'],
    ['<!--\nA licence.\n-->\n```sh\ncode\n```\nBrews.', 'Brews.'],
    ['Note: brews.\n\n---\n\nMore.', 'Note: brews.'],
    ['Writes skills.\n```\n---\nname: example\ndescription: Sample.\n---\n```', 'Writes skills.'],
    ['# Tea', 'Tea'],
  ])('is taken from the body of %j', async (text, description) => {
    expect(await read(text)).toMatchObject({ name: 'tea', description, codes: ['skill-description-missing'] });
  });

  test.each(['', '---\nname: tea\n---\n'])('cannot be made of %j', async (text) => {
    expect(await read(text)).toMatchObject({ status: 'invalid', codes: ['skill-description-missing'] });
  });
});

describe('a name', () => {
  test.each([
    ['name: chai # spiced', 'chai'],
    ['name: 1.10', '1.10'],
    ['name: "a\\nb"', 'a b'],
    ['name:', 'tea'],
    [`name: ${'x'.repeat(256)}`, 'tea'],
  ])('%j reads as %j', async (field, name) => {
    expect((await read(`---\n${field}\ndescription: Brews.\n---\n`)).name).toBe(name);
  });
});

describe('front matter out of place is still read, gates included', () => {
  test.each([
    ['without its opening line', (fields) => `${fields}\n---\nBody.`],
    ['opened by a key that we do not use', (fields) => `slug: x\n${fields}\n---\nBody.`],
    ['after blank lines', (fields) => `\n \n---\n${fields}\n---\nBody.`],
    ['after a comment', (fields) => `<!-- A licence. -->\n---\n${fields}\n---\nBody.`],
    ['after a title', (fields) => `# Tea\n\n---\n${fields}\n---\nBody.`],
    ['in a fence around the whole file', (fields) => `\`\`\`skill\n---\n${fields}\n---\nBody.\n\`\`\``],
    ['opened by four hyphens', (fields) => `----\n${fields}\n----\nBody.`],
    ['opened by a dash', (fields) => `—\n${fields}\n---\nBody.`],
    ['not closed', (fields) => `---\n${fields}\n\n# Tea\n\nBody.`],
    ['not closed, with a comment', (fields) => `---\n# Fields\n${fields.replace('\n', '\n# More\n')}\n\nBody.`],
    ['closed only by a rule in the body', (fields) => `---\n${fields}\n\n# Tea\n\nBody.\n\n---\nEnd.`],
  ])('%s', async (_, lay) => {
    const plain = await read(lay('name: chai\ndescription: Brews.'));
    expect(plain).toMatchObject({ name: 'chai', status: 'listed', description: 'Brews.' });
    expect([MISPLACED, REPAIRED]).toContain(plain.codes[0]);
    expect((await read(lay(`description: Brews.\nmetadata: ${NEEDS}`))).status).toBe('ineligible');
  });

  test.each(['js', 'javascript', 'JS'])('---%s runs nothing', async (language) => {
    const tea = await read(`---${language}\n{ description: (globalThis.skillRan = 'Ran.') }\n---\nBrews.`);
    expect(globalThis.skillRan).toBeUndefined();
    expect(tea.codes).toContain(MISPLACED);
  });

  test('a skill.md in lower case is listed, with a warning', async () => {
    const tea = await read('---\ndescription: Brews.\n---\n', 'skill.md');
    expect(tea).toMatchObject({ status: 'listed', path: '/workspace/skills/tea/skill.md' });
    expect(tea.codes).toEqual(['skill-file-misnamed']);
  });
});

describe('metadata', () => {
  const outcome = (fields) => withFields(`description: Brews.\n${fields}`);

  test.each([
    `metadata: ${NEEDS}`,
    `metadata: '${NEEDS}'`,
    `metadata: |\n  ${NEEDS}`,
    `metadata:\n${NEEDS}`,
    `metadata:${NEEDS}`,
    ` metadata: ${NEEDS}`,
    `metadata: ${JSON.stringify(JSON.parse(NEEDS), null, '\t')}`,
    `metadata: ${NEEDS}\nmetadata: {other: 1}`,
    `metadata: ${NEEDS}\nauthor: @sam`,
    'metadata: {moltbot: {requires: {bins: [absent-tool]}}}',
    'metadata: {clawdis: {requires: {bins: "absent-tool, b"}}}',
    "metadata: {clawdbot:{requires:{bins:['absent-tool',],},},}",
    'metadata: {openclaw:{requires:{bins:"absent-tool"}}}',
    'metadata: {\n  // Gates\n  openclaw: {requires: {bins: ["absent-tool"]}}\n  }',
    'metadata: {openclaw: {/* needs */ requires: {bins: ["absent-tool"]}}}',
    'metadata:\n  openclaw:\n    requires:\n      bins:\n        - absent-tool',
    'metadata:\n  openclaw:\n    emoji: @: x\n    requires:\n      bins: [absent-tool]',
    'metadata:\n\topenclaw:\n\t\trequires:\n\t\t\tbins: [absent-tool]',
    'metadata:\n  openclaw: \'{"requires": {"bins": ["absent-tool"]}}\'',
  ])('%j gates the skill', async (fields) => {
    expect(await outcome(fields)).toMatchObject({
      status: 'ineligible',
      reason: expect.stringContaining('absent-tool'),
    });
  });

  test.each([
    ['metadata: {"openclaw":{"os":["linux"]}', 4],
    ['metadata: {"openclaw":{"os":["linux"]}}}', 4],
    ['metadata: \'{"openclaw":{"os":["linux"]}\'', 4],
    ['metadata: {“openclaw”: {“os”: [“linux”]}}', 4],
    ['metadata: {openclaw: {os:linux}}', 4],
    ['metadata: {"openclaw": {os": ["linux"]}}', 4],
    ['metadata:\n  {\n    "openclaw"\n      {"os": ["linux"]}\n  }', 4],
    ['metadata {"openclaw": {"os": ["linux"]}}', 4],
    ['metadata: {\nopenclaw: {os: ["linux"]}\n}', 4],
    ['metadata:\nopenclaw:\n  os: [linux]', 4],
    ['metadata:\n  - openclaw: {os: [linux]}', 4],
    ['metadata:\n  openclaw:\n    requires:\n      bins: [a, b', 7],
    ['metadata: {openclaw: {requires: [curl]}}', 4],
    ['metadata: {openclaw: {requires: {env: [{name: KEY}]}}}', 4],
    ['disable-model-invocation: maybe', 4],
  ])('%j cannot be read, so the skill is invalid at line %d', async (fields, line) => {
    const tea = await outcome(fields);
    expect(tea.status).toBe('invalid');
    expect(tea.diagnostics.at(-1)).toMatchObject({ code: 'skill-gates-unreadable', line });
  });

  test.each([
    'metadata:',
    'metadata: free text',
    'metadata: {"author": "x"',
    'metadata: {openclaw: {}}',
    'metadata: {openclaw: {os: [], requires: {env: {}, bins: ""}}}',
    'metadata: {other: {requires: {bins: [absent-tool]}}}',
    'metadata:\n  openclaw:\n    install: [{broken\n    os: [linux]',
    'disable-model-invocation: ""',
  ])('%j costs nothing', async (fields) => {
    expect((await outcome(fields)).status).toBe('listed');
  });
});
