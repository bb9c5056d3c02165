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

const LANDMARK = /(?<![^\n])(?:([ \t]*)(`{3,}|~{3,})|(#{1,6})[ \t])([^\n]*)/g;

export function outlineOf(text: string): Outline {
  const headings: Heading[] = [];
  const fences: Fence[] = [];
  let open: Fence | undefined;
  for (const { 0: line, 1: indent, 2: run, 3: hashes, 4: rest = '', index } of text.matchAll(LANDMARK)) {
    if (open) {
      if (!run?.startsWith(open.closer.trim()) || rest.trim() !== '') continue;
      open.end = index + line.length;
      open = undefined;
    } else if (hashes) {
      headings.push({ offset: index, level: hashes.length, title: rest.trim().replace(/ #+$/, '') });
    } else if (run && !(run.startsWith('`') && rest.includes('`'))) {
      const language = /^[\w+#-]{1,20}(?=\s|$)/.exec(rest.trim())?.[0] ?? '';
      open = { start: index, end: Infinity, opener: indent + run + language, closer: indent + run };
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
