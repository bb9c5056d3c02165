import { groupBy } from '../base/lists.js';
import { fileId } from '../files/quoting.js';
import type { Compiled } from '../pipeline.js';
import type { Segment, Surface } from '../prompt.js';
import { sectionsOf, textOf } from '../segments.js';
import type { Skill } from '../skills/choose.js';

/** What is told as one when it changes: a file, a skill, or a section without the files and skills in it. */
export interface Unit {
  /** As the id of its first segment. */
  readonly id: string;
  readonly kind: 'section' | 'file' | 'skill';
  readonly text: string;
  /** A file's path, or a skill's location. */
  readonly path?: string;
  readonly isPrivate?: true;
  /** Of a skill, whose text also changes when the list is only fitted anew. */
  readonly revision?: string;
  /** A section that prints files or skills. */
  readonly hasItems?: true;
}

/** A segment, as the part of a unit that it is. */
export interface Stretch extends Unit {
  readonly section: string;
  readonly surface: Surface;
}

/** Text that belongs to one message, such as `turn.context`. */
export interface MessageText {
  readonly id: string;
  readonly text: string;
  /** It quotes the caller and no file, so it says nothing that a fresh prompt would take back. */
  readonly isCallers: boolean;
}

/** A prompt, as a conversation sees it. */
export interface Divided {
  /** All that holds until it changes. */
  readonly standing: readonly Stretch[];
  readonly once: readonly MessageText[];
}

const CONTEXT = 'turn.context';
const NOT_A_SECTION = /^(template|plugin):/;

export function divide(segments: readonly Segment[], skills: Iterable<Skill> = []): Divided {
  const byLocation = new Map([...skills].map((skill) => [skill.location, skill]));
  const once = sectionsOf(segments.filter(({ surface }) => surface !== 'stable')).filter(
    ({ id, surface, segments: own }) => (surface === 'turn' && NOT_A_SECTION.test(id)) || own.some(isContext),
  );
  return {
    standing: segments
      .filter(({ section }) => !once.some(({ id }) => id === section))
      .map((segment) => toStretch(segment, byLocation)),
    once: once.map(({ id, text, segments: own }) => ({
      id,
      text,
      isCallers: own.some(isContext) && own.every(({ origin }) => origin.kind !== 'file'),
    })),
  };
}

function isContext({ id }: Segment): boolean {
  return id === CONTEXT;
}

function toStretch({ id, section, surface, text, origin }: Segment, skills: ReadonlyMap<string, Skill>): Stretch {
  const { kind, name: path } = origin;
  if (kind === 'file') return { id: fileId({ path }), kind, text, path, isPrivate: origin.private, section, surface };
  if (kind !== 'skill') return { id: section, kind: 'section', text, section, surface };
  const skill = skills.get(path);
  const revision = skill && (skill.version ?? skill.description);
  return { id: skill ? `skill:${skill.name}` : id, kind, text, path, revision, section, surface };
}

/** By id, in the order of the prompt. */
export function unitsOf(stretches: readonly Stretch[]): Map<string, Unit> {
  const withItems = new Set(stretches.filter(({ kind }) => kind !== 'section').map(({ section }) => section));
  const units = new Map<string, Unit>();
  for (const [id, own] of groupBy(stretches, (stretch) => stretch.id)) {
    const { kind, path, isPrivate, revision } = own[0];
    const text = textOf(own).trim();
    units.set(id, { id, kind, text, path, isPrivate, revision, hasItems: withItems.has(id) || undefined });
  }
  return units;
}

/** The units of all in a prompt that holds until it changes. */
export function standingUnits({ prompt, session }: Compiled): Map<string, Unit> {
  return unitsOf(divide(prompt.segments, session.stable.skills.listed).standing);
}
