// Finds the workspace files in the prompt that OpenClaw built.

/** A file that OpenClaw was given for this prompt. */
export interface GivenFile {
  /** From the workspace, or absolute. */
  readonly path: string;
  readonly content?: string;
}

export const BOUNDARY = '<!-- OPENCLAW_CACHE_BOUNDARY -->';
export const HEADING = /^#{1,2} \S/;
const FILES_HEADING = /^# (Dynamic )?Project Context$/;

/** What OpenClaw puts in the place of a file, or of a part of one. With little room, it does so within a line. */
const NOTICE = /^(\[(MISSING|UNREADABLE|Policy digest|\.\.\.)|…\()/;
const INLINE_NOTICE = /\[…truncated [\d+/]+\]/;

/**
 * The lines that are no file's, and the paths of the files that were cut out. Nothing marks the end of a file, and it may
 * hold any heading, so its end is found from its own text.
 */
export function cutOutFiles(
  lines: readonly string[],
  files: readonly GivenFile[],
): { kept: string[]; printed: Set<string> } {
  const printed = new Set<string>();
  const kept: string[] = [];
  let isAmongFiles = false;
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    isAmongFiles ||= FILES_HEADING.test(line);
    const file = isAmongFiles ? fileHeadedBy(line, files, printed) : undefined;
    if (file) {
      printed.add(file.path);
      at = lastLineOf(file.content ?? '', lines, at);
    } else {
      kept.push(line);
    }
  }
  return { kept, printed };
}

/** In a sandbox, a heading gives the file under another folder. The longest path that it ends in is the one. */
function fileHeadedBy(line: string, files: readonly GivenFile[], printed: ReadonlySet<string>): GivenFile | undefined {
  if (!/^## (\w:)?[\\/]/.test(line)) return undefined;
  const shown = line.slice('## '.length).replaceAll('\\', '/');
  const matching = files.filter(({ path }) => !printed.has(path) && (shown === path || shown.endsWith(`/${path}`)));
  return matching.sort((a, b) => b.path.length - a.path.length)[0];
}

/** OpenClaw changes a file's white space, so texts are compared without any. */
const squeeze = (text: string): string => text.replace(/\s+/g, '');

function lastLineOf(content: string, lines: readonly string[], heading: number): number {
  const whole = squeeze(content);
  const rest = lines.slice(heading + 1);
  return heading + (lengthIfWhole(whole, rest) ?? lengthIfCut(whole, rest));
}

/** How many lines the file takes up, if they start with all of it. */
function lengthIfWhole(whole: string, lines: readonly string[]): number | undefined {
  let matched = 0;
  for (const [at, line] of lines.entries()) {
    const words = squeeze(line);
    if (whole === '' || !whole.startsWith(words, matched)) break;
    matched += words.length;
    if (matched === whole.length) return at + 1;
  }
  return undefined;
}

/** The same for a file of which OpenClaw printed parts, or a notice. Its last part is the file's end, if that had room. */
function lengthIfCut(whole: string, lines: readonly string[]): number {
  const wordsOf = (line: string): string => squeeze(line.split(INLINE_NOTICE).at(-1) ?? '');
  const isNotice = (line: string): boolean => NOTICE.test(line) || INLINE_NOTICE.test(line);
  // A digest ends a long line with an ellipsis.
  const isOwn = (line: string): boolean =>
    isNotice(line) || (line.trim() !== '' && whole.includes(wordsOf(line).replace(/…$/, '')));
  const foreign = lines.findIndex((line) => (HEADING.test(line) || line === BOUNDARY) && !isOwn(line));
  const body = foreign < 0 ? lines : lines.slice(0, foreign);
  const end = body.findLastIndex((line) => wordsOf(line) !== '' && whole.endsWith(wordsOf(line)));
  const hasEnd = end >= 0 && end >= body.findLastIndex(isNotice);
  return 1 + (hasEnd ? end : body.findLastIndex(isOwn));
}
