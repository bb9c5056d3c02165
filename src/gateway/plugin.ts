import { valueAt } from '../core/data/tree.js';
import { version } from '../generated/version.js';
import type { PluginApi, ToolContext } from './api.js';
import { toRun } from './audience.js';
import { Gateway } from './gateway.js';

const ID = 'promptc';

/** OpenClaw may load a plugin more than once in a process, and call a different copy at each seam. */
const SHARED = Symbol.for(`promptc.gateway ${version}`);

function register(api: PluginApi): void {
  // OpenClaw itself keeps only hooks behind this switch, and not text transforms.
  if (valueAt(api.config, ['plugins', 'entries', ID, 'hooks', 'allowPromptInjection']) === false) {
    api.logger.info('promptc: hooks.allowPromptInjection is false, so it changes nothing.');
    return;
  }
  const holder = globalThis as { [SHARED]?: Gateway };
  holder[SHARED] ??= new Gateway(api.logger);
  const gateway = holder[SHARED];
  gateway.log.target = api.logger;

  api.on('before_model_resolve', (event, context) => gateway.beginRun(toRun(event, context)));
  // It adds no tool. A factory is the one seam that is told, before the files are chosen, whether the sender is the owner.
  const noteTools = (context: ToolContext): null => {
    gateway.noteTools(context);
    return null;
  };
  api.registerTool(noteTools, { name: 'promptc_sender' });
  api.registerHook('agent:bootstrap', ({ context }) => gateway.chooseFiles(context), { name: 'promptc-privacy' });
  gateway.seam.register(api, (attemptId) => gateway.transformOf(attemptId));
  api.on('before_prompt_build', () => {
    const appendContext = gateway.marker();
    return appendContext === undefined ? undefined : { appendContext };
  });
  api.on('llm_input', (event) => gateway.noteModelInput(event));
  api.on('agent_end', ({ success }, context) => gateway.endAttempt(context, success === true));
  api.on('after_compaction', (_, context) => gateway.endHistory(context));
  // On 2026.9, a session keeps its id through /new, /reset and the daily reset.
  api.on('session_end', (_, context) => gateway.endHistory(context));
}

export default { id: ID, name: 'promptc', register };
