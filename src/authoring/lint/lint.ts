import { type Diagnostic, withoutRepeats } from '../../core/base/diagnostics.js';
import { warningsOf } from '../scenarios.js';
import { stableHalfTooShort } from './cache.js';
import { dateInStableSection, dateWithoutCondition } from './dates.js';
import { appendedFileInUtf16 } from './encoding.js';
import { fileThatIsOnlyAComment, importWhereImportsAreOff } from './files.js';
import { invisibleCharacters } from './invisible.js';
import { fileNearItsCap, unmetExpectation } from './limits.js';
import { globThatMatchesNothing, nearlyAnOverride, skillThatDoesNotExist } from './names.js';
import { gatewayWithoutOwner } from './owner.js';
import { skillOutsideTheStandard } from './skills.js';
import type { Rule, Subject } from './subject.js';
import { backslashBeforeVariable, syntaxOfAnotherLanguage } from './syntax.js';
import { channelInToolDescription, toolWithoutCondition } from './tools.js';
import { sectionThatNeverAppears } from './unreachable.js';
import { configInsideWorkspace } from './workspace.js';

const compilerWarnings: Rule = ({ cases }) => cases.flatMap(({ compiled, file }) => warningsOf(compiled, file));

const RULES: readonly Rule[] = [
  compilerWarnings,
  configInsideWorkspace,
  gatewayWithoutOwner,
  nearlyAnOverride,
  sectionThatNeverAppears,
  toolWithoutCondition,
  dateInStableSection,
  dateWithoutCondition,
  syntaxOfAnotherLanguage,
  backslashBeforeVariable,
  invisibleCharacters,
  fileThatIsOnlyAComment,
  importWhereImportsAreOff,
  stableHalfTooShort,
  skillOutsideTheStandard,
  channelInToolDescription,
  fileNearItsCap,
  appendedFileInUtf16,
  globThatMatchesNothing,
  skillThatDoesNotExist,
  unmetExpectation,
];

/** Every finding, once, however many cases have it. */
export function lint(subject: Subject): Diagnostic[] {
  return withoutRepeats(RULES.flatMap((rule) => rule(subject)));
}
