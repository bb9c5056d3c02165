export type CountTokens = (text: string) => number;

/** The usual estimate, for where no tokenizer is at hand. */
export const CHARS_PER_TOKEN = 4;

/** Loads the o200k tokenizer, which takes longer than a whole compile. */
export async function loadTokenCounter(): Promise<CountTokens> {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  // Without this option, a quoted `<|endoftext|>` throws.
  const options = { disallowedSpecial: new Set<string>() };
  return (text) => countTokens(text, options);
}
