export interface Heading {
  readonly offset: number;
  readonly level: number;
  readonly title: string;
}

export interface Fence {
  /** Where its opening line starts. */
  readonly start: number;
  /** Where its closing line ends, or Infinity if nothing closes it. */
  end: number;
  /** A line that opens such a fence again. */
  readonly opener: string;
  readonly closer: string;
}

/** The code fences of a Markdown text, and the headings outside them. */
export interface Outline {
  readonly headings: readonly Heading[];
  readonly fences: readonly Fence[];
}

const FENCE = /([ \t]*)((?:[-*+]|\d{1,9}[.)]) +)?(`{3,}|~{3,})/.source;
/** The margin, the bullet if any, and the run of marks that start a fence line. */
export const FENCE_START = new RegExp(`^${FENCE}`);
const LANDMARK = new RegExp(`(?<![^\\n])(?:${FENCE}|(#{1,6})[ \\t])([^\\n]*)`, 'g');
/** A fence line that is indented further than this beyond the opening one is part of the code. */
const MOST_EXTRA_INDENT = 3;

export function outlineOf(text: string): Outline {
  const headings: Heading[] = [];
  const fences: Fence[] = [];
  let open: Fence | undefined;
  for (const match of text.matchAll(LANDMARK)) {
    const [line, margin = '', bullet = '', run = '', hashes, rest = ''] = match;
    if (open) {
      const opening = open.closer.trimStart();
      const isAligned = margin.length <= open.closer.length - opening.length + MOST_EXTRA_INDENT;
      if (bullet || !isAligned || !run.startsWith(opening) || rest.trim() !== '') continue;
      open.end = match.index + line.length;
      open = undefined;
    } else if (hashes) {
      headings.push({ offset: match.index, level: hashes.length, title: rest.trim().replace(/ #+$/, '') });
    } else if (!(run.startsWith('`') && rest.includes('`'))) {
      const language = /^[\w+#-]{1,20}(?=\s|$)/.exec(rest.trim())?.[0] ?? '';
      const closer = margin + ' '.repeat(bullet.length) + run;
      open = { start: match.index, end: Infinity, opener: closer + language, closer };
      fences.push(open);
    }
  }
  return { headings, fences };
}

/** The fence that is still open at the end of `text`. */
export function openFence(text: string): Fence | undefined {
  const last = outlineOf(text).fences.at(-1);
  return last?.end === Infinity ? last : undefined;
}
