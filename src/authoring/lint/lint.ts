import { type Diagnostic, withoutRepeats } from '../../base/diagnostics.js';
import { warningsOf } from '../scenarios.js';
import {
  channelInToolDescription,
  configInsideWorkspace,
  fileNearItsCap,
  nameThatMatchesNothing,
  unmetExpectation,
} from './run-rules.js';
import {
  dateInStableSection,
  nearlyAnOverride,
  sectionThatNeverAppears,
  toolWithoutCondition,
} from './section-rules.js';
import type { Rule, Subject } from './subject.js';

const compilerWarnings: Rule = ({ trials }) => trials.flatMap(({ compiled }) => warningsOf(compiled));

const RULES: readonly Rule[] = [
  compilerWarnings,
  configInsideWorkspace,
  nearlyAnOverride,
  sectionThatNeverAppears,
  toolWithoutCondition,
  dateInStableSection,
  channelInToolDescription,
  fileNearItsCap,
  nameThatMatchesNothing,
  unmetExpectation,
];

/** Every finding, once, however many trials have it. */
export function lint(subject: Subject): Diagnostic[] {
  return withoutRepeats(RULES.flatMap((rule) => rule(subject)));
}
