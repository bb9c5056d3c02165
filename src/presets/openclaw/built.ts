import type { Tree } from '../../core/data/tree.js';
import { valueAt } from '../../core/data/tree.js';
import type { BuiltInFile, Preset } from '../../core/preset.js';
import type { ToolDefinition } from '../../core/prompt.js';
import type { SkillInput } from '../../core/skills/skill-input.js';
import type { Sources } from '../../core/template/layers.js';
import { identify } from '../../core/template/sections.js';
import type { Source } from '../../core/template/source.js';
import { asTemplate, builtinLabel, createSource, isSection, literalSource } from '../../core/template/source.js';

// A prompt that a real gateway built. Its sections hold rules that the runtime relies on and that change with each
// release, so they take the place of promptc's built-ins, word for word.

export interface GatewaySection {
  /** From its heading. */
  readonly id: string;
  readonly cache: 'stable' | 'dynamic';
  readonly text: string;
  /** Its text, divided into OpenClaw's own lines and those that a provider or a plugin may have put there. */
  readonly divided?: { readonly own: string; readonly foreign: string };
}

/** The prompt without its files and its list of skills, which promptc writes. */
export interface GatewayPrompt {
  readonly sections: readonly GatewaySection[];
  readonly skills: readonly SkillInput[];
  readonly model?: string;
  /** The folder that its files came from. */
  readonly workspace?: string;
  /** Their names, or their definitions where those are known. */
  readonly tools: readonly (string | ToolDefinition)[];
}

/** The guidance on memory and set-up. It follows the private files, so that everyone shares the cached text before them. */
export const FOR_THE_OWNER = ['memory-recall', 'memory-note', 'project-memory', 'bootstrap-pending'];
const AFTER_PRIVATE_FILES = 10_020;

/** The ids that 2026.7 and 2026.9 may give, so that a file which extends one is valid in a run that lacks it. */
const KNOWN_IDS =
  `identity tooling tool-call-style interaction-style execution-bias promised-work safety runtime-context
  openclaw-control skills skill-workshop memory-recall memory-note openclaw-self-update model-aliases current-time workspace
  directory-roles documentation sandbox current-date-time bootstrap-pending bootstrap-context-notice workspace-files
  assistant-output-directives reasoning-format project-context silent-replies dynamic-project-context temporal-context
  project-memory proactive-sub-agent-orchestration sub-agent-delegation delegation approvals authorized-senders
  ui-presentation control-ui-embed control-ui-side-chat messaging collapsible-details voice conversation-context
  subagent-context reactions watched-sessions heartbeats runtime`.split(/\s+/);

/** The orders of promptc's built-ins of the same place, so that a user's section lands as it does without a gateway. */
const FIXED_ORDERS: Readonly<Record<string, number>> = {
  'stable safety': 240,
  'stable skills': 280,
  'stable workspace': 360,
  'stable documentation': 380,
  'stable workspace-files': 800,
  'stable project-context': 820,
  'dynamic messaging': 260,
  'dynamic runtime': 400,
};
const FIRST_ORDER = 100;
const STEP = 10;

/** What promptc prints after the words of a section. */
const LISTS: Readonly<Record<string, string>> = {
  skills: '{{skills.list}}',
  'project-context': '{{> files files.stable}}',
  'dynamic-project-context': '{{> files files.dynamic}}',
};

/** promptc's own sections, each with the one of OpenClaw's that makes it needless. */
const OUR_SECTIONS: Readonly<Record<string, string | undefined>> = {
  'project-context': 'project-context',
  'private-context': undefined,
  'dynamic-context': 'dynamic-project-context',
  'truncation-notice': 'bootstrap-context-notice',
};
const OWN_FOLDER = 'gateway';

/** What a project is made from. */
export interface ProjectInputs {
  readonly preset: Preset;
  readonly sources: Sources;
}

const idsOf = (sources: readonly Source[]): string[] => sources.filter(isSection).map(({ name }) => identify(name).id);
const isCommon = (source: Source): boolean => isSection(source) && identify(source.name).folder === '';

/** Puts a built prompt's sections in the place of the built-ins. */
export function withBuilt({ preset, sources }: ProjectInputs, built: GatewayPrompt): ProjectInputs {
  const theirs = sectionSources(built.sections, new Set(idsOf(sources.own.filter(isCommon))));
  const has = (id: string | undefined): boolean => built.sections.some((section) => section.id === id);
  const ours = sources.builtins.filter((source) => {
    const { id, folder } = identify(source.name);
    if (!isSection(source) || folder === OWN_FOLDER) return true;
    return folder === '' && Object.hasOwn(OUR_SECTIONS, id) && !has(OUR_SECTIONS[id]);
  });
  return {
    preset: {
      ...preset,
      sections: { folder: OWN_FOLDER },
      files: { ...preset.files, builtIn: preset.files.builtIn.map((file) => asBuilt(file, has)) },
      defaultModel: built.model,
      defaultTools: () => built.tools,
      // OpenClaw has applied its own overlay, and has described its tools itself.
      harnesses: { default: {} },
      toolNotes: undefined,
    },
    sources: { ...sources, builtins: [...ours, ...theirs] },
  };
}

