import fc from 'fast-check';
import { createCompiler } from 'promptc';
import { expect, test } from 'vitest';
import { folder, skill, write } from '../support/project.js';

const RUNS = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 150) };
const joined = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { maxLength, size: 'max' }).map((parts) => parts.join(''));

test('no name or description leaves its entry, and no list passes its budget', async () => {
  const MARKUP = ['</description>', '<b>', '</available_skills>', '<skill>', '&', '- x (0): y', '\n', '\r', '\u2028'];
  const text = joined([...MARKUP, '\u0085', '\0', '\ud83d', '😀', 'word ', '{{x}}'], 12).map((rest) => `x${rest}`);
  const workspace = folder();
  const holds = async (entries, skillsFormat, maxSkillsPromptChars) => {
    entries.forEach(([name, description], index) => {
      write(workspace, {
        [`skills/${index}/SKILL.md`]: skill(JSON.stringify(index + name), JSON.stringify(description)),
      });
    });
    const config = { prompt: { skillsFormat }, skills: { limits: { maxSkillsPromptChars } } };
    const { stable, skills } = await (await createCompiler({ workspace, config, hermetic: true })).compile();
    const list = /<available_skills>.*<\/available_skills>/s.exec(stable)?.[0] ?? '';
    const count = skills.filter(({ status }) => status !== 'dropped').length;
    const entry = '(<skill>\n(<(name|description|location|version)>[^<>\n]+</\\4>\n){4}</skill>\n|- [^<>\n]+\n)';
    const shape = `^<available_skills>\n(Each is at .*\n)?${entry}{${count}}(Not listed.*\n)?</available_skills>$`;
    expect(skills).toHaveLength(entries.length);
    expect(list.length).toBeLessThanOrEqual(maxSkillsPromptChars);
    expect(list).toMatch(count === 0 ? /^$/ : new RegExp(shape));
    expect(list.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cs}\u2028]/u);
  };
  const entries = fc.array(fc.tuple(text, text), { minLength: 3, maxLength: 3 });
  await fc.assert(fc.asyncProperty(entries, fc.constantFrom('auto', 'compact'), fc.nat(1500), holds), RUNS);
});

test('any bytes as a skill or a workspace file get a status, and a reason unless they went in whole', async () => {
  const SYNTAX = [
    ...'{}[]:,"\'#|>&*!?-\n\n\n\t \\',
    '---\n',
    '  ',
    ': ',
    '<<: ',
    '&a ',
    '*a',
    '```',
    '<!--',
    '\uFEFF',
    '😀',
  ];
  const KEYS = ['name', 'description', 'metadata', 'openclaw', 'requires', 'bins', 'os', '__proto__', 'toString'];
  const soup = joined([...SYNTAX, ...KEYS, ...KEYS.map((key) => `\n${key}: `), 'null', 'text'], 60);
  const content = fc.oneof(
    fc.uint8Array(),
    fc.string({ unit: 'binary' }),
    soup,
    soup.map((text) => `---\n${text}\n---\n`),
  );
  const workspace = folder();
  const compiler = await createCompiler({ workspace, hermetic: true });
  const holds = async (bytes) => {
    write(workspace, { 'skills/any/SKILL.md': bytes, 'AGENTS.md': bytes });
    const { text, skills, files } = await compiler.compile();
    expect(text.isWellFormed()).toBe(true);
    expect(skills).toHaveLength(1);
    expect(files[0].path).toBe('AGENTS.md');
    for (const { status, reason } of [skills[0], files[0]]) {
      expect(Boolean(reason)).toBe(status !== 'listed' && status !== 'included');
    }
  };
  await fc.assert(fc.asyncProperty(content, holds), { ...RUNS, numRuns: 3 * RUNS.numRuns });
});
