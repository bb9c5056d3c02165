import type { FileTable } from './table.js';

interface ListedFile {
  readonly path: string;
  readonly rule: { readonly private: boolean };
  readonly text?: string;
}

/** How a prompt opens a file or a note, as text or inside a JSON string. */
const WRAPPER = /(?:^|\\n|")<[\w-]+ path=\\?"([^"\n]+?)\\?">(?:$|\\n)/gm;
/** A shorter text may be a title or a starter's line that many files share. */
const LEAST_TELLING_CHARS = 60;

/**
 * The files that a glob or a folder caught, and that hold private text under a name of their own: a saved prompt, or a
 * plain copy. A file that an entry names was chosen on purpose.
 */
export function copiesOfPrivateText<File extends ListedFile>(files: readonly File[], table: FileTable): File[] {
  const secrets = files.flatMap(({ rule, text = '' }) =>
    rule.private && text.length >= LEAST_TELLING_CHARS ? text : [],
  );
  const isCopy = (text: string): boolean =>
    [...text.matchAll(WRAPPER)].some(([, path = '']) => table.ruleFor(path).private) ||
    secrets.some((secret) => text.includes(secret));
  return files.filter(({ path, rule, text }) => text && !rule.private && !table.names(path) && isCopy(text));
}
