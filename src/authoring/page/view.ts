import { type Diagnostic, formatPlace } from '../../core/base/diagnostics.js';
import type { CountTokens } from '../../core/base/tokens.js';
import type { Surface } from '../../core/prompt.js';
import { sectionsOf, textOf } from '../../core/segments.js';
import { isBuiltinLabel } from '../../core/template/source.js';
import type { DiskProject } from '../../node/project.js';
import { emit } from '../../requests/formats.js';
import { type EditRoute, editRoute, exampleRoute } from '../edit-route.js';
import { type Explanation, explain } from '../explanation.js';
import { isNear, type LimitUse } from '../limit-use.js';
import { unmetExpectation } from '../lint/limits.js';
import { type Loss, lossesOf } from '../losses.js';
import { warningsOf } from '../scenarios.js';
import type { Outcome, Result } from '../watch/outcome.js';
import { type EditView, editView } from './edit-view.js';
import type { Choices, Switches } from './switches.js';

/** All that the page shows. The browser's code imports these types, and nothing that compiles. */
export interface View {
  readonly choices: Choices;
  /** `broken`: `prompt` is the last good one. `refused`: it is the latest, but was not written out. */
  readonly state: 'live' | 'broken' | 'refused';
  readonly errors: readonly Problem[];
  /** What `check` finds beyond the errors and warnings of this run. Unset until it has run, and while broken. */
  readonly findings?: readonly Problem[];
  readonly prompt?: PromptView;
}

export interface Problem extends Omit<Diagnostic, 'file' | 'line' | 'column'> {
  readonly place: string;
}

export interface SectionView {
  readonly id: string;
  readonly cache: Surface;
  readonly text: string;
  readonly tokens: number;
  /** Unset for text that comes from no template. */
  readonly source?: string;
  readonly isBuiltIn: boolean;
  /** How to edit it, if it is built in. */
  readonly route?: EditRoute;
  /** A new cache block starts here. */
  readonly isBreakpoint: boolean;
}

export interface PromptView extends Omit<Explanation, 'limits'> {
  /** What each switch stands at. */
  readonly run: Switches;
  /** What `compile` prints. */
  readonly text: string;
  readonly printed: readonly SectionView[];
  readonly losses: readonly Loss[];
  readonly limits: readonly (LimitUse & { readonly isNear: boolean })[];
  readonly warnings: readonly Problem[];
  /** How to edit a built-in section, by one example. */
  readonly exampleRoute?: EditRoute;
  readonly lastEdit?: EditView;
}

export interface ViewSetup {
  readonly countTokens: CountTokens;
  readonly displayPath: (file: string) => string;
  /** What another command needs to find the same project. */
  readonly projectFlags: readonly string[];
}

export function viewOf(
  { good, edit, faults }: Outcome,
  choices: Choices,
  findings: readonly Diagnostic[] | undefined,
  setup: ViewSetup,
): View {
  const shown = new Set<string>();
  /** Each problem is shown once, in the first list that has it. */
  const problemsOf = (diagnostics: readonly Diagnostic[]): Problem[] =>
    diagnostics
      .map(({ file, line, column, ...problem }) => ({
        ...problem,
        place: formatPlace({ file: file && setup.displayPath(file), line, column }),
      }))
      .filter(({ place, code, message }) => {
        // The message of an unmet expectation has the name of its case, which the two lists spell differently.
        const key = `${place} ${code === 'expect-unmet' ? code : message}`;
        return !shown.has(key) && shown.add(key);
      });
  const errors = problemsOf(faults ?? good?.refusals ?? []);
  const prompt = good && {
    ...promptView(good, setup),
    warnings: problemsOf([...unmetExpectations(good, setup), ...warningsOf(good)]),
    lastEdit: edit && editView(edit, good, setup),
  };
  const stateIfCompiled = errors.length > 0 ? 'refused' : 'live';
  return {
    choices,
    state: faults ? 'broken' : stateIfCompiled,
    errors,
    findings: findings && !faults ? problemsOf(findings) : undefined,
    prompt,
  };
}

function promptView(result: Result, setup: ViewSetup): Omit<PromptView, 'warnings'> {
  const { prompt, facts, project } = result;
  const explanation = explain(result, setup.countTokens);
  return {
    ...explanation,
    run: {
      mode: prompt.mode,
      chat: facts.session?.chat,
      sender: senderOf(result),
      channel: facts.turn?.channel,
      harness: explanation.harness,
    },
    text: emit(prompt, 'text'),
    printed: sectionViews(result, project, setup),
    losses: lossesOf(prompt),
    limits: explanation.limits.map((use) => ({ ...use, isNear: isNear(use) })),
    exampleRoute: exampleRoute(result, setup.projectFlags),
  };
}

function sectionViews({ prompt }: Result, project: DiskProject, setup: ViewSetup): SectionView[] {
  const sources = new Map(prompt.sections.map(({ id, source }) => [id, source]));
  let offset = 0;
  return sectionsOf(prompt.segments).map(({ id, surface, text, segments }) => {
    const isBreakpoint = surface === 'stable' && prompt.breakpoints.includes(offset);
    offset += textOf(segments).length;
    const source = sources.get(id) ?? segments.find(({ origin }) => origin.kind === 'template')?.origin.name;
    const isBuiltIn = source !== undefined && isBuiltinLabel(source);
    const route = isBuiltIn ? editRoute(source, project, setup.projectFlags) : undefined;
    return { id, cache: surface, text, tokens: setup.countTokens(text), source, isBuiltIn, route, isBreakpoint };
  });
}

/** `check` fails on these. Here the prompt is still of use, so they are warnings. */
function unmetExpectations(result: Result, { countTokens }: ViewSetup): Diagnostic[] {
  const cases = [{ name: 'this run', facts: result.facts, compiled: result }];
  return unmetExpectation({ project: result.project, cases, countTokens }).map((one) => ({
    ...one,
    severity: 'warning',
  }));
}

function senderOf({ facts }: Result): string | undefined {
  if (facts.session?.owner === undefined) return undefined;
  return facts.session.owner ? 'owner' : 'guest';
}
