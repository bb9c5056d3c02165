import { type Diagnostic, fail } from '../base/diagnostics.js';
import { once } from '../base/lazy.js';
import { sum } from '../base/lists.js';
import { sha256 } from '../base/text.js';
import type { CountTokens } from '../base/tokens.js';
import { type Budget, type FittedFile, fitFiles, stableBudget } from '../budget/files.js';
import { fitSkills, type SkillList, skillsBudget } from '../budget/skills.js';
import { NO_SQUEEZE, type Squeeze, squeezedFiles, squeezedSkills, squeezeTo } from '../budget/tokens.js';
import type { Context, Host } from '../generated/types.js';
import type { Plugin } from '../plugin.js';
import { isMissing, type SessionFile } from '../resolve/files.js';
import type { Contributed } from '../resolve/plugins.js';
import type { Run } from '../resolve/run.js';
import { type SkillChoice, whyNoSkills } from '../resolve/skills.js';
import type { Catalog } from '../template/catalog.js';
import { Reads, stableContext } from './context.js';
import { droppable, type Half, planHalf } from './sections.js';

/** All that load and resolve found out about a session. From here on, nothing reads the disk. */
export interface Draft {
  readonly run: Run;
  readonly catalog: Catalog;
  readonly files: readonly SessionFile[];
  readonly skills: SkillChoice;
  readonly contributed: Contributed;
  readonly plugins: readonly Plugin[];
  readonly host: Host;
  /** Set when there is a `maxTokens`. */
  readonly countTokens?: CountTokens;
  readonly diagnostics: readonly Diagnostic[];
}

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

const skillLists = new WeakMap<SkillChoice, SkillList>();

export function isSent(file: SessionFile): boolean {
  return !file.leftOut && file.text !== '';
}

/** Fits the files and skills to their budgets, and renders the stable half. */
export function renderStable(draft: Draft): StableHalf {
  const { run, catalog, countTokens } = draft;
  const { settings } = run;
  const sections = catalog.sections[run.harness].filter(({ meta }) => meta.cache === 'stable');
  const renderHalf = planHalf(sections, run);

  const sent = draft.files.filter((file) => isSent(file) && file.group !== 'dynamic');
  const hasDynamicFile = draft.files.some((file) => !file.leftOut && file.group === 'dynamic' && !isMissing(file));
  const files = fitFiles(sent, stableBudget(run, hasDynamicFile), run, catalog.render);
  const eligible = whyNoSkills(run) ? [] : draft.skills.eligible;
  const listSkills = (budget: Budget): SkillList => fitSkills(eligible, settings.skills, budget, catalog.render);
  const skills = skillLists.get(draft.skills) ?? listSkills(skillsBudget(settings.skills));
  skillLists.set(draft.skills, skills);

  const attempt = (squeeze: Squeeze): Attempt => {
    const isWhole = squeeze.factor === 1;
    const fitted = isWhole
      ? files
      : fitFiles(sent, squeezedFiles(files, squeeze, 'prompt.maxTokens'), run, catalog.render);
    const list = isWhole ? skills : listSkills(squeezedSkills(skills, squeeze));
    const reads = new Reads();
    const context = stableContext(run, fitted, list, draft.contributed.stable, reads);
    return {
      ...renderHalf(context, squeeze.dropped),
      context,
      files: fitted,
      skills: list,
      reads,
      printed: reads.take(),
    };
  };
  const whole = once(() => attempt(NO_SQUEEZE));
  const finish = (half: Attempt): StableHalf => {
    for (const report of half.reports) Object.freeze(report);
    return {
      ...half,
      breakpoints: Object.freeze(half.breakpoints),
      hash: sha256(half.text),
      tokens: countTokens?.(half.text) ?? 0,
    };
  };
  if (!countTokens || settings.maxTokens === undefined) return finish(whole());

  const tokensOf = (half: Attempt): number => {
    // Codex gets some of the files and the skills on its other surfaces.
    const elsewhere =
      run.harness === 'codex' ? [...half.files, half.skills].filter((item) => !half.printed.has(item)) : [];
    return sum([half, ...elsewhere].map(({ text }) => countTokens(text)));
  };
  const limit = settings.maxTokens - settings.reserveTokens;
  const best = attempt(
    squeezeTo(limit, droppable(sections, whole()), FACTOR_BEFORE_DROPPING, (squeeze) => tokensOf(attempt(squeeze))),
  );
  if (tokensOf(best) <= limit) return finish(best);
  const minimum = tokensOf(best) + settings.reserveTokens;
  return fail(
    'tokens-too-few',
    `prompt.maxTokens is ${settings.maxTokens}, but this prompt needs a minimum of ${minimum}.`,
    {
      hint: `That includes ${settings.reserveTokens} of prompt.reserveTokens. Raise the limit, use mode minimal, or give sections a priority.`,
    },
  );
}
