import path from 'node:path';
import { type Diagnostic, fail } from '../base/diagnostics.js';
import { byCodePoint, oneLine } from '../base/text.js';
import { fitSkills, skillsBudget } from '../budget/skills.js';
import type { Config, Facts, Settings, SkillSettings } from '../generated/types.js';
import { fileTable } from '../load/file-table.js';
import { NO_WORKSPACE } from '../load/workspace.js';
import type { Contribution } from '../plugin.js';
import type { Prompt } from '../prompt.js';
import { renderSession } from '../render/prompt.js';
import { checkFacts } from '../resolve/facts.js';
import { chooseFiles, gatherFiles, overlaidFiles, withOverlaidNotes } from '../resolve/files.js';
import { gpt5Contribution } from '../resolve/gpt5.js';
import { contribute } from '../resolve/plugins.js';
import { resolveRun } from '../resolve/run.js';
import type { Skill } from '../resolve/skills.js';
import { inlineSources } from '../template/embedded.js';
import { catalogOf, defaultCatalog, defaultSettings, settingsOf } from './built-in.js';

/** A skill that the caller found, and has checked to be eligible. */
export interface SkillInput {
  readonly name: string;
  readonly description: string;
  /** The path of its SKILL.md, as the model can open it. */
  readonly location: string;
  readonly version?: string;
}

/** Run facts, with all that a compiler would read. `workspace` is only shown, and `files` has the text. */
export interface RenderInput extends Facts {
  /** From `resolveAgentSystemPromptConfig`. Unset: the defaults. */
  readonly settings?: Settings;
  readonly skills?: readonly SkillInput[];
  readonly contribution?: Contribution;
  /** Laid over the built-in sections, as `{ id: source }`. */
  readonly sections?: Readonly<Record<string, string>>;
  readonly templates?: Readonly<Record<string, string>>;
  /** Needed only when `settings` has a `maxTokens`. */
  readonly countTokens?: (text: string) => number;
}

/** Validates a config object, and resolves it for one agent (unset: the default one). It reads no file or variable. */
export function resolveAgentSystemPromptConfig(config: Config = {}, agent?: string): Settings {
  return settingsOf(config, agent);
}

/** The pure renderer: the same prompt as a compiler's, from explicit inputs, with no config, disk or host. */
export function buildAgentSystemPrompt(input: RenderInput = {}): Prompt {
  const {
    settings: given = defaultSettings(),
    skills = [],
    contribution,
    sections,
    templates,
    countTokens,
    ...facts
  } = input;
  checkFacts(facts);
  if (given.maxTokens !== undefined && !countTokens) {
    fail('option-invalid', 'settings.maxTokens needs countTokens.', {
      hint: 'Pass a token counter, or use createCompiler.',
    });
  }
  // With no config to declare them, the session's variables declare themselves.
  const settings = {
    ...given,
    agent: oneLine(facts.agent ?? given.agent),
    vars: { ...facts.session?.vars, ...given.vars },
  };
  const own = [...inlineSources('sections', sections), ...inlineSources('templates', templates)];
  const catalog = own.length === 0 && settings.builtins === 'all' ? defaultCatalog() : catalogOf(own, settings);
  const run = resolveRun(facts, settings, { workspace: facts.workspace });
  const diagnostics: Diagnostic[] = [...catalog.diagnostics];
  const table = fileTable(settings.files);
  const overlaid = overlaidFiles(run, table);
  const files = chooseFiles(gatherFiles(NO_WORKSPACE, overlaid, table, run), NO_WORKSPACE, run, diagnostics);
  const contributed = contribute(
    run,
    [{ name: 'contribution', contribute: () => contribution }],
    catalog.render,
    diagnostics,
  );
  const choice = { eligible: asSkills(skills), others: [] };
  const draft = {
    run,
    catalog,
    files,
    skills: choice,
    contributed,
    plugins: [],
    host: run.host ?? {},
    countTokens,
    diagnostics,
  };
  return renderSession(draft).render(facts.turn ?? {}, withOverlaidNotes([], overlaid));
}

/** The `<available_skills>` list, sorted by name and fitted to `maxChars` (18,000 unless given). Empty without skills. */
export function formatSkillsForPrompt(
  skills: readonly SkillInput[],
  options: Partial<Omit<SkillSettings, 'allow'>> = {},
): string {
  const defaults = defaultSettings().skills;
  const settings = {
    ...options,
    format: options.format ?? defaults.format,
    maxChars: options.maxChars ?? defaults.maxChars,
  };
  return fitSkills(asSkills(skills), settings, skillsBudget(settings), defaultCatalog().render).text;
}

/** The GPT-5 overlay for a `provider/id`, or undefined if it has none. A compiler applies it by itself. */
export function resolveGpt5SystemPromptContribution(options: {
  readonly model: string | undefined;
  /** `off` leaves out the style and the heartbeat advice. */
  readonly personality?: 'friendly' | 'on' | 'off';
}): Contribution | undefined {
  return gpt5Contribution(options.model, options.personality !== 'off', defaultCatalog().render);
}

function asSkills(inputs: readonly SkillInput[]): Skill[] {
  const skills = inputs.map((input, index): Skill => {
    const field = (key: keyof SkillInput): string => {
      const value = input?.[key];
      if (typeof value === 'string') return oneLine(value);
      return fail('option-invalid', `skills[${index}].${key} must be text.`, {
        hint: 'A skill is { name, description, location, version? }.',
      });
    };
    const location = field('location');
    const version = input.version === undefined ? undefined : field('version');
    return {
      name: field('name'),
      description: field('description'),
      location,
      version,
      path: location,
      root: path.posix.join(location, '../..'),
      rank: 0,
    };
  });
  return skills.sort((a, b) => byCodePoint(a.name, b.name) || byCodePoint(a.location, b.location));
}
