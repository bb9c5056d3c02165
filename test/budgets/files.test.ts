import { describe, expect, test } from 'vitest';
import { codesOf, compile, fileOf } from '../support/project.js';

const lines = (chars) =>
  Array.from({ length: chars / 20 + 1 }, (_, index) => `Line ${String(index + 1).padEnd(13, '.')}.`)
    .join('\n')
    .slice(0, chars - 1)
    .concat('!');
const defaults = (values) => ({ config: { agents: { defaults: values } } });
const textOf = ({ text }, name) => new RegExp(`<file path="${name}">\n(.*?)\n</file>`, 's').exec(text)?.[1];
const total = ({ files }) => files.reduce((sum, { injectedChars }) => sum + injectedChars, 0);
const cutTo = async (text, cap) =>
  textOf(await compile({ 'SOUL.md': text }, {}, defaults({ bootstrapMaxChars: cap })), 'SOUL.md');

describe('shares', () => {
  const LARGE = { 'AGENTS.md': lines(20_000), 'SOUL.md': lines(20_000), 'TOOLS.md': lines(20_000) };

  test('over the total, a small file stays whole and the large ones share the rest evenly', async () => {
    const prompt = await compile({ ...LARGE, 'MEMORY.md': 'One line.' });
    expect(textOf(prompt, 'MEMORY.md')).toBe('One line.');
    expect(total(prompt)).toBeLessThanOrEqual(60_000);
    for (const name of Object.keys(LARGE)) expect(fileOf(prompt, name).injectedChars).toBeGreaterThan(19_900);
    expect(codesOf(prompt)).toEqual(['file-truncated', 'file-truncated', 'file-truncated']);
    expect(prompt.diagnostics[0].hint).toContain('bootstrapTotalMaxChars');
  });

  test('files that fill their caps and the total exactly stay whole', async () => {
    const prompt = await compile(LARGE);
    expect(total(prompt)).toBe(60_000);
    expect(prompt).toMatchObject({ diagnostics: [], truncationSignature: null });
  });

  test('a dynamic file takes 5% from the stable ones, whatever its size and whatever the turn', async () => {
    const options = defaults({ heartbeat: { every: '0m' } });
    const idle = await compile({ ...LARGE, 'HEARTBEAT.md': '' }, {}, options);
    const busy = await compile({ ...LARGE, 'HEARTBEAT.md': lines(9000) }, { turn: { trigger: 'heartbeat' } }, options);
    expect(busy.stable).toBe(idle.stable);
    expect(total(idle)).toBeLessThanOrEqual(57_000);
    expect(total(idle)).toBeGreaterThan(56_800);
    expect(fileOf(busy, 'HEARTBEAT.md').injectedChars).toBeGreaterThan(2800);
    expect(total(busy)).toBeLessThanOrEqual(60_000);
  });

  test('dynamic files may use all that the stable ones leave', async () => {
    expect(fileOf(await compile({ 'HEARTBEAT.md': lines(20_000) }), 'HEARTBEAT.md').status).toBe('included');
  });

  test('a 3 MB MEMORY.md is cut like any other file', async () => {
    const prompt = await compile({ 'MEMORY.md': lines(3_000_000) });
    expect(fileOf(prompt, 'MEMORY.md')).toMatchObject({ status: 'truncated', rawChars: 3_000_000 });
  });
});

describe('a cut', () => {
  test.each([20_001, 100_000])('of %d characters keeps head and tail, and names the lost lines', async (size) => {
    const prompt = await compile({ 'SOUL.md': lines(size) });
    const [head, from, to, tail] = textOf(prompt, 'SOUL.md').split(/\n\[Cut from SOUL\.md: lines (\d+)-(\d+)\]\n/);
    const all = lines(size).split('\n');
    expect(head).toBe(all.slice(0, from - 1).join('\n'));
    expect(tail).toBe(all.slice(to).join('\n'));
    expect(head.length / tail.length).toBeCloseTo(3, 1);
    expect(prompt.diagnostics).toMatchObject([
      { line: Number(from), message: expect.stringContaining(`${from}-${to}`) },
    ]);
  });

  test.each([1, 50, 200, 8000])('stays within a cap of %d, marker included', async (cap) => {
    const text = await cutTo(lines(9000), cap);
    expect(text.length).toBeLessThanOrEqual(cap);
    expect(text.includes('[Cut from SOUL.md')).toBe(cap > 1);
  });

  test.each(['😀', '👨‍👩‍👧', '🇯🇵', 'é́', '각'.normalize('NFD')])(
    'falls between the graphemes of 15,000 × %s',
    async (one) => {
      const [head, , tail] = (await cutTo(one.repeat(15_000), 19_999)).split('\n');
      expect(`${head}|${tail}`.replaceAll(one, '')).toBe('|');
      expect(head.length + tail.length).toBeGreaterThan(19_900);
    },
  );

  test.each([
    ['```js', '```', '```js'],
    ['~~~~', '~~~~', '~~~~'],
    ['  ```sh title="a"', '  ```', '  ```sh'],
    ['1. ```sh', '   ```', '   ```sh'],
  ])('inside %j closes the fence before the marker, and opens it again', async (opener, closer, reopener) => {
    const code = `    call();\n        \`\`\`\n    # not a heading\n`.repeat(200);
    const kept = (await cutTo(`${opener}\n${code}${closer}\nEnd.`, 1000)).split('\n');
    const marker = kept.findIndex((line) => line.startsWith('[Cut'));
    expect([kept[marker - 1], kept[marker + 1], ...kept.slice(-2)]).toEqual([closer, reopener, closer, 'End.']);
    expect(kept[marker]).not.toContain('heading');
  });

  test('names the headings that it leaves out', async () => {
    const text = `# Kept\n${lines(2000)}\n## Red lines\n${lines(500)}\n### Money ##\n${lines(2000)}`;
    expect(await cutTo(text, 2000)).toContain('with the headings Red lines; Money]');
  });
});

describe('the truncation notice', () => {
  const NOTICE = 'shown only in part';
  const run = (setting, size, seenTruncations) =>
    compile(
      { 'SOUL.md': lines(size) },
      { turn: { seenTruncations } },
      defaults({ bootstrapMaxChars: 500, bootstrapPromptTruncationWarning: setting }),
    );

  test.each([
    [undefined, [true, true, true]],
    ['always', [true, true, true]],
    ['once', [true, false, true]],
    ['off', [false, false, false]],
  ])('set to %s shows on a first, a known and a changed cut: %j', async (setting, expected) => {
    const first = await run(setting, 1000);
    const seen = [first.truncationSignature];
    const prompts = [first, await run(setting, 1000, seen), await run(setting, 1200, seen)];
    expect(prompts.map(({ dynamic }) => dynamic.includes(NOTICE))).toEqual(expected);
    expect(prompts[1].stable).toBe(first.stable);
    expect(codesOf(prompts[1])).toEqual(['file-truncated']);
  });

  test('is absent without a cut', async () => {
    expect((await run('always', 500)).text).not.toContain(NOTICE);
  });
});
