import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { normalizeText } from '../base/text.js';

export const NOT_TEXT = { cause: 'it is not UTF-8 text', hint: 'Save it as UTF-8, or convert it with iconv.' };

/** Reads UTF-8, or UTF-16 with its byte order mark, and makes line ends `\n`. Undefined for any other bytes. */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    const text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
    return text.includes('\0') ? undefined : normalizeText(text);
  } catch {
    return undefined;
  }
}
