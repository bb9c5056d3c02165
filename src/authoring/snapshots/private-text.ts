import path from 'node:path';
import { isInside } from '../../base/paths.js';
import type { Pipeline } from '../../compiler.js';
import { merge } from '../../data/tree.js';
import type { Facts } from '../../generated/types.js';
import type { Trial } from '../scenarios.js';

const STAND_IN = '(Private, so not recorded.)';

/**
 * Snapshots are committed, so they must not copy a real memory. The scenario is compiled again, with a stand-in for
 * each private file from outside `root`. Text that lies in the project already, or in the scenario, stays.
 */
export async function withoutPrivateText(trial: Trial, pipeline: Pipeline, root: string): Promise<Trial> {
  const { files, session } = trial.compiled;
  const { workspace, overlay } = session.draft.run;
  const isGiven = (file: { path: string }): boolean => Object.hasOwn(overlay, file.path);
  const outside = files
    .map(({ file }) => file)
    .filter((file) => file.rule.private && file.text && !isGiven(file))
    .filter((file) => workspace !== undefined && !isInside(root, path.resolve(workspace, file.path)));
  if (outside.length === 0) return trial;
  const standIns = Object.fromEntries(outside.map((file) => [file.path, STAND_IN]));
  const facts = merge(trial.facts, { files: standIns }) as Facts;
  // Shorter text may have made room for more notes.
  return withoutPrivateText({ ...trial, facts, compiled: await pipeline.compile(facts) }, pipeline, root);
}
