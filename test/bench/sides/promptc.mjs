// The library's counterparts of the tasks in openclaw.mjs.
import { createCompiler } from 'promptc';
import { CHANNEL, HOST, SESSION, TIME_ZONE } from '../scenario.mjs';

async function builtInText(mode) {
  const config = { agents: { defaults: { userTimezone: TIME_ZONE, heartbeat: { every: '0m' } } } };
  const compiler = await createCompiler({ config, hermetic: true });
  return (await compiler.compile({ mode, session: SESSION, turn: { channel: CHANNEL }, host: HOST })).text;
}

export async function open({ config }) {
  const compiler = await createCompiler({ config });
  const prepared = await compiler.prepare({ session: SESSION });
  const compile = (turn) => async () => (await compiler.compile({ session: SESSION, turn })).text;
  return {
    compile,
    // It has no such mode: it checks every skill regardless.
    compileKeepingSkills: compile,
    render: (turn) => () => prepared.render(turn).text,
    full: () => () => builtInText('full'),
    minimal: () => () => builtInText('minimal'),
  };
}
