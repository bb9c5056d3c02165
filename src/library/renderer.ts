import path from 'node:path';
import { type Diagnostic, fail } from '../base/diagnostics.js';
import { byCodePoint, oneLine } from '../base/text.js';
import { fitSkills, skillsBudget } from '../budget/skills.js';
import { checkOptions } from '../data/options.js';
import { isTree, merge } from '../data/tree.js';
import type * as Schema from '../generated/types.js';
import type { Settings, SkillSettings } from '../generated/types.js';
import { fileTable } from '../load/file-table.js';
import { NO_WORKSPACE } from '../load/workspace.js';
import type { Config } from '../options.js';
import type { Contribution } from '../plugin.js';
import type { Prompt } from '../prompt.js';
import { renderSession } from '../render/prompt.js';
import { routeForHarness } from '../resolve/codex.js';
import { checkFacts } from '../resolve/facts.js';
import { chooseFiles, gatherFiles } from '../resolve/files.js';
import { gpt5Contribution } from '../resolve/gpt5.js';
import { overlaidFiles, withOverlaidNotes } from '../resolve/overlay.js';
import { contribute } from '../resolve/plugins.js';
import { resolveRun } from '../resolve/run.js';
import type { Skill } from '../resolve/skills.js';
import { inlineSources } from '../template/embedded.js';
import { catalogOf, defaultCatalog, defaultSettings, settingsOf } from './built-in.js';
import type { Facts } from './facts.js';

/** A skill that the caller found, and has checked to be eligible. */
export interface SkillInput {
  readonly name: string;
  readonly description: string;
  /** The path of its SKILL.md, as the model can open it. */
  readonly location: string;
  readonly version?: string;
}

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
  checkFacts(facts);
  const settings = settingsFor(facts, given);
  if (settings.maxTokens !== undefined && !countTokens) {
    const hint = 'Pass a token counter, or use createCompiler.';
    fail('option-invalid', 'settings.maxTokens needs countTokens.', { hint });
  }
  const own = [...inlineSources('sections', sections), ...inlineSources('templates', templates)];
  const catalog = own.length === 0 && settings.builtins === 'all' ? defaultCatalog() : catalogOf(own, settings);
  const run = resolveRun(facts, settings, { workspace: facts.workspace });
  const diagnostics: Diagnostic[] = [...catalog.diagnostics];
  const table = fileTable(settings.files);
  const overlaid = overlaidFiles(run, table);
  const files = chooseFiles(gatherFiles(NO_WORKSPACE, overlaid, table, run), NO_WORKSPACE, run, diagnostics);
  const contributor = { name: 'contribution', contribute: () => contribution };
  const session = renderSession({
    run,
    catalog,
    files: routeForHarness(files, run),
    skills: { eligible: asSkills(skills), others: [] },
    contributed: contribute(run, [contributor], catalog.render, diagnostics),
    plugins: [],
    host: run.host ?? {},
    countTokens,
    diagnostics,
  });
  return session.render(facts.turn ?? {}, withOverlaidNotes([], overlaid)).prompt;
}

/** The `<available_skills>` list, sorted by name and fitted to `maxChars` (18,000 unless given). Empty without skills. */
export function formatSkillsForPrompt(skills: readonly SkillInput[], options: SkillListOptions = {}): string {
  // An agent's whole skill settings are welcome, although the caller has applied `allow` already.
  const rules = { format: ['auto', 'compact'], maxChars: 'size', maxCount: 'size', allow: 'any' } as const;
  checkOptions<Partial<SkillSettings>>(options, rules);
  const settings = merge(defaultSettings().skills, options) as SkillSettings;
  return fitSkills(asSkills(skills), settings, skillsBudget(settings), defaultCatalog().render).text;
}

/** The GPT-5 overlay for a model, or undefined if it has none. A compiler applies it by itself. */
export function resolveGpt5SystemPromptContribution(options: {
  /** As `provider/id`, or the id alone. */
  readonly model: string | undefined;
  /** `off` leaves out the style and the heartbeat advice. */
  readonly personality?: 'friendly' | 'on' | 'off';
}): Contribution | undefined {
  checkOptions(options, { model: 'text', personality: ['friendly', 'on', 'off'] });
  return gpt5Contribution(options.model?.trim(), options.personality !== 'off', defaultCatalog().render);
}

function settingsFor(facts: Schema.Facts, given: Settings = defaultSettings()): Settings {
  const isWhole = ([key, value]: [string, unknown]): boolean => value === undefined || key in given;
  if (!isTree(given) || !Object.entries(defaultSettings()).every(isWhole)) {
    const hint = 'Make them from a config with resolveAgentSystemPromptConfig(config, agent).';
    fail('option-invalid', 'The settings are incomplete.', { hint });
  }
  // With no config to declare them, the session's variables declare themselves.
  return { ...given, agent: oneLine(facts.agent ?? given.agent), vars: { ...facts.session?.vars, ...given.vars } };
}

function asSkills(inputs: readonly SkillInput[]): Skill[] {
  const hint = 'A skill is { name, description, location, version? }.';
  if (!Array.isArray(inputs)) fail('option-invalid', 'The skills must be a list.', { hint });
  const skills = inputs.map((input, index): Skill => {
    const field = (key: keyof SkillInput): string => {
      const value = input?.[key];
      if (typeof value === 'string') return oneLine(value);
      return fail('option-invalid', `skills[${index}].${key} must be text.`, { hint });
    };
    // Windows opens a path with forward slashes too, and the compact list splits it at them.
    const location = field('location').replace(/^([a-z]:|\\)\\.*/i, (windows) => windows.replaceAll('\\', '/'));
    const version = input.version === undefined ? undefined : field('version');
    return {
      name: field('name'),
      description: field('description'),
      location,
      version,
      path: location,
      root: path.posix.dirname(path.posix.dirname(location)),
      rank: 0,
    };
  });
  return skills.sort((a, b) => byCodePoint(a.name, b.name) || byCodePoint(a.location, b.location));
}
