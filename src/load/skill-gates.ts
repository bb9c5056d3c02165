import { isTree } from '../data/tree.js';
import { readJson, Unparsed } from './skill-fields.js';

/** What a skill asks of the host before it may be listed. */
export interface Gates {
  readonly always: boolean;
  readonly os: readonly string[];
  readonly bins: readonly string[];
  readonly anyBins: readonly string[];
  readonly env: readonly string[];
  readonly config: readonly string[];
  readonly primaryEnv?: string;
  readonly skillKey?: string;
  /** `disable-model-invocation` */
  readonly hidden: boolean;
}

/** A gate that cannot be read. It never counts as passed. */
export class UnreadableGate extends Error {
  /** The top-level field that holds it. */
  readonly field: string;
  readonly line: number | undefined;

  constructor(path: string, value: unknown) {
    super(path);
    this.field = path.split('.')[0] ?? path;
    this.line = value instanceof Unparsed ? value.line : undefined;
  }
}

const NAMESPACES = ['openclaw', 'clawdbot', 'clawdis', 'moltbot'];
const NAMES_A_NAMESPACE = new RegExp(`(${NAMESPACES.join('|')})\\W{0,3}[:={]`, 'i');
const NONE: readonly string[] = [];

export const NO_GATES: Gates = {
  always: false,
  os: NONE,
  bins: NONE,
  anyBins: NONE,
  env: NONE,
  config: NONE,
  hidden: false,
};

/** A key's value, in whatever letter case it was typed. */
export function entryOf(group: unknown, key: string): unknown {
  if (!isTree(group)) return undefined;
  const typed = Object.keys(group).find((name) => name.toLowerCase() === key.toLowerCase());
  return typed === undefined ? undefined : (group[typed] ?? undefined);
}

/** Throws an `UnreadableGate`. */
export function readGates(frontMatter: unknown): Gates {
  const ours = readNamespace(entryOf(frontMatter, 'metadata'));
  const requires = asGroup(entryOf(ours, 'requires'), 'metadata.requires');
  const required = (key: string): readonly string[] => asList(entryOf(requires, key), `metadata.requires.${key}`);
  const text = (key: string): string | undefined => {
    const value = entryOf(ours, key);
    return typeof value === 'string' ? value : undefined;
  };
  return {
    always: entryOf(ours, 'always') === true,
    os: asList(entryOf(ours, 'os'), 'metadata.os').map((name) => name.toLowerCase()),
    bins: required('bins'),
    anyBins: required('anyBins'),
    env: required('env'),
    config: required('config'),
    primaryEnv: text('primaryEnv'),
    skillKey: text('skillKey'),
    hidden: asSwitch(entryOf(frontMatter, 'disable-model-invocation'), 'disable-model-invocation'),
  };
}

function readNamespace(written: unknown): unknown {
  const metadata = typeof written === 'string' ? readJson(written, Number.NaN) : written;
  if (metadata instanceof Unparsed || Array.isArray(metadata)) {
    // Broken metadata that names none of our namespaces has no gates to lose.
    const text =
      metadata instanceof Unparsed
        ? metadata.text
        : `${metadata.flatMap((item) => (isTree(item) ? Object.keys(item) : [])).join(':')}:`;
    if (NAMES_A_NAMESPACE.test(text)) throw new UnreadableGate('metadata', metadata);
    return undefined;
  }
  const found = NAMESPACES.map((name) => entryOf(metadata, name)).find((value) => value !== undefined);
  return asGroup(found, 'metadata');
}

function asGroup(written: unknown, path: string): unknown {
  const value = typeof written === 'string' ? readJson(written, Number.NaN) : written;
  if (value === undefined || (Array.isArray(value) && value.length === 0)) return undefined;
  if (!isTree(value) || value instanceof Unparsed) throw new UnreadableGate(path, value);
  return value;
}

function asList(value: unknown, path: string): readonly string[] {
  if (value === undefined) return NONE;
  const items: unknown = typeof value === 'string' ? value.split(',') : value;
  if (!Array.isArray(items) || items.some((item) => typeof item === 'object')) throw new UnreadableGate(path, value);
  return items.map((item) => String(item).trim()).filter(Boolean);
}

function asSwitch(value: unknown, path: string): boolean {
  const word = typeof value === 'object' ? '' : String(value ?? false).trim();
  if (!/^(true|1|yes|on|false|0|no|off)$/i.test(word)) throw new UnreadableGate(path, value);
  return /^(true|1|yes|on)$/i.test(word);
}
