import { type Diagnostic, withoutRepeats } from '../../core/base/diagnostics.js';
import type { CountTokens } from '../../core/base/tokens.js';
import type { Facts } from '../../generated/types.js';
import type { Disk } from '../../node/disk.js';
import type { DiskPipeline } from '../../node/store.js';
import { type Case, compileCases, everyMode, everyScenario } from '../scenarios.js';
import { lint } from './lint.js';

/** What a project is checked with. */
export interface Checker {
  readonly pipeline: DiskPipeline;
  /** The same project, for the scenarios. */
  readonly hermetic: DiskPipeline;
  /** Where the scenarios are read. */
  readonly disk: Disk;
  readonly countTokens: CountTokens;
}

export interface CheckResult {
  readonly cases: readonly Case[];
  readonly findings: readonly Diagnostic[];
}

/** Compiles and lints every mode and scenario. Throws if the config or a template has an error. */
export async function checkProject(
  { pipeline, hermetic, disk, countTokens }: Checker,
  given: Facts,
): Promise<CheckResult> {
  const project = pipeline.project();
  const faults: Diagnostic[] = [];
  const cases = [
    ...(await compileCases(pipeline, everyMode(given, project), faults)),
    ...(await compileCases(hermetic, everyScenario(disk, hermetic.project()), faults)),
  ];
  const findings = withoutRepeats([...faults, ...project.diagnostics, ...lint({ project, cases, countTokens })]);
  return { cases, findings };
}
