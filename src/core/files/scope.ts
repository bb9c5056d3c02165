import { isAbsolute, join, normalize, relative } from 'pathe';
import { cachedByIdentity, cachedByValue } from '../base/cached.js';
import { isTooComplex, pathMatcher } from '../base/globs.js';
import { once } from '../base/lazy.js';
import { isBelow, shownPath } from '../base/paths.js';
import { lineAt } from '../base/text.js';
import type { Run } from '../run.js';
import { type Candidate, omitted } from './session-file.js';
import type { Workspace } from './workspace.js';

const TOO_COMPLEX = 'One of the globs in its front matter has too many wildcards to be matched quickly.';

/** Those of a turn's paths that lie in one folder, as they are written from there. */
export type PathsIn = (base: string) => (touched: readonly string[]) => string[];

/** Hundreds of rules may ask the same of each turn, so it is worked out once. */
export function planPaths(workspace: Workspace, run: Run): PathsIn {
  return cachedByValue((base) => {
    const here = join('/repository', workspace.fromRoot ?? '');
    const folder = join(here, base);
    return cachedByIdentity((touched) =>
      touched
        .map((path) => join(here, relativeToWorkspace(normalize(path), run)))
        .filter((path) => isBelow(folder, path))
        .map((path) => relative(folder, path)),
    );
  });
}

/** Obeys the front matter of a file that has some, and takes it off the text. */
export function withScope(file: Candidate, pathsIn: PathsIn, run: Run): Candidate {
  const { text = '', rule } = file;
  const scope = run.preset.files.scopeOf?.(file.path, text);
  if (!scope) return file;
  const { bodyStart, globs, base } = scope;
  const whyNot = scope.whyNot ?? (globs?.some(isTooComplex) ? TOO_COMPLEX : undefined);
  const body = file.text === undefined ? undefined : text.slice(bodyStart).replace(/^\s*\n/, '');
  const skippedLines = lineAt(text, text.length - (body?.length ?? 0)) - 1;
  const stripped = { ...file, text: body, skippedLines };
  // A file that is imported was asked for by name.
  if (file.importedBy) return stripped;
  if (whyNot) return { ...stripped, leftOut: omitted(whyNot) };
  if (!globs) return stripped;

  const place = pathsIn(base);
  const matcher = once(() => pathMatcher(globs));
  const appliesTo = (paths: readonly string[]): boolean => place(paths).some((path) => matcher()(path));
  return { ...stripped, rule: { ...rule, cache: 'dynamic' }, appliesTo };
}

/** An absolute path is the host's, or else starts at the workspace as the model sees it. */
function relativeToWorkspace(path: string, run: Run): string {
  const { workspace = '/', session } = run;
  if (!isAbsolute(path)) return path;
  const shown = session.sandbox?.workdir ?? shownPath(run, workspace);
  return relative(!isBelow(workspace, path) && isBelow(shown, path) ? shown : workspace, path);
}
