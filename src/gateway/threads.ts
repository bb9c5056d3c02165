import { LRUCache } from 'lru-cache';
import { CACHE_BYTES } from '../core/base/limits.js';
import type { Units } from '../core/conversation/changes.js';
import type { Rewritten } from './attempt.js';
import { GatewayThread } from './thread.js';

/** A thread holds its prompt as a text and as units, and at most as much again in updates, at two bytes a character. */
const BYTES_PER_CHAR = 8;

/** The threads of the sessions that ran last. One that is forgotten costs its session one cache miss. */
export class GatewayThreads {
  readonly #threads = new LRUCache<string, GatewayThread>({ maxSize: CACHE_BYTES });

  /** The thread that a run goes on with, or a new one that opens with its prompt. */
  for(sessionId: string | undefined, { systemPrompt, cacheKey, compiled }: Rewritten, units: Units): GatewayThread {
    const key = `${sessionId} ${cacheKey}`;
    const earlier = this.#threads.get(key);
    if (earlier?.isAnchored && !earlier.isOvergrown && !earlier.hasReadWithheldFile(compiled.prompt)) return earlier;
    const thread = new GatewayThread(systemPrompt, units);
    this.#threads.set(key, thread, { size: systemPrompt.length * BYTES_PER_CHAR });
    return thread;
  }

  forget(sessionId: string | undefined): void {
    for (const key of [...this.#threads.keys()]) if (key.startsWith(`${sessionId} `)) this.#threads.delete(key);
  }
}
