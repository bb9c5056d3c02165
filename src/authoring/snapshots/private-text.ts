import os from 'node:os';
import path from 'node:path';
import { merge } from '../../core/data/tree.js';
import type { Facts } from '../../generated/types.js';
import { Disk } from '../../node/disk.js';
import { isInside } from '../../node/paths.js';
import type { DiskPipeline } from '../../node/store.js';
import { expandHome } from '../../node/written-paths.js';
import type { Case } from '../scenarios.js';
import { isKeptOutOfGit } from './git.js';

const STAND_IN = '(Private, so not recorded.)';

/**
 * Snapshots are committed, so they must not copy a real memory. The scenario is compiled again, with a stand-in for
 * each private file that is not committed with the project at `root`. Text that the scenario gives stays.
 */
export async function withoutPrivateText(one: Case, pipeline: DiskPipeline, root: string): Promise<Case> {
  const { workspace } = one.compiled.session.run;
  const uncommitted = privatePathsOf(one).filter((name) => workspace && !isPartOfProject(root, workspace, name));
  if (uncommitted.length === 0) return one;
  const added = uncommitted.map((name) => ({ path: name, text: STAND_IN }));
  const standIns = Array.isArray(one.facts.files)
    ? [...one.facts.files, ...added]
    : Object.fromEntries(added.map((file) => [file.path, file.text]));
  const facts = merge(one.facts, { files: standIns }) as Facts;
  // Shorter text may have made room for more notes.
  return withoutPrivateText({ ...one, facts, compiled: await pipeline.compile(facts) }, pipeline, root);
}

/** The private files whose text a case has, other than those that its facts give. */
export function privatePathsOf({ compiled: { files, session } }: Case): string[] {
  return files
    .filter(({ file }) => file.rule.private && file.text && !Object.hasOwn(session.run.givenFiles, file.path))
    .map(({ file }) => file.path);
}

function isPartOfProject(root: string, workspace: string, name: string): boolean {
  const disk = new Disk();
  const realRoot = disk.follow(root);
  const file = disk.follow(path.resolve(disk.follow(workspace), expandHome(name, os.homedir)));
  // The workspace may be a repository of its own, so git is asked from both ends.
  return isInside(realRoot, file) && ![realRoot, path.dirname(file)].some((folder) => isKeptOutOfGit(folder, file));
}
