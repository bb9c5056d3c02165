// A task for each export of the library.
import fs from 'node:fs';
import path from 'node:path';
import * as promptc from 'promptc';
import { SESSION } from '../scenario.mjs';
import { skillInputsOf } from '../setup/workspaces.mjs';

function readFolder(dir, ending) {
  const names = fs.existsSync(dir) ? fs.readdirSync(dir).filter((name) => name.endsWith(ending)) : [];
  return names.map((name) => [name, fs.readFileSync(path.join(dir, name), 'utf8')]);
}

export async function open({ dir, workspace: original }) {
  // Some tasks write to the workspace.
  const workspace = path.join(dir, 'copy');
  fs.cpSync(original, workspace, { recursive: true });
  const options = { config: path.join(dir, 'promptc.yaml'), workspace };
  const compiler = await promptc.createCompiler(options);
  const fitting = await promptc.createCompiler({ ...options, maxTokens: 8000 });
  const prepared = await compiler.prepare({ session: SESSION });
  const prompt = prepared.render();

  const files = Object.fromEntries(readFolder(workspace, '.md'));
  const sources = readFolder(path.join(dir, 'sections'), '.hbs');
  const sections = Object.fromEntries(sources.map(([name, text]) => [path.basename(name, '.hbs'), text]));
  const skills = skillInputsOf(prompt);

  const compile = (using, facts) => (turn) => async () =>
    (await using.compile({ ...facts, session: SESSION, turn })).text;
  const compileAfterSaving = (file) => {
    const text = fs.readFileSync(file, 'utf8');
    return (turn) => {
      fs.writeFileSync(file, `${text}\n${turn.extra}\n`);
      return compile(compiler)(turn);
    };
  };
  const payloads = Object.entries(promptc).filter(([name]) => /^to[A-Z]/.test(name));
  return {
    createCompiler: () => () => promptc.createCompiler(options),
    'compile, by a new compiler': async (turn) => compile(await promptc.createCompiler(options))(turn),
    compile: compile(compiler),
    'compile, Codex': compile(compiler, { harness: 'codex' }),
    'compile, maxTokens': compile(fitting),
    'compile, MEMORY.md just saved': compileAfterSaving(path.join(workspace, 'MEMORY.md')),
    'compile, a skill just saved': compileAfterSaving(skills[0].location),
    prepare: () => () => compiler.prepare({ session: SESSION }),
    render: (turn) => () => prepared.render(turn).text,
    'render, with its halves kept apart': (turn) => () => prepared.render(turn).dynamic,
    'render, as JSON': (turn) => () => JSON.stringify(prepared.render(turn)),
    buildAgentSystemPrompt: (turn) => () =>
      promptc.buildAgentSystemPrompt({ session: SESSION, turn, workspace, files, skills, sections }).text,
    resolveAgentSystemPromptConfig: () => () =>
      promptc.resolveAgentSystemPromptConfig({ agents: { list: [{ id: 'main' }, { id: 'ops' }] } }, 'ops'),
    formatSkillsForPrompt: () => () => promptc.formatSkillsForPrompt(skills),
    resolveGpt5SystemPromptContribution: () => () =>
      promptc.resolveGpt5SystemPromptContribution({ model: 'openai/gpt-5.5' }),
    excerptMemory: () => () => promptc.excerptMemory(files['MEMORY.md']).text,
    excerptToolResult: () => () => promptc.excerptToolResult(files['MEMORY.md']),
    ...Object.fromEntries(payloads.map(([name, toPayload]) => [name, () => () => toPayload(prompt)])),
  };
}
