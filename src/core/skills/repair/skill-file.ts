import { YAMLException } from 'js-yaml';
import { sha256 } from '#digest';
import { type Diagnostic, warning } from '../../base/diagnostics.js';
import { placeAt, textFile } from '../../base/frame.js';
import { once } from '../../base/lazy.js';
import { lineAt, oneLine } from '../../base/text.js';
import { isTree, type Tree } from '../../data/tree.js';
import { parseYaml } from '../../data/yaml.js';
import type { Unreadable } from '../../files/workspace.js';
import { asTyped, type Field, readFields, readJson, sourceOf, splitFields, Unparsed } from './fields.js';
import { entryOf, GarbledGate, type GateReading, type Gates, NO_GATES, readGates, UnreadableGate } from './gates.js';
import { firstParagraph, locateFrontMatter, type Warn } from './layout.js';
import { properPathOf } from './stray-gates.js';

/** What a SKILL.md says of itself. */
export interface SkillFile {
  readonly name: string;
  /** False when the folder's name stands in. */
  readonly hasOwnName: boolean;
  readonly description: string;
  readonly version: string;
  readonly gates: Gates;
  /** Why it cannot be listed. */
  readonly invalid?: string;
  readonly diagnostics: readonly Diagnostic[];
}

/** A skill's front matter, as data and as it was typed. */
interface Header {
  readonly yaml: string;
  readonly data: Tree;
  readonly fieldOf: (key: string) => Field | undefined;
}

const MOST_REPAIR_WARNINGS = 5;
/** A name cannot be shortened, so a longer one would crowd other skills out of the list. */
const MOST_NAME_CHARS = 255;

/**
 * Reads a skill as its author meant it, and warns of each liberty taken. This is the one way into this folder.
 * `namespaces` are the keys under `metadata` that may hold its gates.
 */
export function parseSkillFile(
  file: string,
  text: string,
  folderName: string,
  namespaces: readonly string[],
): SkillFile {
  const diagnostics: Diagnostic[] = [];
  const source = textFile(file, text);
  const warn: Warn = (code, message, line, hint) => {
    diagnostics.push(warning(code, message, { ...placeAt(source, line, 1), hint }));
  };
  const block = locateFrontMatter(text, warn);
  const header = readHeader(block ? text.slice(block.start, block.end) : '', (block?.line ?? 0) + 1, warn);
  const ownName = readName(header, warn);
  const named = { name: ownName || oneLine(folderName), hasOwnName: ownName !== '' };
  const described = readDescription(header, text.slice(block?.bodyStart ?? 0), warn);
  const gated = readGatesOf(header, namespaces, warn);
  const version = `sha256:${sha256(text).slice(0, 16)}`;
  return { version, ...named, ...described, ...gated, diagnostics };
}

function readHeader(yaml: string, firstLine: number, warn: Warn): Header {
  const fields = once(() => splitFields(yaml.split('\n'), firstLine));
  const fieldOf = (key: string): Field | undefined => fields().findLast((field) => field.key.toLowerCase() === key);
  let faultLine = firstLine;
  try {
    const data = parseYaml(yaml) ?? {};
    if (isTree(data)) return { yaml, data, fieldOf };
  } catch (thrown) {
    if (thrown instanceof YAMLException) faultLine += thrown.mark?.line ?? 0;
  }
  const repaired: Field[] = [];
  const data = readFields(fields(), repaired);
  // Without its colon, `metadata` is no field, but it may still hold gates.
  const colonless = /^metadata\b(?![ \t]*[:\uFF1A])/m.exec(yaml)?.index;
  if (colonless !== undefined) {
    data.metadata ??= new Unparsed(yaml.slice(colonless), firstLine + lineAt(yaml, colonless) - 1);
  }
  const nearest = fields().findLast(({ line }) => line <= faultLine) ?? fields()[0];
  const blamed = repaired.length === 0 && nearest ? [nearest] : repaired.slice(0, MOST_REPAIR_WARNINGS);
  for (const { key, line } of blamed) {
    const message = `The front matter is not valid YAML at "${key}", so it was read field by field.`;
    const hint = 'Give each key once, with a space after its colon, and put quotes around text.';
    warn('skill-field-repaired', message, line, hint);
  }
  return { yaml, data, fieldOf };
}

