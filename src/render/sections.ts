import { fail } from '../base/diagnostics.js';
import { matchesModel } from '../base/globs.js';
import { formatBytes, LIMITS } from '../base/limits.js';
import { joinBlocks } from '../base/text.js';
import { valueAt } from '../data/tree.js';
import type { Context } from '../generated/types.js';
import type { SectionReport } from '../prompt.js';
import type { Run } from '../resolve/run.js';
import { isTruthy } from '../template/helpers.js';
import type { Condition, Section } from '../template/sections.js';
import type { Reads } from './context.js';

export interface Half {
  readonly text: string;
  readonly reports: readonly SectionReport[];
  readonly breakpoints: readonly number[];
}

/** Renders one half's sections, in order, without those whose ids are in `dropped`. */
export type RenderHalf = (context: Context, dropped: ReadonlySet<string>, reads: Reads) => Half;

export function leftOutSection(
  { id, meta, source }: Section,
  reason: string,
  status: SectionReport['status'] = 'omitted',
): SectionReport {
  return Object.freeze({ id, cache: meta.cache, source: source.label, chars: 0, status, reason });
}

/** Works out once what no turn can change: which sections this run can have, and the reasons to give. */
export function planHalf(sections: readonly Section[], run: Run): RenderHalf {
  const plans = sections.map((section) => {
    const never = whyNever(section, run);
    const depends = section.settings.length > 0 ? ` That depends on ${section.settings.join(', ')}.` : '';
    return {
      section,
      never: never && leftOutSection(section, never),
      conditions: section.conditions.map((condition) => ({
        ...condition,
        unmet: leftOutSection(section, whyUnmet(condition)),
      })),
      blank: leftOutSection(section, `It has no text for this run.${depends}`),
    };
  });

  return (context, dropped, reads) => {
    let text = '';
    const breakpoints: number[] = [];
    const add = ({ section, never, conditions, blank }: (typeof plans)[number]): SectionReport => {
      const omitted =
        never || conditions.find(({ keys, wanted }) => isTruthy(valueAt(context, keys)) !== wanted)?.unmet;
      if (omitted) return omitted;
      const { id, meta, source } = section;
      if (dropped.has(id)) {
        const reason = `It has priority ${meta.priority}, and made room for prompt.maxTokens.`;
        return leftOutSection(section, reason, 'dropped');
      }
      const rendered = section.render(context);
      if (rendered === '') return blank;
      const isFirst = text === '';
      text = joinBlocks([text, rendered]);
      refuseIfTooLarge(text.length, source.file);
      if (meta.breakpoint && !isFirst) breakpoints.push(text.length - rendered.length);
      return { id, cache: meta.cache, source: source.label, chars: rendered.length, status: 'included' };
    };
    const reports = plans.map((plan) => {
      const report = add(plan);
      reads.settle(report.chars);
      return report;
    });
    return { text, reports, breakpoints };
  };
}

export function refuseIfTooLarge(chars: number, file?: string): void {
  if (chars <= LIMITS.promptChars) return;
  const hint = 'Lower the budgets, or look for a section that repeats a large value.';
  fail('prompt-too-large', `The prompt passes the limit of ${formatBytes(LIMITS.promptChars)}.`, { file, hint });
}

/** The included sections that `maxTokens` may drop, lowest priority first. */
export function droppable(sections: readonly Section[], { reports }: Half): string[] {
  return sections
    .filter(({ meta }, index) => meta.priority !== undefined && reports[index]?.status === 'included')
    .sort((a, b) => (a.meta.priority ?? 0) - (b.meta.priority ?? 0))
    .map(({ id }) => id);
}

function whyNever({ disabled, meta }: Section, { mode, model }: Run): string | undefined {
  if (disabled) return disabled;
  if (!meta.promptModes.includes(mode)) return `The mode is ${mode}, which its promptModes do not list.`;
  return meta.models && !matchesModel(meta.models, model) ? 'session.model matches none of its models.' : undefined;
}

function whyUnmet({ keys, wanted, setting }: Condition): string {
  const path = keys.join('.');
  const source = setting === undefined || setting === path ? '' : `, which comes from ${setting}`;
  return wanted ? `It needs ${path}${source}.` : `It is left out when ${path} is set${source}.`;
}
