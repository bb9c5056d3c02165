import { formatJson, joinBlocks } from '../../core/base/text.js';
import { CHARS_PER_TOKEN } from '../../core/base/tokens.js';
import type { Prompt } from '../../core/prompt.js';
import type { Facts } from '../../generated/types.js';
import type { DiskCompiled } from '../../node/store.js';
import { blocksOf } from '../../requests/blocks.js';
import { fenced } from '../markdown.js';

/** One piece of what the model is sent. `about` says where it comes from, or why it has no text. */
interface Layer {
  readonly title: string;
  readonly about?: string;
  readonly text: string;
}

interface SnapshotInput {
  readonly name: string;
  readonly facts: Facts;
  readonly compiled: DiskCompiled;
  /** Codex's own prompt, if one is pinned. */
  readonly modelPrompt?: { readonly name: string; readonly text: string };
}

/** Every snapshot has this near its top, so that `gen` removes no other file. */
export const SIGNATURE = 'Written by `promptc snapshot gen`.';

const FORMAT = 2;
const TOOLS_HEADING = '## Tool definitions';

/** Whether a recorded file says what `expected` does. An editor may add or drop the last line end. */
export function isSameSnapshot(expected: string, found: string): boolean {
  const isFirstFormat =
    found.includes(`\n\n${SIGNATURE}`) && !/^- format: /m.test(found.slice(0, found.indexOf('\n## ')));
  if (!isFirstFormat) return expected.trimEnd() === found.trimEnd();
  // The first format has no tool definitions, and took whoever was not named for the owner.
  const tools = expected.lastIndexOf(`\n${TOOLS_HEADING}\n`);
  const shared = tools > expected.lastIndexOf('\n## Files and skills\n') ? expected.slice(0, tools) : expected;
  const withoutOwner = (text: string): string => text.replace(/^- owner: .*\n/m, '').trimEnd();
  return withoutOwner(shared.replace(/^- format: .*\n/m, '')) === withoutOwner(found);
}

/** The files of one snapshot, by name. */
export function snapshotFiles(input: SnapshotInput): Record<string, string> {
  const { name, facts, compiled } = input;
  const { prompt } = compiled;
  const { run } = compiled.session;
  const isCodex = run.harness === 'codex';
  const layers = isCodex ? codexLayers(input) : defaultLayers(prompt);

  const document = joinBlocks([
    `# ${name}`,
    `${SIGNATURE} Change the scenario or the sections, not this file.`,
    list(summaryOf(input)),
    '## Sizes',
    sizeTable(layers),
    ...layers.map(({ title, about, text }) => joinBlocks([`## ${title}`, about, text && fenced(text)])),
    '## Files and skills',
    list([
      ...prompt.files.map(({ path, status }) => `${path}: ${status}`),
      ...prompt.skills.map((skill) => `skill ${skill.name}: ${skill.status}`),
    ]) || 'None.',
    // Codex's are in a file of their own.
    !isCodex && prompt.tools.length > 0 ? `${TOOLS_HEADING}\n\n${fenced(formatJson(prompt.tools).trimEnd())}` : '',
  ]);
  const tools = { writtenBy: SIGNATURE, tools: facts.session?.tools ?? run.session.tools.map((tool) => tool.name) };
  return {
    [`${name}.md`]: `${document}\n`,
    ...(isCodex && { [`${name}.tools.json`]: formatJson(tools) }),
  };
}

function summaryOf({ facts, compiled: { prompt, session } }: SnapshotInput): string[] {
  const { settings, harness, mode, model = 'none' } = session.run;
  const { kind, chat = 'none', owner } = session.run.session;
  const { trigger, channel, delivery } = facts.turn ?? {};
  const run = { agent: settings.agent, harness, mode, model, kind, chat, owner, trigger, channel, delivery };
  return Object.entries({ format: FORMAT, ...run, stableHash: prompt.stableHash })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${value}`);
}

function sizeTable(layers: readonly Layer[]): string {
  return [
    `| Layer | Characters | Tokens, at ${CHARS_PER_TOKEN} characters each |`,
    '|---|---|---|',
    ...layers.map(({ title, text }) => `| ${title} | ${text.length} | ${Math.ceil(text.length / CHARS_PER_TOKEN)} |`),
  ].join('\n');
}

function defaultLayers(prompt: Prompt): Layer[] {
  const blocks = blocksOf({ ...prompt, dynamic: '' }, true);
  return [
    ...blocks.map(({ text }, index) => ({ title: `Stable${blocks.length > 1 ? `, block ${index + 1}` : ''}`, text })),
    { title: 'Dynamic', text: prompt.dynamic },
    { title: 'Turn context', text: prompt.turnContext },
    ...toolNoteLayers(prompt),
  ].filter(({ text }) => text !== '');
}

/** In the order in which Codex sends them. */
function codexLayers({ name, compiled: { prompt, session }, modelPrompt }: SnapshotInput): Layer[] {
  const pinned = modelPrompt
    ? `Pinned in \`${modelPrompt.name}\`.`
    : 'Not pinned. `promptc snapshot sync-codex-model` pins it.';
  const tools = session.run.session.tools.map((tool) => tool.name).join(', ');
  return [
    { title: 'System: the model prompt', about: pinned, text: modelPrompt?.text ?? '' },
    {
      title: 'Developer: Codex permissions',
      about: 'Codex writes this at run time, from its sandbox and approval policy.',
      text: '',
    },
    { title: 'User: thread config instructions', about: 'Empty. Codex finds AGENTS.md by itself.', text: '' },
    { title: 'Developer: developerInstructions', text: prompt.stable },
    { title: 'Developer: collaborationInstructions', text: prompt.dynamic },
    { title: 'User: turnInput', about: "The user's message follows it.", text: prompt.turnContext },
    { title: 'Tools', about: `Their definitions are in \`${name}.tools.json\`.`, text: tools },
    ...toolNoteLayers(prompt),
  ];
}

function toolNoteLayers({ toolNotes }: Prompt): Layer[] {
  return Object.entries(toolNotes).map(([tool, text]) => ({ title: `Note for ${tool}`, text }));
}

function list(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}
