import { fail } from '../base/diagnostics.js';
import { matchesModel } from '../base/globs.js';
import { formatBytes, LIMITS } from '../base/limits.js';
import { lineageOf, listsMode } from '../base/modes.js';
import { freezeData } from '../data/copy.js';
import { valueAt } from '../data/tree.js';
import type { SectionReport, Surface } from '../prompt.js';
import type { Run } from '../run.js';
import { harnessOf } from '../run.js';
import type { Passage } from '../segments.js';
import { toPassage } from '../segments.js';
import type { Catalog } from '../template/catalog.js';
import { isTruthy } from '../template/helpers.js';
import type { Condition, Section } from '../template/sections.js';
import { cachedByReadings } from './reprints.js';

/** The sections of one surface, as one run or turn renders them. */
export interface RenderedSections {
  readonly passages: readonly Passage[];
  readonly reports: readonly SectionReport[];
}

/** One surface's sections, with all that no turn can change worked out. */
export interface SectionPlan {
  readonly sections: readonly Section[];
  /** Renders them in order, without those whose ids are in `dropped`. `quoted` hears what they print. */
  readonly render: (context: object, dropped: ReadonlySet<string>, quoted: Set<string>) => RenderedSections;
}

interface Printed {
  readonly passage: Passage;
  readonly quotedIds: ReadonlySet<string>;
}

function printSection({ id, meta, template, render }: Section, context: object): Printed {
  const quotedIds = new Set<string>();
  const passage = toPassage(id, template.origin(), render(context), quotedIds, meta.breakpoint);
  // Many prompts may come to share these.
  for (const { label } of passage.pieces) freezeData(label?.origin);
  return { passage, quotedIds };
}

function leftOutSection(
  { id, meta, source }: Section,
  reason: string,
  status: SectionReport['status'] = 'omitted',
): SectionReport {
  return Object.freeze({ id, cache: meta.cache, source: source.label, chars: 0, status, reason });
}

export function planSections({ sections: byHarness }: Catalog, surface: Surface, run: Run): SectionPlan {
  const sections = (byHarness[run.harness] ?? []).filter(({ meta }) => meta.cache === surface);
  const plans = sections.map((section) => {
    const never = whyNever(section, run);
    const print = (context: object): Printed => printSection(section, context);
    return {
      section,
      print: surface === 'stable' ? print : cachedByReadings(print, ({ passage }) => passage.chars),
      never: never && leftOutSection(section, never),
      conditions: section.conditions.map((condition) => ({
        ...condition,
        unmet: leftOutSection(section, whyUnmet(condition)),
      })),
      blank: leftOutSection(section, whyBlank(section, run)),
    };
  });

  const render: SectionPlan['render'] = (context, dropped, quoted) => {
    const passages: Passage[] = [];
    const filledSlots = new Map<string | undefined, string>();
    let total = 0;
    const reports = plans.map(({ section, print, never, conditions, blank }): SectionReport => {
      const unmet = never || conditions.find(({ keys, wanted }) => isTruthy(valueAt(context, keys)) !== wanted)?.unmet;
      if (unmet) return unmet;
      const { id, meta, source } = section;
      const rival = filledSlots.get(meta.slot);
      if (rival) return leftOutSection(section, `${rival} comes first in the slot "${meta.slot}".`);
      if (meta.slot) filledSlots.set(meta.slot, id);
      if (dropped.has(id)) {
        return leftOutSection(
          section,
          `It has priority ${meta.priority}, and made room for prompt.maxTokens.`,
          'dropped',
        );
      }
      const { passage, quotedIds } = print(context);
      for (const one of quotedIds) quoted.add(one);
      if (passage.chars === 0) return blank;
      total += passage.chars;
      refuseIfTooLarge(total, source.file);
      passages.push(passage);
      return { id, cache: meta.cache, source: source.label, chars: passage.chars, status: 'included' };
    });
    return { passages, reports };
  };
  return { sections, render };
}

export function refuseIfTooLarge(chars: number, file?: string): void {
  if (chars <= LIMITS.promptChars) return;
  const hint = 'Lower the budgets, or look for a section that repeats a large value.';
  fail('prompt-too-large', `The prompt passes the limit of ${formatBytes(LIMITS.promptChars)}.`, { file, hint });
}

/** The included sections that `maxTokens` may drop, lowest priority first. `reports` are in the order of `sections`. */
export function droppable(sections: readonly Section[], reports: readonly SectionReport[]): string[] {
  return sections
    .filter(({ meta }, index) => meta.priority !== undefined && reports[index]?.status === 'included')
    .sort((a, b) => (a.meta.priority ?? 0) - (b.meta.priority ?? 0))
    .map(({ id }) => id);
}

/** A user's section for another harness was found too, so it gets a status. */
export function otherHarnessSections({ sections }: Catalog, run: Run): SectionReport[] {
  const { folder } = harnessOf(run);
  const reason = `The harness is ${run.harness}, whose sections are in sections/${folder ? `${folder}/` : ''}.`;
  const taken = new Set(sections[run.harness]?.map(({ id }) => id));
  return Object.entries(sections).flatMap(([harness, theirs]) =>
    theirs
      .filter(({ standing }) => harness !== run.harness && standing !== 'builtin')
      .map((section) =>
        leftOutSection({ ...section, id: taken.has(section.id) ? `${harness}/${section.id}` : section.id }, reason),
      ),
  );
}

function whyNever({ disabled, meta }: Section, { mode, model, settings }: Run): string | undefined {
  if (disabled) return disabled;
  if (!listsMode(meta.promptModes, lineageOf(mode, settings.modes)))
    return `The mode is ${mode}, which its promptModes do not list.`;
  return meta.models && !matchesModel(meta.models, model) ? 'session.model matches none of its models.' : undefined;
}

function whyUnmet({ keys, wanted, setting }: Condition): string {
  const path = keys.join('.');
  const source = setting === undefined || setting === path ? '' : `, which comes from ${setting}`;
  return wanted ? `It needs ${path}${source}.` : `It is left out when ${path} is set${source}.`;
}

function whyBlank({ settings }: Section, { mode }: Run): string {
  const others = settings.filter((setting) => setting !== 'mode');
  const when = others.length < settings.length ? `in ${mode} mode` : 'for this run';
  return `It has no text ${when}.${others.length > 0 ? ` That depends on ${others.join(', ')}.` : ''}`;
}
