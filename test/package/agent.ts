import { expect } from 'vitest';

const MAX_TOKENS = 3000;

/** A project that needs the libraries which load on demand: JSON5, front matter, Handlebars, globs, the tokenizer. */
export const AGENT = {
  'agent/promptc.json5': `// The agent.
    { agents: { defaults: { workspace: 'home' } },
      prompt: { maxTokens: ${MAX_TOKENS}, vars: { dish: 'soup' }, files: [{ path: 'notes/*.md' }] } }`,
  'agent/sections/menu.hbs':
    '---\norder: 500\ncache: stable\npromptModes: [full]\n---\nToday we serve {{vars.dish}}.\n',
  'agent/home/AGENTS.md': `Keep the kitchen clean.\n${'Wash every pot and pan.\n'.repeat(800)}`,
  'agent/home/notes/oven.md': 'The oven runs hot.\n',
  'agent/home/skills/tea/SKILL.md': '---\nname: tea\ndescription: Brewing times.\n---\n',
};

/** The body of a program that has `createCompiler`, and prints that project's prompt. */
export const PRINT_PROMPT = `
createCompiler({ config: 'agent/promptc.json5' })
  .then((compiler) => compiler.compile())
  .then((prompt) => console.log(prompt.text));
`;

export async function expectAgentPrompt(text) {
  for (const part of ['## Safety', 'we serve soup.', 'Keep the kitchen clean.', 'oven runs hot.', 'Brewing times.']) {
    expect(text).toContain(part);
  }
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  expect(countTokens(AGENT['agent/home/AGENTS.md'])).toBeGreaterThan(MAX_TOKENS);
  expect(countTokens(text)).toBeLessThanOrEqual(MAX_TOKENS);
}
