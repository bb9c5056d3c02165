import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { compileJson, fileOf, folder, promptc, sectionOf, skill } from '../support/project.js';

const FILES = {
  'AGENTS.md': 'A rule that matters.\n'.repeat(850),
  'MEMORY.md': 'A fact to keep.\n'.repeat(2000),
  'HEARTBEAT.md': 'Check the oven.\n'.repeat(1500),
  'skills/tea/SKILL.md': skill('tea', 'Brewing times.'),
  'skills/gated/SKILL.md': skill(
    'gated',
    'Needs a tool.',
    'metadata: { openclaw: { requires: { bins: [absent-tool] } } }\n',
  ),
  'facts.yaml':
    'session:\n  tools: [ls, { name: read, description: Opens a file., parameters: { type: object } }]\nturn: { context: It is raining. }',
};
const explain = (...args) => promptc(folder(FILES), ['explain', '--hermetic', '--facts', 'facts.yaml', ...args]).stdout;

test('the figures are those of the compiled prompt', () => {
  const prompt = compileJson(folder(FILES), ['--hermetic', '--facts', 'facts.yaml']);
  const report = JSON.parse(explain('--json'));
  const inWrapper = (name) => prompt.text.split(`<file path="${name}">\n`)[1].split('\n</file>')[0];
  expect(report.total).toEqual({ chars: prompt.text.length, tokens: countTokens(prompt.text) });
  expect(report.turnContext).toEqual({ chars: prompt.turnContext.length, tokens: countTokens(prompt.turnContext) });
  expect(report.stableShare).toBeCloseTo(countTokens(prompt.stable) / countTokens(prompt.text), 2);
  expect(sectionOf(report, 'identity').tokens).toBe(countTokens(prompt.text.split('\n')[0]));
  for (const name of ['AGENTS.md', 'MEMORY.md', 'HEARTBEAT.md']) {
    expect(fileOf(report, name)).toMatchObject({
      rawTokens: countTokens(FILES[name].trimEnd()),
      injectedTokens: countTokens(inWrapper(name)),
    });
  }
  expect(report.toolSchemas.chars).toBe(
    '{"name":"read","description":"Opens a file.","parameters":{"type":"object"}}'.length,
  );
});

test('whatever is cut or left out has its reason and setting', () => {
  const text = explain();
  expect(text).toMatch(/truncated +file MEMORY\.md: .*agents\.defaults\.bootstrap/);
  expect(text).toMatch(/ineligible +skill gated: .*absent-tool/);
  expect(text).toMatch(/omitted +section date-time: .*agents\.defaults\.userTimezone/);
});

test('it shows bars and limits, gives advice, and says what the figures are', () => {
  const text = explain();
  expect(text).toMatch(/AGENTS\.md +17,849 +of +20,000 +characters +89% +█/);
  expect(text).toMatch(/MEMORY\.md is too large.*memory\//);
  expect(text).toMatch(/promptc's prompt.*estimates for other vendors' models/);
});

test('--detail lists every skill and tool', () => {
  expect(explain()).not.toContain('/workspace/skills/tea/SKILL.md');
  expect(explain('--detail')).toMatch(
    /tea +listed .*\/workspace\/skills\/tea\/SKILL\.md[\s\S]*\n +ls +0 +0\n +read +76 /,
  );
});

test('millions of letters with no break between them are counted', () => {
  const { status, stdout, stderr } = promptc(folder({ 'AGENTS.md': '漢字'.repeat(2_250_000) }), ['explain']);
  expect(stderr).not.toContain('RangeError');
  expect(status).toBe(0);
  expect(stdout).toContain('4,500,000');
});

test('on a plain project, it says nothing of OpenClaw', () => {
  const dir = folder();
  promptc(dir, ['init', '--plain']);
  const { stdout } = promptc(dir, ['explain', '--detail']);
  expect(stdout).toContain('Tokens are o200k');
  expect(stdout).not.toMatch(/claw/i);
});

test('in minimal mode, a reason names no fact that the user did not set', () => {
  const text = explain('--mode', 'minimal');
  expect(text).toMatch(/MEMORY\.md: It is private, and minimal mode is for sub-agents/);
  expect(text).not.toContain('session.kind is');
});

test("a stable half under its model's minimum is not called cacheable, unless the tools make up for it", () => {
  const tool = { name: 'read', description: 'Opens a file. '.repeat(1200) };
  const dir = folder({ 'tools.json': JSON.stringify({ session: { tools: [tool] } }) });
  const report = (...args) => promptc(dir, ['explain', '--model', 'anthropic/claude-haiku-4-5', ...args]).stdout;
  expect(report()).toContain('too short to cache: the model needs 4,096 tokens');
  expect(report()).not.toContain('can be cached');
  expect(report('--facts', 'tools.json')).toContain('can be cached');
});

test('the command that is suggested next works on the same project', () => {
  const dir = folder({ 'my agent/promptc.yaml': '{}', 'my agent/scenarios/a.yaml': 'mode: minimal' });
  const after = (...command) => promptc(dir, [...command, '--config', 'my agent/promptc.yaml']).stdout;
  const flag = "--config 'my agent/promptc.yaml'";
  expect(after('explain')).toContain(`"promptc check ${flag}"`);
  expect(after('snapshot', 'gen')).toContain(`"promptc snapshot check ${flag}"`);
  expect(after('eject', 'safety')).toContain(`"promptc explain ${flag}"`);
});
