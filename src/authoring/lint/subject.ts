import type { Diagnostic } from '../../base/diagnostics.js';
import type { CountTokens } from '../../base/tokens.js';
import type { Project } from '../../load/project.js';
import type { Section } from '../../template/sections.js';
import type { Trial } from '../scenarios.js';

/** What the rules look at. */
export interface Subject {
  readonly project: Project;
  readonly trials: readonly Trial[];
  readonly countTokens: CountTokens;
}

/** One check of `promptc check`. All are listed in lint.ts. */
export type Rule = (subject: Subject) => Diagnostic[];

/** The sections of both harnesses that some run may have. */
export function liveSections({ catalog }: Project): Section[] {
  return Object.values(catalog.sections)
    .flat()
    .filter(({ disabled }) => !disabled);
}

/** The tools that the config or any trial has. */
export function toolsInUse({ project, trials }: Subject): Set<string> {
  const ofTrials = trials.flatMap(({ compiled }) => compiled.session.draft.run.session.tools.map(({ name }) => name));
  return new Set([...project.config.prompt.tools, ...ofTrials]);
}
