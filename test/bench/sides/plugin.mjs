// All that the plugin does in one turn of a stand-in gateway.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { createCompiler, formatSkillsForPrompt } from 'promptc';
import { prose } from '../../conversations/day.mjs';
import { callPlugin, OWNERS } from '../../gateway/seams.mjs';
import { writeFiles } from '../../support/files.mjs';
import { skillInputsOf } from '../setup/workspaces.mjs';

/** OpenClaw lists no more. */
const MOST_SKILLS = 150;
/** Each memory write adds an update, which every later turn of the session sends again. */
const TURNS_PER_SESSION = 30;

export async function open({ state, workspace: original, messages }) {
  const workspace = path.join(writeFiles(state, { 'openclaw.json': JSON.stringify(OWNERS) }), 'workspace');
  fs.cpSync(original, workspace, { recursive: true });
  process.env.OPENCLAW_STATE_DIR = state;
  const gateway = await callPlugin({ state, workspace, config: OWNERS });
  const found = skillInputsOf(await (await createCompiler({ workspace })).compile());
  const skills = formatSkillsForPrompt(found.slice(0, MOST_SKILLS), { maxChars: 1e6 });
  const history = Array.from({ length: messages }, (_, at) => prose(at, 500));
  const memory = path.join(workspace, 'MEMORY.md');
  const remembered = fs.readFileSync(memory, 'utf8');
  let turns = 0;

  const play = (key, said, context) => {
    if (!gateway.histories.has(key)) gateway.histories.clear();
    gateway.histories.set(key, gateway.histories.get(key) ?? history);
    return async () => {
      const { system, built } = await gateway.turn(said, { key, skills, context });
      assert.notEqual(system, built, gateway.log.join('\n'));
    };
  };
  const ongoing = (said) => play(`agent:main:direct:${Math.floor(turns++ / TURNS_PER_SESSION)}`, said);
  return {
    'A turn': ({ extra }) => ongoing(extra),
    'A turn after a memory write': ({ extra }) => {
      fs.writeFileSync(memory, `${remembered}\n${extra}\n`);
      return ongoing(extra);
    },
    "A new session's first turn": ({ extra }) => play(`agent:main:direct:new-${turns++}`, 'Hi', extra),
  };
}
