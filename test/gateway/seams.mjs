// Calls the built plugin as a gateway does, seam by seam. real.test.ts holds that the real ones do so.
import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { writeFiles } from '../support/files.mjs';

export const OWNERS = { commands: { ownerAllowFrom: ['telegram:1'] } };
const DIST = fileURLToPath(new URL('../../dist', import.meta.url));
const FILES = ['AGENTS.md', 'SOUL.md', 'USER.md', 'BOOTSTRAP.md', 'MEMORY.md'];
const SPANS =
  'export const createDiagnosticTraceContextFromActiveScope = () => ({ parentSpanId: globalThis.spans.getStore() });';

const SKILLS = `<available_skills>
  <skill>
    <name>tea</name>
    <description>Tea &amp; {{braces}}.</description>
    <location>~/skills/tea/SKILL.md</location>
  </skill>
</available_skills>`;

/** Laid out as OpenClaw's is, in words of our own. */
function build(files, { sections = '', context = '', skills = SKILLS, print = (content) => content }) {
  const printed = files.map(({ path: file, content }) => `## ${file}\n${print(content)}`);
  return [
    'You are a personal assistant running inside OpenClaw.',
    '## Tooling\n- read: Opens a file',
    '## Execution Bias\n- Get on with it.\n<provider_rules>\n- PROVIDER_TEXT\n</provider_rules>',
    '## Safety\nBe careful with {{braces}}.',
    `## Skills\nPick one.\n${skills}`,
    '## Memory Recall\nBefore answering, look it up.\nIf you need the current date, ask.',
    sections,
    printed.length > 0 && ['# Project Context', ...printed, 'AFTER_THE_FILES'].join('\n'),
    '<!-- OPENCLAW_CACHE_BOUNDARY -->',
    `## Conversation Context\n${context}`,
    '## Runtime\nRuntime: agent=main | model=acme/one',
  ]
    .filter(Boolean)
    .join('\n');
}

/** Puts the built plugin in `folder`, beside an OpenClaw that tells of its spans, or beside none. */
export function installPlugin(folder, hasSpans = true) {
  writeFiles(folder, {
    'package.json': '{ "type": "module" }',
    ...(hasSpans && {
      'node_modules/openclaw/package.json':
        '{ "type": "module", "exports": { "./plugin-sdk/diagnostic-runtime": "./spans.js" } }',
      'node_modules/openclaw/spans.js': SPANS,
    }),
  });
  fs.cpSync(DIST, path.join(folder, 'dist'), {
    recursive: true,
    filter: (file) => !/\.cjs$|types$|edge$/.test(file),
  });
  return folder;
}

/** Registers the plugin for `state`, which OPENCLAW_STATE_DIR must name. Unless it is `installed`, it is put there. */
export async function callPlugin({
  state,
  workspace,
  config,
  installed = installPlugin(path.join(state, 'extensions/promptc')),
  transformsMessages = true,
}) {
  const spans = new AsyncLocalStorage();
  globalThis.spans = spans;

  const log = [];
  const seams = {};
  const keep = (name, handler) => Object.assign(seams, { [name]: handler });
  const { default: plugin } = await import(pathToFileURL(path.join(installed, 'dist/openclaw-plugin.js')).href);
  plugin.register({
    config,
    logger: Object.fromEntries(['info', 'warn', 'error'].map((level) => [level, (message) => log.push(message)])),
    on: keep,
    registerHook: keep,
    registerTool: (factory) => keep('tools', factory),
    registerTextTransforms: ({ input: [{ from, to }] }) => keep('transform', (text) => text.replace(from, to)),
  });
  const transform = (text) => seams.transform?.(text) ?? text;
  const histories = new Map();

  /** One run, by default the owner's direct chat. `laterHook` stands for another plugin's `agent:bootstrap`. */
  async function turn(said = 'Hi', { key = 'agent:main:main', tool, run, laterHook, fails, ...prompt } = {}) {
    const session = { agentId: 'main', sessionKey: key, sessionId: key, workspaceDir: workspace };
    const sender = {
      senderIsOwner: true,
      requesterSenderId: '1',
      deliveryContext: { channel: 'telegram', to: 'telegram:1' },
    };
    if (run !== null) await seams.before_model_resolve?.({ prompt: said }, { ...session, trigger: 'user', ...run });
    return spans.run(randomUUID(), async () => {
      if (tool !== null) seams.tools?.({ ...session, ...sender, ...tool });
      const present = FILES.map((name) => path.join(workspace, name)).filter((file) => fs.existsSync(file));
      const bootstrapFiles = present.map((file) => ({
        name: path.basename(file),
        path: file,
        content: fs.readFileSync(file, 'utf8'),
      }));
      const context = { ...session, cfg: config, bootstrapFiles };
      await seams['agent:bootstrap']?.({ context });
      laterHook?.(context);
      const built = build(context.bootstrapFiles, prompt);
      const system = transform(built);
      const { appendContext } = (await seams.before_prompt_build?.()) ?? {};
      await seams.llm_input?.({
        systemPrompt: system,
        tools: [{ name: 'read', description: 'Opens.', parameters: {} }],
      });
      const history = histories.get(key) ?? [];
      const texts = [...history, [said, appendContext].filter(Boolean).join('\n\n')];
      histories.set(key, [...history, said, 'OK']);
      const messages = transformsMessages ? texts.map(transform) : texts;
      seams.agent_end?.({ success: !fails }, session);
      return { built, system, messages, all: [system, ...messages].join('\n') };
    });
  }
  return { log, turn, histories, seams };
}
