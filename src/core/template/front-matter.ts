import { sectionSchema } from '../../generated/schemas.js';
import { fail } from '../base/diagnostics.js';
import type { TextFile } from '../base/frame.js';
import { placeAt } from '../base/frame.js';
import { firstFieldStart } from '../base/front-matter.js';
import { grayMatter } from '../base/lazy.js';
import { lineAt } from '../base/text.js';
import { createDocument, parseDocument } from '../data/document.js';
import type { Tree } from '../data/tree.js';
import { copyWithProvenance, isTree } from '../data/tree.js';
import { readAsMeant, walk } from '../data/walk.js';

/** A section's front matter, not yet validated, and where its body starts. */
export function splitFrontMatter(source: TextFile): { meta: Tree; bodyStart: number } {
  const { file, text } = source;
  const start = firstFieldStart(text);
  const openingLine = start === undefined ? 1 : Math.max(1, lineAt(text, start) - 1);
  const refuse = (message: string, hint: string): never =>
    fail('section-syntax', message, { ...placeAt(source, openingLine, 1), hint });
  if (start === undefined) {
    if (/^\s*---\w/.test(text)) refuse('Front matter must be YAML.', 'Open it with a line of --- alone.');
    if (/^\s*(description|order|cache|promptModes|enabled|when):.*\n/.test(text) && /^---/m.test(text)) {
      refuse('The front matter is not opened.', 'Put a line of --- above its first key.');
    }
    return { meta: {}, bodyStart: 0 };
  }

  // gray-matter would evaluate a `---js` block, and takes quadratic time on blank lines. So it splits a copy with a plain
  // opening and those lines filled in, and our own parser reads the YAML.
  const filled = `---\n${text.slice(start).replace(/\s(?=\s)/g, '.')}`;
  const end = start + grayMatter()(filled, { engines: { yaml: () => ({}) } }).matter.length;
  const [closing] = /^---+[ \t]*(\n|$)/.exec(text.slice(end)) ?? [];
  if (closing === undefined) return refuse('The front matter is not closed.', 'End it with a line of --- alone.');

  // Blank lines stand in for the opening, so that a fault's line is the file's.
  const yaml = '\n'.repeat(openingLine) + text.slice(start, end);
  const document = createDocument(file, yaml, { subject: 'section', schema: sectionSchema });
  const meta = copyWithProvenance(parseDocument(document) ?? {}, document);
  if (!isTree(meta)) return refuse('The front matter must be a group of keys.', 'Write lines such as "order: 500".');
  walk(meta, sectionSchema(), readAsMeant);
  return { meta, bodyStart: end + closing.length };
}
