/** Drops the byte order mark and makes every line end `\n`. */
export function normalizeText(text: string): string {
  const bare = text.startsWith('\uFEFF') ? text.slice(1) : text;
  // `replace` takes several times the memory on millions of lines.
  return bare.includes('\r') ? bare.split(/\r\n?/).join('\n') : bare;
}

/** Makes a caller's text what the same text would be if read from a file. */
export function cleanText(text: string): string {
  return normalizeText(text.replaceAll('\0', '')).toWellFormed().trimEnd();
}

/** The same for every spelling of a file's name: in any letter case, and with accents composed or not. */
export function foldName(name: string): string {
  return name.normalize().toLowerCase();
}

/** Keeps a name or path on its own line of the prompt. */
export function oneLine(text: string): string {
  return text
    .replace(/ ?[\p{Cc}\u2028\u2029][\p{Cc}\s]*/gu, ' ')
    .toWellFormed()
    .trim();
}

/** Shows control characters as escapes, so that a terminal does not act on them. */
export function printable(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function joinBlocks(blocks: readonly (string | undefined)[]): string {
  let joined = '';
  for (const block of blocks) if (block) joined = joined ? `${joined}\n\n${block}` : block;
  return joined;
}

/** Orders by code point, in any locale. `<` alone would put emoji before U+E000 to U+FFFF. */
export function byCodePoint(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a.charCodeAt(index) === b.charCodeAt(index)) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

/** The 1-based line that holds `offset`. */
export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let end = text.indexOf('\n'); end !== -1 && end < offset; end = text.indexOf('\n', end + 1)) line++;
  return line;
}

/** Where the line that holds `offset` starts. */
export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** A value as the text of a JSON file. */
export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
