import { cachedByIdentity } from '../../core/base/cached.js';
import type { Diagnostic } from '../../core/base/diagnostics.js';
import { merge } from '../../core/data/tree.js';
import { Pipeline } from '../../core/pipeline.js';
import type { Facts } from '../../generated/types.js';
import type { Disk } from '../../node/disk.js';
import type { ProjectOptions } from '../../node/options.js';
import type { DiskProject } from '../../node/project.js';
import { type DiskCompiled, diskStore } from '../../node/store.js';
import { type Case, compileCases, everyMode, everyScenario, type PlannedCase } from '../scenarios.js';
import { type IsPrivate, maskFacts, maskStore } from './masking.js';

/** The project as it was, or as it is. */
export interface Side {
  readonly project: DiskProject;
  /** Its scenarios, or its modes if it has none. */
  readonly planned: readonly PlannedCase[];
  /** The faults of those that do not compile go to `faults`. */
  readonly compile: (planned: readonly PlannedCase[], faults: Diagnostic[]) => Promise<Case[]>;
  readonly compileMasked: (one: Case, isPrivate: IsPrivate) => Promise<DiskCompiled>;
}

/** `given` wins over each scenario's facts. Throws if the config or a template has an error. */
export function openSide(options: ProjectOptions, disk: Disk, given: Facts): Side {
  const store = diskStore(options, disk);
  const pipeline = new Pipeline(store, options.plugins);
  const project = pipeline.project();
  const scenarios = everyScenario(disk, project).map((one) => ({
    ...one,
    read: () => merge(one.read(), given) as Facts,
  }));
  const masking = cachedByIdentity(
    (isPrivate: IsPrivate) => new Pipeline(maskStore(store, isPrivate), options.plugins),
  );
  return {
    project,
    planned: scenarios.length > 0 ? scenarios : everyMode(given, project),
    compile: (planned, faults) => compileCases(pipeline, planned, faults),
    compileMasked: ({ facts }, isPrivate) => masking(isPrivate).compile(maskFacts(facts, isPrivate)),
  };
}
