import { LRUCache } from 'lru-cache';
import { valueAt } from '../core/data/tree.js';
import type { SessionFacts } from '../generated/types.js';
import type { RunContext, ToolContext } from './api.js';

export interface GatewayRun extends RunContext {
  /** Its message came from another session. */
  readonly isRelayed: boolean;
}

export function toRun({ prompt = '' }: { readonly prompt?: string }, context: RunContext): GatewayRun {
  return { ...context, isRelayed: prompt.includes('[Inter-session message]') };
}

/** What the gateway has said about one run. Either part may be missing. */
interface RunSigns {
  readonly sessionKey?: string;
  readonly run?: GatewayRun;
  readonly tool?: ToolContext;
  readonly config?: unknown;
}

export type Audience = Required<Pick<SessionFacts, 'kind' | 'owner'>> & Pick<SessionFacts, 'chat'>;

const OWNERS_KEY = 'commands.ownerAllowFrom';
export const NO_OWNER = {
  message: "No owner is known, so promptc's plugin gives no chat the private files, such as MEMORY.md.",
  hint: `Set ${OWNERS_KEY} to your own id, such as ["telegram:123456"].`,
};
const OTHER_CHANNEL = /^[a-z][\w-]*:/;
/** The Control UI's and the command line's. No stranger can write there. */
const OPERATORS_CHANNEL = 'webchat';
const MOST_CHATS = 10_000;

function entriesIn(config: unknown): string[] {
  const entries = valueAt(config, OWNERS_KEY.split('.'));
  return Array.isArray(entries) ? entries.map((entry) => String(entry).trim()) : [];
}

export function ownersIn(config: unknown): string[] {
  return entriesIn(config).filter((owner) => owner && owner !== '*');
}

/** Decides who reads the answer of each run. In doubt, that is not the owner. */
export class Audiences {
  /** The direct chats in which the owner wrote last. On some channels, a chat's id is not its user's. */
  readonly #ownersChats = new LRUCache<string, true>({ max: MOST_CHATS });

  of(signs: RunSigns): Audience {
    const { sessionKey = '' } = signs;
    const kind = /^(?:agent:[^:]+:)?(subagent|cron):/.exec(sessionKey)?.[1] as 'subagent' | 'cron' | undefined;
    if (kind) return { kind, owner: false };
    const shared = /:(group|channel):/.exec(sessionKey)?.[1] as 'group' | 'channel' | undefined;
    return { kind: 'main', chat: shared ?? 'direct', owner: this.#isOwners(signs, shared !== undefined) };
  }

  #isOwners({ sessionKey = '', run, tool, config }: RunSigns, isShared: boolean): boolean {
    const channel = tool?.deliveryContext?.channel ?? run?.channel ?? '';
    const owners = ownersIn(config).map((owner) => bareId(owner, channel));
    const sender = channel === OPERATORS_CHANNEL ? undefined : (tool?.requesterSenderId ?? run?.senderId);
    const named = tool?.deliveryContext ? tool.deliveryContext.to : run?.chatId;
    // A run that goes to no chat still leaves its answer in a session, which may be a guest's own.
    const to = named !== undefined && named !== channel ? named : /:(?:direct|dm):([^:]+)/.exec(sessionKey)?.[1];
    const chat = to && bareId(to, channel);
    // What was learnt under other owners no longer holds.
    const chatKey = JSON.stringify([channel, chat, owners]);

    if (sender === undefined) {
      if (chat) return owners.includes(chat) || this.#ownersChats.has(chatKey);
      // A tool profile may keep our factory from being asked.
      return tool ? tool.senderIsOwner === true : run !== undefined && isOperators(run, channel);
    }
    // Where a channel has no owner, OpenClaw may call every allowed sender one.
    const hasOwner = owners.some((owner) => !OTHER_CHANNEL.test(owner));
    // Every chat may share the session "global", whose key does not tell a group.
    const mayBeShared = /(^|:)global$/.test(sessionKey) && !owners.includes(chat ?? '');
    // With "*" among the owners, 2026.7 calls everybody one.
    const verdict = entriesIn(config).includes('*') ? undefined : tool?.senderIsOwner;
    const isOwner = hasOwner && !mayBeShared && (verdict ?? owners.includes(bareId(sender, channel)));
    if (isOwner && !isShared) this.#ownersChats.set(chatKey, true);
    else this.#ownersChats.delete(chatKey);
    return isOwner;
  }
}

/** Whether a run with no sender and no chat is the operator's own, or a heartbeat, and not another session's message. */
function isOperators({ trigger, isRelayed }: GatewayRun, channel: string): boolean {
  return trigger === 'heartbeat' || (trigger === 'user' && !isRelayed && [OPERATORS_CHANNEL, ''].includes(channel));
}

export function isRestricted({ kind, chat, owner }: Audience): boolean {
  return kind !== 'main' || chat !== 'direct' || !owner;
}

/** `telegram:1001`, `user:1001` and `1001` name one person. An id of another channel keeps its prefix. */
function bareId(id: string, channel: string): string {
  const lower = id.trim().toLowerCase();
  const prefix = `${channel.toLowerCase()}:`;
  return (lower.startsWith(prefix) ? lower.slice(prefix.length) : lower).replace(/^user:/, '');
}
