import { LRUCache } from 'lru-cache';
import { sum } from './lists.js';

export type CountTokens = (text: string) => number;

/** The usual estimate, for where no tokenizer is at hand. */
export const CHARS_PER_TOKEN = 4;

/** The tokenizer's pattern overflows the stack on a word of millions of letters. A cut costs a token or so. */
const LONGEST_PIECE = 1_000_000;

/** A line that starts with ASCII other than a space or a slash. No token spans that, so chunks can be counted apart. */
const CHUNK_START = /(?<=\n)(?=[!-.0-~])/;
const REMEMBERED_CHARS = 2_000_000;

/** Loads the o200k tokenizer, which a plain compile does not need. */
export async function loadTokenCounter(): Promise<CountTokens> {
  const countPiece = (await import('./o200k.js')).o200kCounter();
  // Fitting a prompt to `maxTokens` counts many texts that differ in a few lines.
  const counts = new LRUCache<string, number>({ maxSize: REMEMBERED_CHARS });
  const countChunk = (text: string): number => {
    const known = counts.get(text);
    if (known !== undefined) return known;
    let tokens = 0;
    for (let start = 0; start < text.length; start += LONGEST_PIECE) {
      tokens += countPiece(text.slice(start, start + LONGEST_PIECE));
    }
    // A copy, since a slice of a string keeps the whole in memory.
    counts.set(structuredClone(text), tokens, { size: text.length + 50 });
    return tokens;
  };
  return (text) => sum(text.split(CHUNK_START).map(countChunk));
}
