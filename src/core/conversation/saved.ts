import { fail } from '../base/diagnostics.js';
import { copyData } from '../data/copy.js';
import { asTree, isTree } from '../data/tree.js';
import { fingerprint } from './fingerprint.js';
import type { Threads } from './thread.js';

const VERSION = 1;

export interface Saved {
  readonly version: number;
  /** Finds damage, not tampering: whoever can write the state can write the prompt. */
  readonly checksum: string;
  readonly threads: Threads;
}

export function save(threads: Threads): Saved {
  return { version: VERSION, checksum: fingerprint(threads), threads: copyData(threads) };
}

/** Throws unless `saved` is what `save` gave. `file` is where it was read. */
export function load(saved: unknown, file?: string): Threads {
  const { version, checksum, threads } = asTree(saved) ?? {};
  if (typeof version === 'number' && version > VERSION) {
    const message = `The saved conversation has version ${version}, and this promptc reads up to version ${VERSION}.`;
    fail('conversation-newer', message, { file, hint: 'Upgrade promptc, or start a new conversation.' });
  }
  if (version !== VERSION || !isTree(threads) || checksum !== fingerprint(threads)) {
    const hint =
      typeof saved === 'string'
        ? 'Pass it through JSON.parse first.'
        : 'Restore it, or start a new conversation with the same history, which costs one cache miss.';
    fail('conversation-damaged', 'The saved conversation is damaged, or is not one.', { file, hint });
  }
  return copyData(threads);
}
