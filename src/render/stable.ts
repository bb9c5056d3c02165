import { fail } from '../base/diagnostics.js';
import { sum } from '../base/lists.js';
import { sha256 } from '../base/text.js';
import { type Budget, type FittedFile, fitFiles, stableBudget } from '../budget/files.js';
import { fitSkills, type SkillList, skillsBudget } from '../budget/skills.js';
import { NO_SQUEEZE, type Squeeze, squeezedFiles, squeezedSkills, squeezeTo } from '../budget/tokens.js';
import type { Context } from '../generated/types.js';
import { isMissing, isSent } from '../resolve/session-file.js';
import { type SkillChoice, whyNoSkills } from '../resolve/skills.js';
import { Reads, stableContext } from './context.js';
import type { Draft } from './draft.js';
import { droppable, type Half, planHalf, type RenderHalf } from './sections.js';

export interface StableHalf extends Half {
  readonly hash: string;
  /** Its tokens, if there is a `maxTokens`. */
  readonly tokens: number;
  readonly context: Context;
  /** The files that no turn changes. On Codex, some are printed outside this half. */
  readonly files: readonly FittedFile[];
  readonly skills: SkillList;
  readonly reads: Reads;
  readonly printed: ReadonlySet<FittedFile | SkillList>;
}

type Attempt = Omit<StableHalf, 'hash' | 'tokens'>;

const FACTOR_BEFORE_DROPPING = 0.5;

/** A choice of skills outlives a session, and so does its list. */
const skillLists = new WeakMap<SkillChoice, SkillList>();

/** Fits the files and skills to their budgets, and renders the stable half. */
export function renderStable(draft: Draft): StableHalf {
  const { run, catalog, countTokens } = draft;
  const { maxTokens, reserveTokens } = run.settings;
  const sections = catalog.sections[run.harness].filter(({ meta }) => meta.cache === 'stable');
  const attempt = planAttempts(draft, planHalf(sections, run));
  const whole = attempt(NO_SQUEEZE);
  if (!countTokens || maxTokens === undefined) return seal(whole, 0);

  const tokensOf = (half: Attempt): number => {
    // Codex gets some of the files and the skills on its other surfaces.
    const elsewhere =
      run.harness === 'codex' ? [...half.files, half.skills].filter((item) => !half.printed.has(item)) : [];
    return sum([half, ...elsewhere].map(({ text }) => countTokens(text)));
  };
  const limit = maxTokens - reserveTokens;
  const squeeze = squeezeTo(limit, droppable(sections, whole), FACTOR_BEFORE_DROPPING, (one) => tokensOf(attempt(one)));
  const best = attempt(squeeze);
  const minimum = tokensOf(best) + reserveTokens;
  if (minimum <= maxTokens) return seal(best, countTokens(best.text));
  return fail('tokens-too-few', `prompt.maxTokens is ${maxTokens}, but this prompt needs a minimum of ${minimum}.`, {
    hint: `That includes ${reserveTokens} of prompt.reserveTokens. Raise the limit, use mode minimal, or give sections a priority.`,
  });
}

/** Fits the files and skills to their own budgets, and returns what renders the half under any further squeeze. */
function planAttempts(draft: Draft, renderHalf: RenderHalf): (squeeze: Squeeze) => Attempt {
  const { run, catalog } = draft;
  const { settings } = run;

  const sent = draft.files.filter((file) => isSent(file) && file.group !== 'dynamic');
  const hasDynamicFile = draft.files.some((file) => !file.leftOut && file.group === 'dynamic' && !isMissing(file));
  const files = fitFiles(sent, stableBudget(run, hasDynamicFile), run, catalog.render);
  const eligible = whyNoSkills(run) ? [] : draft.skills.eligible;
  const listSkills = (budget: Budget): SkillList => fitSkills(eligible, settings.skills, budget, catalog.render);
  const skills = skillLists.get(draft.skills) ?? listSkills(skillsBudget(settings.skills));
  skillLists.set(draft.skills, skills);

  return (squeeze) => {
    const isWhole = squeeze.factor === 1;
    const fitted = isWhole
      ? files
      : fitFiles(sent, squeezedFiles(files, squeeze, 'prompt.maxTokens'), run, catalog.render);
    const list = isWhole ? skills : listSkills(squeezedSkills(skills, squeeze));
    const reads = new Reads();
    const context = stableContext(run, fitted, list, draft.contributed.stable, reads);
    return {
      ...renderHalf(context, squeeze.dropped, reads),
      context,
      files: fitted,
      skills: list,
      reads,
      printed: reads.take(),
    };
  };
}

/** Every prompt of the session shares the half, so none may change it. */
function seal(half: Attempt, tokens: number): StableHalf {
  for (const report of half.reports) Object.freeze(report);
  return { ...half, breakpoints: Object.freeze(half.breakpoints), hash: sha256(half.text), tokens };
}
