import { factsDefaults } from '../../generated/defaults.js';
import type { Facts, SessionFacts, SessionView, Settings } from '../../generated/types.js';
import { baseModeOf } from '../base/modes.js';
import type { Location } from '../base/paths.js';
import { oneLine } from '../base/text.js';
import type { Preset } from '../preset.js';
import type { ToolDefinition } from '../prompt.js';
import type { Run } from '../run.js';
import type { ToJsonSchema } from './tools.js';
import { toolAliases, toolDefinitions, toolViews, writtenTools } from './tools.js';

/** What a run is resolved against. */
export interface Surroundings {
  readonly preset: Preset;
  readonly settings: Settings;
  readonly location: Location;
  /** As `checkFacts` gave them. */
  readonly vars: Run['vars'];
}

/** `facts` has been checked. */
export function resolveRun(
  facts: Facts,
  { preset, settings, location, vars }: Surroundings,
  toJsonSchema: ToJsonSchema,
): { run: Run; tools: readonly ToolDefinition[] } {
  const given = facts.session ?? {};
  const defaults = factsDefaults.session;
  const model = oneLine(given.model ?? preset.defaultModel ?? '') || undefined;
  const tools = writtenTools(given.tools ?? preset.defaultTools?.(settings, model) ?? settings.tools);
  const mode = modeOf(facts);
  const baseMode = baseModeOf(mode, settings.modes);
  const { kind, shared, owner } = listenersOf(given, baseMode);
  const whyRestricted = restrictionOf(kind, shared, owner, given);
  const session: SessionView = {
    kind,
    chat: given.chat,
    shared,
    owner,
    restricted: whyRestricted !== undefined,
    unattended: kind !== 'main',
    lightweight: given.lightweight ?? defaults.lightweight,
    tools: toolViews(tools),
    sandbox: given.sandbox && {
      workdir: oneLine(given.sandbox.workdir ?? defaults.sandbox.workdir),
      access: given.sandbox.access ?? (defaults.sandbox.access as 'none'),
      elevated: given.sandbox.elevated ?? defaults.sandbox.elevated,
    },
  };
  const run = {
    ...location,
    preset,
    settings,
    agent: settings.agent,
    mode,
    baseMode,
    harness: facts.harness ?? factsDefaults.harness,
    model,
    session,
    whyRestricted,
    isOwnerUnknown: given.chat === 'direct' && given.owner === undefined,
    toolAliases: toolAliases(session.tools, preset.exactTools),
    vars,
    ...filesOf(facts),
  };
  const reach = preset.reach?.(run) ?? { files: session.tools.length > 0, docs: false, source: false };
  return { run: Object.assign(run, { reach }), tools: toolDefinitions(tools, toJsonSchema) };
}

function filesOf({ files }: Facts): Pick<Run, 'givenFiles' | 'givenOrder'> {
  if (!Array.isArray(files)) return { givenFiles: { ...files } };
  const givenFiles = Object.fromEntries(files.map(({ path, text }) => [path, text]));
  return { givenFiles, givenOrder: files.map(({ path }) => path) };
}

export function modeOf({ mode, session }: Facts): string {
  return mode ?? ((session?.kind ?? 'main') === 'main' ? 'full' : 'minimal');
}

/** Who is listening, with the defaults for what the facts leave out. */
export function listenersOf(given: SessionFacts, baseMode?: string): Pick<SessionView, 'kind' | 'shared' | 'owner'> {
  return {
    kind: given.kind ?? (baseMode === 'minimal' ? 'subagent' : 'main'),
    shared: given.chat === 'group' || given.chat === 'channel',
    owner: given.owner ?? given.chat === undefined,
  };
}

function restrictionOf(
  kind: SessionView['kind'],
  isShared: boolean,
  isOwner: boolean,
  given: SessionFacts,
): string | undefined {
  if (kind !== 'main') return given.kind ? `session.kind is ${kind}` : 'minimal mode is for sub-agents';
  if (isShared) return `session.chat is ${given.chat}`;
  return isOwner ? undefined : `session.owner is ${given.owner ?? 'not set'}`;
}