/** OpenClaw has decided whether this run is to follow HEARTBEAT.md or BOOTSTRAP.md, and its sections show that. */
function asBuilt(file: BuiltInFile, has: (id: string) => boolean): BuiltInFile {
  const unless = (id: string): string | undefined => (has(id) ? undefined : 'OpenClaw left it out of this run.');
  if (file.role === 'HEARTBEAT') return { ...file, whyNotThisTurn: () => unless('dynamic-project-context') };
  if (file.role !== 'BOOTSTRAP') return file;
  return {
    ...file,
    whyNotThisSession: (...given) => file.whyNotThisSession?.(...given) ?? unless('bootstrap-pending'),
  };
}

/**
 * A gateway builds some sections only for some runs. This adds a disabled stand-in for each that the user's files or
 * config name and this run lacks, so that naming it is no error. `otherIds` are those seen in recordings.
 */
export function withLacking(
  { preset, sources }: ProjectInputs,
  otherIds: readonly string[],
  config: Tree,
): ProjectInputs {
  const present = new Set(
    idsOf(sources.builtins.filter((one) => isCommon(one) || identify(one.name).folder === preset.sections.folder)),
  );
  const amends = (source: Source): boolean =>
    source.parsed().meta?.order === undefined || /\{\{~?>\s*super\b/.test(source.text);
  const lists = [[], ['keep'], ['omit']].map((keys) => valueAt(config, ['prompt', 'builtins', ...keys]));
  const chosen = lists.filter(Array.isArray).flat();
  const amended = idsOf(sources.own.filter((source) => isCommon(source) && amends(source)));
  const lacking = [...new Set([...amended, ...chosen])].filter(
    (id) => !present.has(id) && (KNOWN_IDS.includes(id) || otherIds.includes(id)),
  );
  const reasons = lacking.map((id) => [id, 'OpenClaw built no such section for this run.']);
  const standIns = lacking.flatMap((id) => sourcesOf({ id, cache: 'dynamic', text: '' }, FIRST_ORDER));
  return {
    preset: { ...preset, sections: { ...preset.sections, lacking: Object.fromEntries(reasons) } },
    sources: { ...sources, builtins: [...sources.builtins, ...standIns] },
  };
}

function sectionSources(sections: readonly GatewaySection[], amended: ReadonlySet<string>): Source[] {
  const orders = { stable: FIRST_ORDER - STEP, dynamic: FIRST_ORDER - STEP };
  return sections.flatMap((section) => {
    const { id, cache, divided } = section;
    const order = Math.max(orders[cache] + STEP, FIXED_ORDERS[`${cache} ${id}`] ?? 0);
    orders[cache] = order;
    // The foreign lines stand apart only where the rest may go, so that otherwise every line keeps its place.
    if (!divided || !(amended.has(id) || FOR_THE_OWNER.includes(id))) return sourcesOf(section, order);
    return [
      ...sourcesOf({ id, cache, text: divided.own }, order),
      ...sourcesOf({ id: `${id}-carried`, cache, text: divided.foreign }, order + STEP / 2),
    ];
  });
}

/** A section whose words are a partial of plain text, so that nothing in them is ever evaluated. */
function sourcesOf({ id, cache, text, divided }: GatewaySection, place: number): Source[] {
  const isOwners = FOR_THE_OWNER.includes(id);
  const unless = isOwners ? 'unless: [session.restricted]\n' : '';
  const order = isOwners && cache === 'stable' ? AFTER_PRIVATE_FILES + place : place;
  const list = Object.hasOwn(LISTS, id) ? `${LISTS[id]}\n` : '';
  const frontMatter = `---\norder: ${order}\ncache: ${cache}\npromptModes: [full, minimal]\n${unless}---\n`;
  const named = (name: string): Pick<Source, 'name' | 'label' | 'file'> => ({
    name,
    label: builtinLabel(name.replace('/', '/openclaw/')),
    file: builtinLabel(name.replace('/', '/openclaw/')),
  });
  const words = `openclaw-${id}`;
  return [
    {
      ...createSource({ ...named(`sections/${id}`), text: `${frontMatter}{{> ${words}}}\n${list}` }),
      // With no front matter of its own, it follows the section from release to release.
      ejected: asTemplate(divided?.own ?? text) + list,
    },
    literalSource(named(`templates/${words}`), text),
  ];
}
