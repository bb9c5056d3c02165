import type { Context } from '../../generated/types.js';
import { fail } from '../base/diagnostics.js';
import { sum } from '../base/lists.js';
import type { CountTokens } from '../base/tokens.js';
import type { FittedFile } from '../budget/files.js';
import { fitFiles, stableBudget } from '../budget/files.js';
import type { SkillList } from '../budget/skills.js';
import { fitSkills } from '../budget/skills.js';
import type { Squeeze } from '../budget/tokens.js';
import { NO_SQUEEZE, squeezedFiles, squeezedSkills, squeezeTo } from '../budget/tokens.js';
import { freezeData } from '../data/copy.js';
import { fileId } from '../files/quoting.js';
import type { SessionFile } from '../files/session-file.js';
import { isMissing, isSent } from '../files/session-file.js';
import type { SectionReport } from '../prompt.js';
import type { Run } from '../run.js';
import { harnessOf } from '../run.js';
import type { Joined } from '../segments.js';
import { joinPassages, SegmentIds } from '../segments.js';
import type { SkillListing } from '../skills/listing.js';
import type { Catalog } from '../template/catalog.js';
import type { Quoting } from '../template/quotes.js';
import { SKILLS_LIST, stableContext } from './context.js';
import type { Contributed } from './contributions.js';
import type { SectionPlan } from './sections.js';
import { droppable, planSections } from './sections.js';

/** The stable half, with what went into it. */
export interface StableHalf extends Joined {
  readonly reports: readonly SectionReport[];
  readonly context: Quoting<Context>;
  /** The files that no turn changes. A harness may print some of them on another surface. */
  readonly files: readonly FittedFile[];
  readonly skills: SkillList;
  /** The ids of the files, lists and other texts that it prints. */
  readonly quoted: ReadonlySet<string>;
  readonly ids: SegmentIds;
}

export interface StableInputs {
  readonly run: Run;
  readonly catalog: Catalog;
  readonly files: readonly SessionFile[];
  readonly skills: SkillListing;
  readonly contributions: readonly Contributed[];
  readonly tokenLimit?: TokenLimit;
}

/** What `maxTokens` asks of a prompt. */
export interface TokenLimit {
  readonly max: number;
  readonly count: CountTokens;
  /** What the tools' definitions take of it. */
  readonly forTools: number;
}

const FACTOR_BEFORE_DROPPING = 0.5;

/** Fits the files and skills to their budgets, and renders the stable half. Every prompt of the session shares it. */
export function renderStable(inputs: StableInputs): StableHalf {
  const plan = planSections(inputs.catalog, 'stable', inputs.run);
  const attempt = planAttempts(inputs, plan);
  const half = inputs.tokenLimit ? fitToTokens(attempt, plan, inputs.run, inputs.tokenLimit) : attempt(NO_SQUEEZE);
  freezeData([half.reports, half.segments, half.breakpoints]);
  return half;
}

/** Fits the files and skills to their own budgets, and returns what renders the half under any further squeeze. */
function planAttempts(inputs: StableInputs, plan: SectionPlan): (squeeze: Squeeze) => StableHalf {
  const { run, catalog, skills, contributions } = inputs;
  const sent = inputs.files.filter((file) => isSent(file) && file.group !== 'dynamic');
  const hasDynamicFile = inputs.files.some((file) => !file.leftOut && file.group === 'dynamic' && !isMissing(file));
  const natural = fitFiles(sent, stableBudget(run, hasDynamicFile), run, catalog.render);
  const triedLists = new Map<string, SkillList>();

  return (squeeze) => {
    const isWhole = squeeze.factor === 1;
    const files = isWhole
      ? natural
      : fitFiles(sent, squeezedFiles(natural, squeeze, 'prompt.maxTokens'), run, catalog.render);
    const list =
      isWhole || skills.list.text === ''
        ? skills.list
        : fitSkills(
            skills.eligible,
            run.settings.skills,
            squeezedSkills(skills.list, squeeze),
            catalog.render,
            triedLists,
          );
    const context = stableContext(run, files, list, contributions);
    const quoted = new Set<string>();
    const ids = new SegmentIds();
    const { passages, reports } = plan.render(context, squeeze.dropped, quoted);
    return { ...joinPassages('stable', passages, ids), reports, context, files, skills: list, quoted, ids };
  };
}

function fitToTokens(
  attempt: (squeeze: Squeeze) => StableHalf,
  plan: SectionPlan,
  run: Run,
  { max, count, forTools }: TokenLimit,
): StableHalf {
  const { reserveTokens } = run.settings;
  const tokensOf = ({ text, files, skills, quoted }: StableHalf): number => {
    // A harness with groups of its own prints some files, or the list, outside the stable half. They count too.
    const elsewhere = [
      ...files.filter(({ file }) => !quoted.has(fileId(file))),
      ...(quoted.has(SKILLS_LIST) ? [] : [skills]),
    ];
    return count(text) + (harnessOf(run).groups ? sum(elsewhere.map((item) => count(item.text))) : 0);
  };
  const limit = max - reserveTokens - forTools;
  const whole = attempt(NO_SQUEEZE);
  if (tokensOf(whole) <= limit) return whole;
  const ids = droppable(plan.sections, whole.reports);
  const best = attempt(squeezeTo(limit, ids, FACTOR_BEFORE_DROPPING, (squeeze) => tokensOf(attempt(squeeze))));
  const minimum = tokensOf(best) + reserveTokens + forTools;
  if (minimum <= max) return best;
  const tools = forTools > 0 ? ` and ${forTools} of the tools' definitions` : '';
  return fail('tokens-too-few', `prompt.maxTokens is ${max}, but this prompt needs a minimum of ${minimum}.`, {
    hint: `That includes ${reserveTokens} of prompt.reserveTokens${tools}. Raise the limit, use mode minimal, or give sections a priority.`,
  });
}
