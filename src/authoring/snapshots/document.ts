import { formatJson, joinBlocks } from '../../base/text.js';
import { CHARS_PER_TOKEN } from '../../base/tokens.js';
import type { Compiled } from '../../compiler.js';
import { blocksOf } from '../../emit/blocks.js';
import type { Facts } from '../../generated/types.js';
import type { Prompt } from '../../prompt.js';

/** One piece of what the model is sent. `about` says where it comes from, or why it has no text. */
interface Layer {
  readonly title: string;
  readonly about?: string;
  readonly text: string;
}

export interface SnapshotInput {
  readonly name: string;
  readonly facts: Facts;
  readonly compiled: Compiled;
  /** Codex's own prompt, if one is pinned. */
  readonly modelPrompt?: { readonly name: string; readonly text: string };
}

/** Every snapshot has this near its top, so that `gen` removes no other file. */
export const SIGNATURE = 'Written by `promptc snapshot gen`.';

/** The files of one snapshot, by name. */
export function snapshotFiles(input: SnapshotInput): Record<string, string> {
  const { name, facts, compiled } = input;
  const { prompt } = compiled;
  const { run } = compiled.session.draft;
  const isCodex = run.harness === 'codex';
  const layers = isCodex ? codexLayers(input) : defaultLayers(prompt);
  const { kind, chat = 'none', owner } = run.session;
  const about = {
    agent: run.settings.agent,
    harness: run.harness,
    mode: run.mode,
    model: run.model ?? 'none',
    kind,
    chat,
    owner,
  };
  const turn = { trigger: facts.turn?.trigger, channel: facts.turn?.channel, delivery: facts.turn?.delivery };

  const document = joinBlocks([
    `# ${name}`,
    `${SIGNATURE} Change the scenario or the sections, not this file.`,
    list(
      Object.entries({ ...about, ...turn, stableHash: prompt.stableHash }).flatMap(([key, value]) =>
        value === undefined ? [] : `${key}: ${value}`,
      ),
    ),
    '## Sizes',
    [
      `| Layer | Characters | Tokens, at ${CHARS_PER_TOKEN} characters each |`,
      '|---|---|---|',
      ...layers.map(({ title, text }) => `| ${title} | ${text.length} | ${Math.ceil(text.length / CHARS_PER_TOKEN)} |`),
    ].join('\n'),
    ...layers.map(({ title, about: note, text }) => joinBlocks([`## ${title}`, note, text && fenced(text)])),
    '## Files and skills',
    list([
      ...prompt.files.map(({ path, status }) => `${path}: ${status}`),
      ...prompt.skills.map((skill) => `skill ${skill.name}: ${skill.status}`),
    ]) || 'None.',
  ]);
  const tools = { writtenBy: SIGNATURE, tools: facts.session?.tools ?? run.session.tools.map((tool) => tool.name) };
  return {
    [`${name}.md`]: `${document}\n`,
    ...(isCodex && { [`${name}.tools.json`]: formatJson(tools) }),
  };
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
  const tools = session.draft.run.session.tools.map((tool) => tool.name).join(', ');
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

/** A fence longer than any in the text. */
function fenced(text: string): string {
  const fence = '`'.repeat((text.match(/`{3,}/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2) + 1);
  return `${fence}text\n${text}\n${fence}`;
}