/** YAML takes `[beta]` or `1.10` for something other than text, and so these are read as typed. */
function textOf({ data, fieldOf }: Header, key: string): string {
  const value = entryOf(data, key) ?? '';
  if (typeof value === 'string') return squeeze(value);
  const field = fieldOf(key);
  return field ? squeeze(asTyped(field)) : '';
}

function readName(header: Header, warn: Warn): string {
  const name = textOf(header, 'name');
  if (name.length <= MOST_NAME_CHARS) return name;
  const message = `The name is over the limit of ${MOST_NAME_CHARS} characters, so the folder's name stands in.`;
  warn('skill-name-too-long', message, header.fieldOf('name')?.line ?? 1, 'Shorten it.');
  return '';
}

function readDescription(header: Header, body: string, warn: Warn): Pick<SkillFile, 'description' | 'invalid'> {
  const parsed = textOf(header, 'description');
  // In unquoted text, YAML takes ` #` for a comment, and a leading `&` or `!` for a label.
  const field = /[#&!]/.test(header.yaml) ? header.fieldOf('description') : undefined;
  if (field && /^[#&!]|^[^"'|>][\s\S]*\s#/.test(sourceOf(field)) && asTyped(field) !== parsed) {
    const message = 'YAML would drop a part of the description, so it was read as typed.';
    warn('skill-field-repaired', message, field.line, 'Put quotes around it.');
    return { description: squeeze(asTyped(field)) };
  }
  if (parsed) return { description: parsed };

  const description = squeeze(firstParagraph(body));
  const invalid = description ? undefined : 'It has no description, and no text to stand in for one.';
  const message = invalid ?? 'The skill has no description, so its first paragraph stands in.';
  warn('skill-description-missing', message, 1, 'Add "description: …" to its front matter, saying when to use it.');
  return { description, invalid };
}

function readGatesOf(header: Header, namespaces: readonly string[], warn: Warn): Pick<SkillFile, 'gates' | 'invalid'> {
  const { data, fieldOf } = header;
  const gates = readGates(data, namespaces);
  if (!(gates instanceof UnreadableGate)) return warnOfStrays(gates, header, namespaces, warn);
  // YAML accepts some JSON5 and gives it another meaning: to YAML, `{os:"linux"}` is one key.
  const typed = gates instanceof GarbledGate ? fieldOf('metadata') : undefined;
  const retried = typed ? readGates(data, namespaces, readJson(sourceOf(typed))) : gates;
  if (!(retried instanceof UnreadableGate)) return warnOfStrays(retried, header, namespaces, warn);

  const line = gates.line ?? fieldOf(gates.field.toLowerCase())?.line ?? 1;
  const invalid = `Its ${gates.message} cannot be read (line ${line}), and gates that cannot be read are not passed.`;
  const hint = 'Check its brackets, quotes and indentation.';
  warn('skill-gates-unreadable', `The skill is left out. ${invalid}`, line, hint);
  return { gates: NO_GATES, invalid };
}

function warnOfStrays(
  { gates, strays }: GateReading,
  { fieldOf }: Header,
  namespaces: readonly string[],
  warn: Warn,
): Pick<SkillFile, 'gates'> {
  for (const { path, gate } of strays.slice(0, MOST_REPAIR_WARNINGS)) {
    const field = fieldOf(path[0]?.toLowerCase() ?? '');
    const linesDown = field?.lines.findIndex((line) => line.includes(path.at(-1) ?? '')) ?? 0;
    const message = `${oneLine(path.join('.'))} was read as ${properPathOf(gate, namespaces)}.`;
    const hint = 'Write it that way, since other programs pass it over.';
    warn('skill-gate-repaired', message, (field?.line ?? 1) + Math.max(0, linesDown), hint);
  }
  return { gates };
}

/** Stands for a SKILL.md that cannot be read at all, so that it still gets a status. */
export function unreadableSkillFile(file: string, name: string, { cause, hint }: Unreadable): SkillFile {
  const diagnostics = [warning('skill-unreadable', `${name} is left out: ${cause}.`, { file, hint })];
  const invalid = `It cannot be read: ${cause}. ${hint}`;
  return { name, hasOwnName: true, description: '', version: '', gates: NO_GATES, invalid, diagnostics };
}

function squeeze(text: string): string {
  return oneLine(text).replace(/\s{2,}/g, ' ');
}
