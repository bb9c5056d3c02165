import { cachedByIdentity } from '../../core/base/cached.js';
import { foldName } from '../../core/base/text.js';
import { merge } from '../../core/data/tree.js';
import { normalizePath } from '../../core/files/table.js';
import { holdsPrivateText, type Workspace, type WorkspaceFile } from '../../core/files/workspace.js';
import type { ScannedRoot } from '../../core/skills/found.js';
import type { Store } from '../../core/store.js';
import type { Facts } from '../../generated/types.js';
import type { DiskProject } from '../../node/project.js';
import type { DiskCompiled } from '../../node/store.js';

// A template or a plugin can print a private file in any form, so cutting it out of a prompt would not be safe. The
// text that a review shows comes from a second compile, which never gets the private text.

const STAND_IN = '(Private, so not shown.)';

export type IsPrivate = (file: Pick<WorkspaceFile, 'path' | 'realPath'>) => boolean;

/** A file counts as private on both sides if it is on either, since the change may be what makes it so. */
export function privateInAny(projects: readonly DiskProject[], compiles: readonly DiskCompiled[]): IsPrivate {
  const files = compiles.flatMap(({ session }) => session.files).filter(({ rule }) => rule.private);
  const known = new Set(files.flatMap(({ path, realPath }) => [foldName(path), realPath ?? []].flat()));
  return ({ path, realPath }) =>
    known.has(foldName(path)) ||
    (realPath !== undefined && known.has(realPath)) ||
    projects.some(({ table }) => table.ruleFor(path).private);
}

/** The same store, with a stand-in for all private text. */
export function maskStore(store: Store<DiskProject>, isPrivate: IsPrivate): Store<DiskProject> {
  // Even the names that it imports are part of its text.
  const hide = (file: WorkspaceFile): WorkspaceFile =>
    file.text ? { ...file, text: STAND_IN, imports: undefined } : file;
  // An unchanged input must stay the same object, or each scenario would list the skills again.
  const masksFor = cachedByIdentity((workspace: Workspace) => {
    const isHidden = (file: Pick<WorkspaceFile, 'path' | 'id' | 'realPath'>): boolean =>
      isPrivate(file) || holdsPrivateText(workspace, file);
    const masked = (file: WorkspaceFile): WorkspaceFile => (isHidden(file) ? hide(file) : file);
    return {
      workspace: { ...workspace, files: workspace.files.map(masked), imported: workspace.imported?.map(masked) },
      // A SKILL.md may be a link to a private file.
      maskRoot: cachedByIdentity((root: ScannedRoot) => ({
        ...root,
        skills: root.skills.filter(({ file, id, realPath }) => !isHidden({ path: file, id, realPath })),
      })),
    };
  });
  return {
    ...store,
    read(project, run, facts) {
      const inputs = store.read(project, run, facts);
      const { workspace, maskRoot } = masksFor(inputs.workspace);
      return { ...inputs, workspace, roots: inputs.roots.map(maskRoot) };
    },
    notes: (project, run, days) => store.notes(project, run, days).map(hide),
    file(project, run, path) {
      const file = store.file(project, run, path);
      return file && (file.rule.private || isPrivate(file)) ? hide(file) : file;
    },
  };
}

/** The same facts, with a stand-in for each private file that they give. */
export function maskFacts(facts: Facts, isPrivate: IsPrivate): Facts {
  const { files } = facts;
  if (!files) return facts;
  const masked = (name: string, text: string): string =>
    text && isPrivate({ path: normalizePath(name) }) ? STAND_IN : text;
  const standIns = Array.isArray(files)
    ? files.map(({ path, text }) => ({ path, text: masked(path, text) }))
    : Object.fromEntries(Object.entries(files).map(([name, text]) => [name, masked(name, text)]));
  return merge(facts, { files: standIns }) as Facts;
}
