import { type Diagnostic, fail } from '../core/base/diagnostics.js';
import { oneLine } from '../core/base/text.js';
import { fitSkills, skillsBudget } from '../core/budget/skills.js';
import { checkOptions } from '../core/data/options.js';
import { isTree, merge } from '../core/data/tree.js';
import { NO_WORKSPACE } from '../core/files/workspace.js';
import type { Contribution } from '../core/plugin.js';
import { inlineSources } from '../core/project/sources.js';
import type { Prompt } from '../core/prompt.js';
import { factsOf } from '../core/run.js';
import { contribute } from '../core/session/contributions.js';
import { checkFacts } from '../core/session/facts.js';
import { resolveRun } from '../core/session/resolve-run.js';
import { openSession } from '../core/session/session.js';
import { jsonSchemaOf } from '../core/session/tools.js';
import { asSkills, listGivenSkills, withForwardSlashes } from '../core/skills/given.js';
import { whyNoSkills } from '../core/skills/listing.js';
import type { SkillInput } from '../core/skills/skill-input.js';
import { renderTurn } from '../core/turn/turn.js';
import type * as Schema from '../generated/types.js';
import type { Settings, SkillSettings } from '../generated/types.js';
import type { Config } from '../node/compiler-options.js';
import { gpt5Contribution } from '../presets/openclaw/gpt5.js';
import { defaultProject, defaultSettings, projectOf, settingsOf } from './built-in.js';
import type { Facts } from './facts.js';

/** The budget and form of a skills list. An agent's are `resolveAgentSystemPromptConfig(config, agent).skills`. */
export type SkillListOptions = Partial<Omit<SkillSettings, 'allow'>>;

/** Run facts, with all that a compiler would read. `workspace` is only shown, and `files` has the text. */
export interface RenderInput extends Facts {
  /** From `resolveAgentSystemPromptConfig`. Unset: the defaults. */
  readonly settings?: Settings;
  readonly skills?: readonly SkillInput[];
  /** Merged after the GPT-5 overlay, as a plugin's is. */
  readonly contribution?: Contribution;
  /** Laid over the built-in sections, as `{ id: source }`. */
  readonly sections?: Readonly<Record<string, string>>;
  readonly templates?: Readonly<Record<string, string>>;
  /** Needed only when `settings` has a `maxTokens`. */
  readonly countTokens?: (text: string) => number;
}

/** Validates a config object, and resolves it for one agent (unset: the default one). It reads no file or variable. */
export function resolveAgentSystemPromptConfig(config: Config = {}, agent?: string): Settings {
  // Keys that promptc does not read are passed over, so this slip would give the defaults.
  if (isTree(config) && ('config' in config || 'agentId' in config)) {
    fail('option-invalid', 'The config and the agent are two arguments.', {
      hint: 'Call resolveAgentSystemPromptConfig(config, agentId).',
    });
  }
  return settingsOf(config, agent);
}

/** The pure renderer: the same prompt as a compiler's, from explicit inputs, with no config, disk or host. */
export function buildAgentSystemPrompt(input: RenderInput = {}): Prompt {
  const { settings: given, skills = [], contribution, sections, templates, countTokens, ...rest } = input;
  const facts = rest as Schema.Facts;
  const own = [...inlineSources('sections', sections), ...inlineSources('templates', templates)];
  const settings = settingsFor(facts, given);
  // Making a project checks every template, so the default one serves wherever it would come out the same.
  const isUsual =
    own.length === 0 &&
    settings.builtins === 'all' &&
    settings.files.length === 0 &&
    !settings.modes &&
    !settings.types;
  const project = isUsual ? defaultProject() : projectOf(own, settings);
  const { preset, catalog } = project;
  const vars = checkFacts(facts, { preset, declared: { ...project.declared, vars: settings.vars } });
  if (settings.maxTokens !== undefined && !countTokens) {
    const hint = 'Pass a token counter, or use createCompiler.';
    fail('option-invalid', 'settings.maxTokens needs countTokens.', { hint });
  }

  const location = { workspace: facts.workspace && withForwardSlashes(facts.workspace) };
  const { run, tools } = resolveRun(facts, { preset, settings, location, vars }, jsonSchemaOf);
  const diagnostics: Diagnostic[] = [];
  const contributions = contribute(
    run,
    [{ name: 'contribution', contribute: () => contribution }],
    catalog.render,
    diagnostics,
  );
  const listing = listGivenSkills({ project, settings, givenSkills: skills }, whyNoSkills(run) ?? null);
  const session = openSession(
    { project, settings, workspace: NO_WORKSPACE, skills: listing, addedFiles: [], countTokens },
    {
      facts: factsOf(run),
      host: facts.host ?? {},
      contributions: contributions.stable,
      countedTools: countTokens ? tools : [],
    },
  );
  return renderTurn(session, facts.turn ?? {}, { tools, plugins: [], contributions, notes: [], diagnostics }).prompt;
}

/** The `<available_skills>` list, sorted by name and fitted to `maxChars` (18,000 unless given). Empty without skills. */
export function formatSkillsForPrompt(skills: readonly SkillInput[], options: SkillListOptions = {}): string {
  // An agent's whole skill settings are welcome, although the caller has applied `allow` already.
  const rules = { format: ['auto', 'compact'], maxChars: 'size', maxCount: 'size', allow: 'any' } as const;
  checkOptions<Partial<SkillSettings>>(options, rules);
  const settings = merge(defaultSettings().skills, options) as SkillSettings;
  return fitSkills(asSkills(skills), settings, skillsBudget(settings), defaultProject().catalog.render).text;
}

/** The GPT-5 overlay for a model, or undefined if it has none. A compiler applies it by itself. */
export function resolveGpt5SystemPromptContribution(options: {
  /** As `provider/id`, or the id alone. */
  readonly model: string | undefined;
  /** `off` leaves out the style and the heartbeat advice. */
  readonly personality?: 'friendly' | 'on' | 'off';
}): Contribution | undefined {
  checkOptions(options, { model: 'text', personality: ['friendly', 'on', 'off'] });
  return gpt5Contribution(options.model?.trim(), options.personality !== 'off', defaultProject().catalog.render);
}

function settingsFor(facts: Schema.Facts, given: Settings = defaultSettings()): Settings {
  const isWhole = ([key, value]: [string, unknown]): boolean => value === undefined || key in given;
  if (!isTree(given) || !Object.entries(defaultSettings()).every(isWhole)) {
    const hint = 'Make them from a config with resolveAgentSystemPromptConfig(config, agent).';
    fail('option-invalid', 'The settings are incomplete.', { hint });
  }
  // With no config to declare them, the session's variables declare themselves, unless they have types.
  return {
    ...given,
    agent: oneLine(String(facts.agent ?? given.agent)),
    vars: given.types?.vars ? given.vars : { ...facts.session?.vars, ...given.vars },
  };
}
