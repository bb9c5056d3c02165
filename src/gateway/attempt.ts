import { joinBlocks } from '../core/base/text.js';
import { defuse } from '../core/conversation/tag.js';
import { fromWorkspace } from '../core/files/hooks.js';
import type { Compiled } from '../core/pipeline.js';
import type { Prompt, Segment } from '../core/prompt.js';
import { textOf } from '../core/segments.js';
import type { Facts } from '../generated/types.js';
import { FOR_THE_OWNER } from '../presets/openclaw/built.js';
import { toOpenClaw } from '../requests/providers.js';
import type { BootstrapContext, ToolContext } from './api.js';
import type { Audience, GatewayRun } from './audience.js';
import { takeApart } from './built-prompt.js';
import type { GatewayProject } from './project.js';
import type { Rewrite } from './recorder.js';
import type { FreshPrompt, GatewayThread } from './thread.js';

/** What the plugin knows of one attempt at a run. */
export interface Attempt {
  sessionId?: string;
  run?: GatewayRun;
  tool?: ToolContext;
  /** Other hooks may change its files until the prompt is built. */
  bootstrap?: BootstrapContext;
  audience?: Audience;
  /** Set once its system prompt has gone by, or is not ours to rewrite. Every later text is a message, or that prompt again. */
  hasPrompt?: true;
  rewrite?: Rewrite;
  turn?: { readonly thread: GatewayThread; readonly fresh: FreshPrompt };
}

/** The first line of OpenClaw's prompt, which no message starts with. */
export const OPENING_LINE = /^You are a personal assistant running inside OpenClaw\./;

/** These go in only where OpenClaw printed them. Any other file that it left out had only run out of room. */
const GATED_FILES = ['BOOTSTRAP.md', 'HEARTBEAT.md'];

export function factsOfAttempt({ run, tool, bootstrap }: Attempt, audience: Audience): Facts {
  const { agentId, workspaceDir } = bootstrap ?? tool ?? run ?? {};
  const channel = audience.chat && (tool?.deliveryContext?.channel ?? run?.channel);
  return {
    agent: agentId,
    workspace: workspaceDir,
    session: { ...audience },
    turn: { channel, trigger: run?.trigger === 'heartbeat' ? 'heartbeat' : 'user', now: new Date().toISOString() },
  };
}

/** An announcement, or another session's message, is unlike the other turns of its chat. */
export function isRelayed({ run, tool, audience }: Attempt): boolean {
  const isFromNobody = tool?.senderIsOwner === false && tool.requesterSenderId === undefined;
  return audience?.kind === 'main' && (run?.isRelayed || isFromNobody);
}

export interface Rewritten extends Rewrite {
  readonly compiled: Compiled;
  /** Runs with another of these have another cache. */
  readonly cacheKey: string;
}

/** OpenClaw's prompt with the project laid over it, and with promptc's files and skills. Throws if it cannot be made. */
export function rewrite(prompt: string, attempt: Attempt, audience: Audience, project: GatewayProject): Rewritten {
  const { bootstrapFiles = [], workspaceDir } = attempt.bootstrap ?? {};
  const offered = bootstrapFiles
    .filter((file) => typeof file?.path === 'string')
    .map(({ name, path, missing, content }) => ({ name, path: fromWorkspace(path, workspaceDir), missing, content }));
  const { sections, skills, printed, toolNames, model, chat } = takeApart(prompt, offered);
  const files = offered.filter(
    ({ path, missing }) => printed.has(path) || (printed.size > 0 && !missing && !GATED_FILES.includes(path)),
  );

  const isGroup = audience.chat === 'direct' && (chat === 'group' || chat === 'channel');
  const known = factsOfAttempt(attempt, isGroup ? { ...audience, chat } : audience);
  const lightweight = files.every(({ path }) => path === 'HEARTBEAT.md');
  const facts: Facts = { ...known, session: { ...known.session, lightweight } };
  const built = {
    sections,
    skills,
    model,
    tools: toolNames,
    workspace: attempt.tool?.sandboxed ? undefined : workspaceDir,
  };
  const compiled = project.compile(facts, files, built);
  return {
    facts,
    built,
    compiled,
    systemPrompt: systemPromptOf(compiled.prompt),
    privateTexts: compiled.session.files.flatMap(({ rule, text }) => (rule.private && text) || []),
    cacheKey: JSON.stringify([compiled.session.run.session.restricted, model, toolNames]),
  };
}

/** OpenClaw has one cache boundary. It goes before what only the owner gets, so that every session finds the rest cached. */
function systemPromptOf({ stable, dynamic, turnContext, segments }: Prompt): string {
  const ends = ({ surface, section }: Segment): boolean =>
    surface !== 'stable' || section === 'private-context' || FOR_THE_OWNER.includes(section);
  const end = segments.findIndex(ends);
  const boundary = end < 0 ? stable.length : textOf(segments.slice(0, end)).length;
  const below = joinBlocks([stable.slice(boundary), dynamic, turnContext]);
  return defuse(toOpenClaw({ stable: stable.slice(0, boundary).trimEnd(), dynamic: below, breakpoints: [] }));
}
