import type { SkillSettings, TemplateInputs } from '../../generated/types.js';
import { once } from '../base/lazy.js';
import { groupBy, sum } from '../base/lists.js';
import { largestWithin } from '../base/search.js';
import type { Skill } from '../skills/choose.js';
import { labelled } from '../template/quotes.js';
import type { RenderTemplate } from '../template/render-template.js';
import type { Budget } from './files.js';
import { LEAST_KEPT, shorten } from './graphemes.js';

export interface SkillList {
  readonly text: string;
  /** The text, with each entry marked as its skill's. */
  readonly marked: () => string;
  readonly listed: ReadonlySet<Skill>;
  /** Longer descriptions were shortened to this. At 0 the list has none. */
  readonly descriptionCap: number;
  readonly budget: Budget;
}

type CompactRoot = TemplateInputs['skills-compact']['roots'][number];

type Form = 'full' | 'compact';

type MarkEntry = <Entry extends object>(skill: Skill, entry: Entry) => Entry;

const asSkillEntry: MarkEntry = ({ name, location }, entry) =>
  labelled({ id: `skill:${name}`, origin: { kind: 'skill', name: location } }, { ...entry });

/** Less than a few words would tell the model no more than the name does. */
const SHORTEST_DESCRIPTION = 30;
const NAMES_ALONE = 0;

export function skillsBudget({ maxChars }: SkillSettings): Budget {
  return { chars: maxChars, setting: 'skills.limits.maxSkillsPromptChars' };
}

/**
 * Fits the list by the least harmful step that suffices: the compact form, shorter descriptions, none, fewer skills.
 * A caller that tries many budgets for the same skills passes one `rendered` map, so that no list is rendered twice.
 */
export function fitSkills(
  eligible: readonly Skill[],
  settings: SkillSettings,
  budget: Budget,
  render: RenderTemplate,
  rendered = new Map<string, SkillList>(),
): SkillList {
  // The sort is stable, so within one root the last names go first.
  const byStrength = eligible.toSorted((a, b) => b.rank - a.rank).slice(0, settings.maxCount);

  const listOf = (form: Form, count: number, descriptionCap: number): SkillList => {
    const listed = new Set(byStrength.slice(0, count));
    const skills = eligible.filter((skill) => listed.has(skill));
    const dropped = eligible.length - count;
    const list = (mark: MarkEntry): string =>
      form === 'full'
        ? render('skills-full', { skills: skills.map((skill) => mark(skill, skill)), dropped })
        : render('skills-compact', { roots: byRoot(skills, descriptionCap, mark), dropped });
    return { text: list((_, entry) => entry), marked: once(() => list(asSkillEntry)), listed, descriptionCap, budget };
  };
  const listOnce = (form: Form, count: number, cap: number): SkillList => {
    const key = `${form} ${count} ${cap}`;
    const list = rendered.get(key) ?? listOf(form, count, cap);
    rendered.set(key, list);
    return list;
  };
  const sizeOf = (form: Form, count: number, cap: number): number => {
    // Nothing is rendered for a list whose words alone are too long.
    const leastChars = sum(
      byStrength
        .slice(0, count)
        .map(({ name, description }) => name.length + Math.min(description.length, cap * LEAST_KEPT)),
    );
    return leastChars > budget.chars ? Infinity : listOnce(form, count, cap).text.length;
  };
  const empty: SkillList = { text: '', marked: () => '', listed: new Set(), descriptionCap: Infinity, budget };
  const ifItFits = (form: Form, count: number, cap: number): SkillList | undefined =>
    sizeOf(form, count, cap) <= budget.chars ? { ...listOnce(form, count, cap), budget } : undefined;

  const all = byStrength.length;
  if (all === 0) return empty;
  const whole =
    (settings.format === 'auto' ? ifItFits('full', all, Infinity) : undefined) ?? ifItFits('compact', all, Infinity);
  if (whole) return whole;
  const count = largestWithin(0, all, budget.chars, (some) => sizeOf('compact', some, NAMES_ALONE));
  if (count === 0) return empty;
  const longest = byStrength.reduce(
    (most, { description }) => Math.max(most, description.length),
    SHORTEST_DESCRIPTION,
  );
  const sizeWith = (cap: number): number => sizeOf('compact', count, cap);
  const cap =
    sizeWith(SHORTEST_DESCRIPTION) <= budget.chars
      ? largestWithin(SHORTEST_DESCRIPTION, Math.min(budget.chars, longest), budget.chars, sizeWith)
      : NAMES_ALONE;
  return ifItFits('compact', count, cap) ?? empty;
}

/** Each root's path is given once, the strongest root first. */
function byRoot(skills: readonly Skill[], descriptionCap: number, mark: MarkEntry): CompactRoot[] {
  const strongestFirst = skills.toSorted((a, b) => b.rank - a.rank);
  return [...groupBy(strongestFirst, ({ root }) => root)].map(([path, group]) => ({
    path,
    skills: group.map((skill) => mark(skill, compactEntry(skill, descriptionCap))),
  }));
}

function compactEntry(skill: Skill, descriptionCap: number): CompactRoot['skills'][number] {
  const { name, description, version, location, root } = skill;
  const folder = location.replace(/\/SKILL\.md$/, '');
  const given = folder.startsWith(`${root}/`) ? folder.slice(root.length + 1) : folder;
  return {
    name,
    description: descriptionCap === NAMES_ALONE ? '' : shorten(description, descriptionCap),
    version: version?.replace('sha256:', '').slice(0, 8),
    folder: given === name ? undefined : given,
  };
}
