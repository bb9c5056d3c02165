import { createHmac } from 'node:crypto';
import { knownTimeZone, readInterval } from '../base/dates.js';
import { fail } from '../base/diagnostics.js';
import { suggest } from '../base/nearest.js';
import { toPosix } from '../base/paths.js';
import { byCodePoint, cleanText, oneLine, sha256 } from '../base/text.js';
import { merge, mergeAll, placeOf } from '../data/tree.js';
import { configDefaults } from '../generated/defaults.js';
import type { Facts, Settings, Tts } from '../generated/types.js';
import { type Agent, normalizeAgentId } from '../load/agents.js';
import type { FullConfig } from '../load/config.js';

/** The agent that the facts name, or else the default one. */
export function chooseAgent<A extends Agent>(agents: readonly A[], facts: Pick<Facts, 'agent'>): A {
  const id = facts.agent === undefined ? undefined : normalizeAgentId(facts.agent);
  const agent = agents.find((one) => (id === undefined ? one.isDefault : one.id === id));
  if (agent) return agent;
  const ids = agents.map((one) => one.id);
  if (id === undefined) {
    return fail('agent-ambiguous', 'The config has several agents and no default one.', {
      hint: `Choose one of ${ids.join(', ')}, with --agent or the fact "agent".`,
    });
  }
  return fail('agent-unknown', `The config has no agent "${id}".`, {
    ...placeOf(facts, ['agent'], [id]),
    hint: suggest(id, ids),
  });
}

/** One agent's view of the config: its overrides over the defaults, with nothing secret left. */
export function resolveSettings(config: FullConfig, agent: Agent, agents: readonly Agent[]): Settings {
  const shared = config.agents.defaults;
  const own = merge(shared, agent.config) as typeof shared;
  const { prompt, skills } = config;
  const personality = config.plugins?.entries?.openai?.config?.personality ?? shared.promptOverlays.gpt5.personality;
  const applyOn = shared.startupContext.applyOn;
  const { enabled, dailyMemoryDays, maxFileBytes, maxFileChars, maxTotalChars } = shared.startupContext;
  const { memoryGetMaxChars, memoryGetDefaultLines, toolResultMaxChars, postCompactionMaxChars } = own.contextLimits;
  // Keys are picked one by one, since a group of the config may also hold keys that are not ours.
  return structuredClone({
    agent: agent.id,
    product: prompt.product,
    plain: prompt.builtins === 'plain',
    builtins: prompt.builtins,
    vars: prompt.vars,
    files: prompt.files,
    tools: prompt.tools,
    planTool: config.tools?.updatePlan ?? config.tools?.experimental?.planTool,
    timezone: shared.userTimezone?.trim() ? knownTimeZone(shared.userTimezone.trim()) : undefined,
    owners: resolveOwners(config.commands),
    aliases: resolveAliases(shared.models),
    citations: config.memory.citations,
    delegationMode: own.subagents.delegationMode,
    heartbeat: {
      enabled:
        hasHeartbeat(agent, agents, shared.heartbeat.agentId) &&
        own.heartbeat.includeSystemPromptSection &&
        readInterval(own.heartbeat.every) === 'positive',
      prompt: cleanText(own.heartbeat.prompt ?? '').trim() || undefined,
    },
    tts: resolveTts((mergeAll([config.messages?.tts, config.tts, agent.config.tts], 'replace') ?? {}) as Tts),
    personality: personality === 'off' ? 'off' : 'friendly',
    contextInjection: own.contextInjection,
    bootstrapMaxChars: own.bootstrapMaxChars,
    bootstrapTotalMaxChars: own.bootstrapTotalMaxChars,
    bootstrapPromptTruncationWarning: shared.bootstrapPromptTruncationWarning,
    skills: {
      allow: own.skills,
      format: prompt.skillsFormat,
      maxChars: agent.config.skillsLimits?.maxSkillsPromptChars ?? skills.limits.maxSkillsPromptChars,
      maxCount: skills.limits.maxSkillsInPrompt,
    },
    contextLimits: { memoryGetMaxChars, memoryGetDefaultLines, toolResultMaxChars, postCompactionMaxChars },
    startupContext: {
      enabled,
      applyOn: applyOn.length > 0 ? applyOn : ['new', 'reset'],
      dailyMemoryDays,
      maxFileBytes,
      maxFileChars,
      maxTotalChars,
    },
    postCompactionSections: shared.compaction.postCompactionSections,
    maxTokens: prompt.maxTokens,
    reserveTokens: prompt.reserveTokens,
  });
}

/** Points the product's stock links at an installed package, which the model can open without the network. */
export function withLocalDocs(settings: Settings, packageDir: string | undefined): Settings {
  const { product } = settings;
  if (packageDir === undefined || product.docs !== configDefaults.prompt.product.docs) return settings;
  return { ...settings, product: { ...product, docs: `${toPosix(packageDir)}/docs` } };
}

function hasHeartbeat(agent: Agent, agents: readonly Agent[], named: string | undefined): boolean {
  // Without a default agent, which only 2026.9 allows, any agent can be woken.
  if (!agent.isDefault && agents.some(({ isDefault }) => isDefault)) return false;
  // Once any agent has its own block, only such agents are woken.
  if (agents.some(({ config }) => config.heartbeat)) return agent.config.heartbeat !== undefined;
  return named === undefined || normalizeAgentId(named) === agent.id;
}

function resolveOwners({
  ownerAllowFrom,
  ownerDisplay,
  ownerDisplaySecret,
}: FullConfig['commands']): Settings['owners'] {
  const secret = ownerDisplaySecret?.trim();
  const hashed = (id: string): string => (secret ? createHmac('sha256', secret).update(id).digest('hex') : sha256(id));
  return ownerAllowFrom.flatMap((entry) => {
    const written = oneLine(String(entry));
    // `user:42` and `@ann:example.org` are ids, not channels.
    const [, channel, id = written] = /^(?!user:)([a-z][\w-]*): ?(.+)$/i.exec(written) ?? [];
    if (id === '' || id === '*') return [];
    return { id: ownerDisplay === 'hash' ? hashed(id).slice(0, 12) : id, channel: channel?.toLowerCase() };
  });
}

function resolveAliases(models: FullConfig['agents']['defaults']['models']): Settings['aliases'] {
  return Object.entries(models)
    .map(([model, entry]) => ({ alias: oneLine(entry?.alias ?? ''), model: oneLine(model) }))
    .filter(({ alias }) => alias !== '')
    .sort((a, b) => byCodePoint(a.alias, b.alias) || byCodePoint(a.model, b.model));
}

function resolveTts({ auto, enabled, persona: id, personas = {} }: Tts): Settings['tts'] {
  const mode = auto ?? (enabled ? 'always' : 'off');
  if (mode === 'off') return undefined;
  const persona = Object.entries(personas).find(([key]) => key.toLowerCase() === id?.trim().toLowerCase())?.[1];
  return {
    auto: mode,
    persona: oneLine(persona?.label ?? id ?? '') || undefined,
    personaDescription: oneLine(persona?.description ?? '') || undefined,
  };
}
