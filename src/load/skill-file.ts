import { type Diagnostic, warning } from '../base/diagnostics.js';
import { placeAt } from '../base/frame.js';
import { once } from '../base/lazy.js';
import { oneLine, sha256 } from '../base/text.js';
import { type FrontMatter, findFrontMatter, frontMatterFrom } from '../data/front-matter.js';
import { isTree } from '../data/tree.js';
import { parseYaml } from '../data/yaml.js';
import { asTyped, type Field, readFields, splitFields } from './skill-fields.js';
import { entryOf, type Gates, NO_GATES, readGates, UnreadableGate } from './skill-gates.js';

/** What a SKILL.md says of itself. */
export interface SkillFile {
  readonly name: string;
  readonly description: string;
  readonly version: string;
  readonly gates: Gates;
  /** Why it cannot be listed. */
  readonly invalid?: string;
  readonly diagnostics: readonly Diagnostic[];
}

type Warn = (code: string, message: string, line: number, hint: string) => void;

const STARTS_WITH_FIELD = /^\s*(name|description|metadata|version|author|license|homepage)[ \t]*:/i;
const MOST_REPAIR_WARNINGS = 5;

/** Reads a skill as its author meant it, and warns of each liberty taken. */
export function parseSkillFile(file: string, text: string, folderName: string): SkillFile {
  const diagnostics: Diagnostic[] = [];
  const warn: Warn = (code, message, line, hint) => {
    diagnostics.push(warning(code, message, { ...placeAt({ file, text }, line, 1), hint }));
  };
  const block = locateFrontMatter(text, warn);
  const yaml = block ? text.slice(block.start, block.end) : '';
  const fields = once(() => splitFields(yaml.split('\n'), (block?.line ?? 0) + 1));
  const fieldOf = (key: string): Field | undefined => fields().findLast((field) => field.key.toLowerCase() === key);
  const data = parseOrRepair(yaml, fields, warn);

  const textOf = (key: string): string => {
    const value = entryOf(data, key);
    // YAML takes ` #` for a comment, and `[beta]` or `1.10` for something other than text.
    const isWhole = typeof value === 'string' && (key === 'name' || !yaml.includes('#'));
    const field = isWhole ? undefined : fieldOf(key);
    const losesHash = field && /^[ \t]*[^\s"'|>]/.test(field.lines[0] ?? '') && /\s#/.test(field.lines.join('\n'));
    if (typeof value === 'string' && !losesHash) return value;
    if (field && losesHash) {
      warn(
        'skill-field-repaired',
        `YAML would cut the ${key} at "#", so it was read as typed.`,
        field.line,
        'Put quotes around it.',
      );
    }
    return field && (value !== undefined || losesHash) ? asTyped(field) : '';
  };
  const name = oneLine(textOf('name')) || oneLine(folderName);
  let description = squeeze(textOf('description'));
  let invalid: string | undefined;
  if (description === '') {
    description = squeeze(firstParagraph(text.slice(block?.bodyStart ?? 0)));
    invalid = description === '' ? 'It has no description, and no text to stand in for one.' : undefined;
    const message = invalid ?? 'The skill has no description, so its first paragraph stands in.';
    warn('skill-description-missing', message, 1, 'Add "description: …" to its front matter, saying when to use it.');
  }

  let gates = NO_GATES;
  try {
    gates = readGates(data);
  } catch (thrown) {
    if (!(thrown instanceof UnreadableGate)) throw thrown;
    const line = thrown.line || (fieldOf(thrown.field)?.line ?? 1);
    invalid = `Its ${thrown.message} cannot be read (line ${line}), and gates that cannot be read are not passed.`;
    warn(
      'skill-gates-unreadable',
      `The skill is left out. ${invalid}`,
      line,
      'Check its brackets, quotes and indentation.',
    );
  }
  const version = `sha256:${sha256(text).slice(0, 16)}`;
  // A copy, since a slice of a string keeps the whole file in memory.
  return structuredClone({ name, description, version, gates, invalid, diagnostics });
}

function locateFrontMatter(text: string, warn: Warn): FrontMatter | undefined {
  let block = findFrontMatter(text);
  if (block && block.line > 1) {
    warn(
      'skill-front-matter-misplaced',
      'The front matter does not start on the first line.',
      block.line,
      'Remove the lines above it.',
    );
  }
  const foreign = block ? undefined : /^\s*---\w+[ \t]*\n/.exec(text)?.[0];
  if (foreign !== undefined || (!block && STARTS_WITH_FIELD.test(text))) {
    block = frontMatterFrom(text, foreign?.length ?? 0);
    warn(
      'skill-front-matter-misplaced',
      'The front matter lacks its opening line.',
      1,
      'Start the file with a line of --- alone.',
    );
  }
  if (!block || block.end !== undefined) return block;
  warn('skill-front-matter-misplaced', 'The front matter is not closed.', 1, 'End it with a line of --- alone.');
  // It ends where the Markdown seems to start: at a heading, or at unindented prose after a blank line.
  const length = text.slice(block.start).search(/\n#+ |\n\n(?![\w-]+:|\s)|$/);
  return { ...block, end: block.start + length, bodyStart: block.start + length };
}

function parseOrRepair(yaml: string, fields: () => readonly Field[], warn: Warn): unknown {
  try {
    const data = parseYaml(yaml);
    if (data === undefined || isTree(data)) return data;
  } catch {
    // Repaired below.
  }
  const repaired: Field[] = [];
  const data = readFields(fields(), repaired);
  const blamed = repaired.length > 0 ? repaired.slice(0, MOST_REPAIR_WARNINGS) : fields().slice(0, 1);
  for (const { key, line } of blamed) {
    const message = `The front matter is not valid YAML at "${key}", so it was read field by field.`;
    warn(
      'skill-field-repaired',
      message,
      line,
      'Give each key once, with a space after its colon, and put quotes around text.',
    );
  }
  return data;
}

function squeeze(text: string): string {
  return oneLine(text).replace(/\s{2,}/g, ' ');
}

/** The first paragraph of prose, or else the first heading. */
function firstParagraph(body: string): string {
  const visible = body.replace(/<!--[\s\S]*?(-->|$)|^(```|~~~)[\s\S]*?(^\2|(?![\s\S]))/gm, '');
  const prose = visible.replace(/^(#+ .*|.*\n=+[ \t]*|[-*_]{3,}[ \t]*)$/gm, '').trim();
  return prose.split(/\n[ \t]*\n/, 1)[0] || (/^#+ (.*)/m.exec(visible)?.[1] ?? '');
}
