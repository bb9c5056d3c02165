import fc from 'fast-check';
import {
  createCompiler,
  excerptMemory,
  excerptToolResult,
  PromptcError,
  resolveAgentSystemPromptConfig,
} from 'promptc';
import { describe, expect, test } from 'vitest';

const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}`).join('\n');
const within = (memoryGetMaxChars) => ({ contextLimits: { memoryGetMaxChars } });
const more = (text, from, lines) => ({
  text: `${text}\n\n[More follows. Ask again with from=${from + lines}.]`,
  from,
  lines,
  truncated: true,
  nextFrom: from + lines,
});

describe('excerptMemory', () => {
  test.each([
    ['a short file whole', 'a\nb\n', { path: 'MEMORY.md' }, { path: 'MEMORY.md', text: 'a\nb', from: 1, lines: 2 }],
    ['the same for a BOM and CRLF', '\uFEFFa\r\nb\r\n', {}, { text: 'a\nb', from: 1, lines: 2 }],
    ['nothing of an empty file', '\uFEFF', {}, { text: '', from: 1, lines: 0 }],
    ['nothing past the end', 'a\n', { from: 2 }, { text: '', from: 2, lines: 0 }],
    ['120 lines by default', numbered(121), {}, more(numbered(120), 1, 120)],
    ['the lines asked for', 'a\nb\nc\nd', { from: 2, lines: 2 }, more('b\nc', 2, 2)],
    ['the same for numbers as text', 'a\nb\nc\nd', { from: '2', lines: '2' }, more('b\nc', 2, 2)],
    ['one line for a range below 1', 'a\nb', { from: -4, lines: 0 }, more('a', 1, 1)],
    ['the defaults for null', 'a\nb', { from: null, lines: null }, { text: 'a\nb', from: 1, lines: 2 }],
    ['text at exactly the limit', 'aa\nbb', within(5), { text: 'aa\nbb', from: 1, lines: 2 }],
    ['whole lines only, one character over', 'aa\nbb', within(4), more('aa', 1, 1)],
  ])('gives %s', (_, text, options, expected) => {
    expect(excerptMemory(text, options)).toStrictEqual(expected);
  });

  test('cuts one overlong line between graphemes, with no line to go on from', () => {
    const text = '👍🏽👍🏽\n\n[This line is too long and was cut.]';
    expect(excerptMemory('👍🏽'.repeat(9), within(11))).toStrictEqual({ text, from: 1, lines: 1, truncated: true });
  });

  test('gives every line once to a caller who follows nextFrom', () => {
    const lines = fc.array(fc.stringMatching(/^[a-z ]{0,20}$/), { minLength: 1, maxLength: 40 });
    const property = fc.property(lines, fc.integer({ min: 20, max: 90 }), fc.nat(9), (all, limit, count) => {
      const read = [];
      for (let from = 1; from !== undefined; ) {
        const page = excerptMemory(`${all.join('\n')}\n`, { ...within(limit), from, lines: count });
        const shown = page.text.replace(/(\n\n)?\[More.*/, '');
        expect(shown.length).toBeLessThanOrEqual(limit);
        read.push(...shown.split('\n'));
        from = page.nextFrom;
      }
      expect(read).toEqual(all);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('excerptToolResult', () => {
  const LOG = 'step ok\n'.repeat(20_000);

  test.each([
    [undefined, undefined, 16_000],
    [undefined, 99_999, 16_000],
    [undefined, 100_000, 32_000],
    [undefined, 200_000, 64_000],
    [undefined, 8000, 9600],
    [500, 200_000, 500],
    [50_000, 8000, 9600],
  ])('with toolResultMaxChars %s and a window of %s, has a cap of %i', (toolResultMaxChars, contextWindow, cap) => {
    const options = { contextLimits: { toolResultMaxChars }, contextWindow };
    expect(excerptToolResult(LOG.slice(0, cap), options)).toBe(LOG.slice(0, cap));
    const excerpt = excerptToolResult(LOG.slice(0, cap + 1), options);
    expect(excerpt).toMatch(new RegExp(`step ok\\n\\[Cut here.* ${cap + 1} characters\\.\\]$`));
    expect(excerpt.length).toBeLessThanOrEqual(cap);
    expect(excerpt.length).toBeGreaterThan(cap * 0.9);
  });

  test.each([
    ['Error: no space', 16_000, true],
    ['Summary: 3 passed', 16_000, true],
    ['"a": 1 }', 16_000, true],
    ['the last step', 16_000, false],
    ['Error: no space', 4000, false],
  ])('keeps a tail that ends in %j under a cap of %i: %s', (end, toolResultMaxChars, isKept) => {
    const excerpt = excerptToolResult(LOG + end, { contextLimits: { toolResultMaxChars } });
    expect(excerpt.endsWith(end)).toBe(isKept);
    expect(excerpt.length - excerpt.indexOf(']')).toBeLessThan(4050);
  });

  test.each([1, 2, 30, 60, 200])('stays well formed and within a cap of %i', (toolResultMaxChars) => {
    const excerpt = excerptToolResult('🌱'.repeat(999), { contextLimits: { toolResultMaxChars } });
    expect(excerpt.length).toBeLessThanOrEqual(toolResultMaxChars);
    expect(excerpt.isWellFormed()).toBe(true);
  });
});

test("an agent's limits lie over the global ones key by key, in the functions and in a prepared session", async () => {
  const defaults = { contextLimits: { memoryGetDefaultLines: 2, toolResultMaxChars: 900 } };
  const config = { agents: { defaults, list: [{ id: 'small', contextLimits: { toolResultMaxChars: 9 } }] } };
  const templates = { 'tool-result-marker': '[{{chars}}]', 'memory-excerpt-notice': '[{{nextFrom}}]' };
  const options = { contextLimits: resolveAgentSystemPromptConfig(config, 'small').contextLimits, templates };
  const prepared = await (await createCompiler({ config, templates })).prepare({ agent: 'small' });
  const text = 'a\nb\nc\nd\ne\nf';
  expect([excerptMemory(text, options).text, prepared.excerptMemory(text).text]).toEqual([
    'a\nb\n\n[3]',
    'a\nb\n\n[3]',
  ]);
  expect(excerptToolResult(text, options)).toMatch(/^a\nb\n.?\n?\[11\]$/);
  expect(prepared.excerptToolResult(text)).toBe(excerptToolResult(text, options));
});

test.each([
  ['bytes', () => excerptToolResult(Buffer.from('a'))],
  ['no text', () => excerptMemory(undefined)],
  ['a limit of 0', () => excerptMemory('a', within(0))],
  ['a misspelt limit', () => excerptMemory('a', { contextLimits: { memoryGetMaxChar: 5 } })],
  ['a limit outside contextLimits', () => excerptToolResult('a', { toolResultMaxChars: 5 })],
  ['a window as text', () => excerptToolResult('a', { contextWindow: '128k' })],
])('an excerpt is refused for %s', (_, call) => {
  expect(call).toThrow(PromptcError);
});
