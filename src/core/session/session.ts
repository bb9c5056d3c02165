import { isAbsolute, relative } from 'pathe';
import { sha256 } from '#digest';
import type { Host, HostView, Settings } from '../../generated/types.js';
import { cachedByValue } from '../base/cached.js';
import type { Calendar } from '../base/dates.js';
import { calendarOf } from '../base/dates.js';
import type { Diagnostic } from '../base/diagnostics.js';
import { sum } from '../base/lists.js';
import type { Location } from '../base/paths.js';
import type { CountTokens } from '../base/tokens.js';
import type { Squeeze } from '../budget/tokens.js';
import { chooseFiles, gatherFiles } from '../files/choose.js';
import { applyHookedFiles } from '../files/hooks.js';
import type { FileTable } from '../files/table.js';
import type { Workspace, WorkspaceFile } from '../files/workspace.js';
import { holdsPrivateText } from '../files/workspace.js';
import type { BootstrapFile, TurnView } from '../plugin.js';
import type { Project } from '../project/project.js';
import type { Prompt, SectionReport, ToolDefinition } from '../prompt.js';
import type { Run, RunFacts } from '../run.js';
import type { SkillAccount, SkillListing } from '../skills/listing.js';
import { accountFor } from '../skills/listing.js';
import { hostView } from './context.js';
import type { Contributed } from './contributions.js';
import type { TurnFiles } from './dynamic-files.js';
import { planTurnFiles } from './dynamic-files.js';
import { configuredTraits } from './model-traits.js';
import type { SectionPlan } from './sections.js';
import { otherHarnessSections, planSections } from './sections.js';
import type { StableHalf, StableInputs } from './stable.js';
import { renderStable } from './stable.js';
import { schemaText } from './tools.js';

/** What a session is made from. Each is the same object for as long as it is unchanged. */
export interface SessionSources {
  readonly project: Project;
  readonly settings: Settings;
  readonly workspace: Workspace;
  readonly skills: SkillListing;
  /** What is on disk at the paths that hooks added. */
  readonly addedFiles: readonly WorkspaceFile[];
  /** Needed when there is a `maxTokens`. */
  readonly countTokens?: CountTokens;
}

/** The plain data that a session is made from. */
export interface SessionValues {
  readonly facts: RunFacts;
  readonly host: Host;
  readonly contributions: readonly Contributed[];
  /** The files as the `agent:bootstrap` hooks left them, if any ran. */
  readonly hooked?: readonly BootstrapFile[];
  /** The tools that count against `maxTokens`. */
  readonly countedTools: readonly ToolDefinition[];
}

/** What one run gets, with its stable half rendered. This is the pipeline's second step. */
export interface CompiledSession extends StableInputs {
  readonly table: FileTable;
  readonly givenNotes: readonly WorkspaceFile[];
  readonly stable: StableHalf;
  readonly stableHash: string;
  readonly sourceHash: string;
  /** The tokens of the stable half, if there is a `maxTokens`. */
  readonly stableTokens: number;
  readonly toolNotes: Prompt['toolNotes'];
  readonly modelTraits: Prompt['modelTraits'];
  readonly host: HostView;
  readonly calendar: Calendar;
  readonly dynamicSections: SectionPlan;
  readonly turnSections: SectionPlan;
  readonly otherSections: readonly SectionReport[];
  readonly filesFor: (turn: TurnView, squeeze: Squeeze) => TurnFiles;
  /** With a reason, for a turn whose prompt lacks the list. */
  readonly accountForSkills: (whyOmitted: string | null) => SkillAccount;
  readonly diagnostics: readonly Diagnostic[];
}

export function openSession(sources: SessionSources, values: SessionValues): CompiledSession {
  const { project, settings, workspace, skills, addedFiles, countTokens: count } = sources;
  const { catalog, table, preset } = project;
  const { hooked, contributions } = values;
  const run: Run = { ...values.facts, preset, settings };
  // A frame of a skill that is another name for a private file would show its text.
  const faulty = skills.faulty.filter((one) => !('file' in one && holdsPrivateText(workspace, one)));
  const diagnostics = [project, workspace, ...faulty].flatMap((one) => one.diagnostics);

  const { candidates, givenNotes, diagnostics: ofImports } = gatherFiles(workspace, table, run);
  diagnostics.push(...ofImports);
  const offered = hooked ? applyHookedFiles(candidates, hooked, addedFiles, table, run) : candidates;
  const files = chooseFiles(offered, workspace, run, diagnostics);
  const toolNotes = Object.freeze(preset.toolNotes?.(run, catalog.render) ?? {});
  const schemas = values.countedTools.map((tool) => schemaText(tool, toolNotes[tool.name]));
  const max = settings.maxTokens;
  const tokenLimit = count && max !== undefined ? { max, count, forTools: sum(schemas.map(count)) } : undefined;
  const inputs: StableInputs = { run, catalog, files, skills, contributions, tokenLimit };
  const stable = renderStable(inputs);

  return {
    ...inputs,
    table,
    givenNotes,
    stable,
    stableHash: sha256(stable.text),
    sourceHash: sha256(`${settings.configHash} ${project.templatesHash}`),
    stableTokens: tokenLimit?.count(stable.text) ?? 0,
    toolNotes,
    modelTraits: configuredTraits(settings, run.model),
    host: hostView(values.host),
    calendar: calendarOf(settings.timezone),
    dynamicSections: planSections(catalog, 'dynamic', run),
    turnSections: planSections(catalog, 'turn', run),
    otherSections: otherHarnessSections(catalog, run),
    filesFor: planTurnFiles(files, stable, run, catalog.render),
    accountForSkills: cachedByValue((whyOmitted) =>
      whyOmitted === null && stable.skills === skills.list
        ? skills.account()
        : accountFor(skills, stable.skills, settings.skills, whyOmitted ?? undefined),
    ),
    diagnostics: diagnostics.map((diagnostic) => Object.freeze(anchored(diagnostic, run))),
  };
}

/** A hermetic prompt names no folder of the machine, not even in a warning. */
export function anchored(diagnostic: Diagnostic, { anchor }: Location): Diagnostic {
  const { file } = diagnostic;
  if (anchor === undefined || file === undefined || !isAbsolute(file)) return diagnostic;
  return Object.freeze({ ...diagnostic, file: relative(anchor, file) || '.' });
}
