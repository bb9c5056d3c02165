import path from 'node:path';
import { collecting, type Diagnostic, throwIfErrors, warning, withoutRepeats } from '../../core/base/diagnostics.js';
import type { CountTokens } from '../../core/base/tokens.js';
import type { Facts } from '../../generated/types.js';
import type { CompilerOptions } from '../../node/compiler-options.js';
import { CommandDisk } from '../../node/disk.js';
import { normalizeOptions } from '../../node/options.js';
import { isInside } from '../../node/paths.js';
import { type Case, projectFolder, warningsOf } from '../scenarios.js';
import { privateInAny } from './masking.js';
import { readRevision } from './revision.js';
import { RevisionDisk } from './revision-disk.js';
import { openSide, type Side } from './side.js';
import { type Pair, type Review, type SidePrompt, summarize } from './summary.js';

/** Compiles every scenario hermetically at the git revision `ref` and now. Throws if one does not compile now. */
export async function reviewAgainst(
  ref: string,
  compilerOptions: CompilerOptions,
  given: Facts,
  countTokens: CountTokens,
): Promise<Review> {
  const options = normalizeOptions({ ...compilerOptions, hermetic: true });
  const inputs = new Set<string>();
  const now = openSide(options, new CommandDisk(options, (file) => inputs.add(file)), given);
  const faults: Diagnostic[] = [];
  const cases = await now.compile(now.planned, faults);
  throwIfErrors(withoutRepeats(faults));

  const revision = readRevision(projectFolder(now.project), ref);
  const pastDisk = new RevisionDisk(revision, options);
  const pastFaults: Diagnostic[] = [];
  const past = collecting(pastFaults, () => openSide(options, pastDisk, given));
  // Without its config, the folder was no project yet, and would be taken for a workspace.
  const base = now.project.configFile && !past?.project.configFile ? undefined : past;
  const pastNames = new Set(base?.planned.map(({ name }) => name));
  const added = now.planned.filter(({ name }) => !pastNames.has(name));
  const pastCases = base
    ? // A new scenario shows what the change does to such a run, if the old project can compile it.
      [...(await base.compile(base.planned, pastFaults)), ...(await base.compile(added, []))]
    : [];

  const projects = [now, base].flatMap((side) => side?.project ?? []);
  const isPrivate = privateInAny(
    projects,
    [...cases, ...pastCases].map(({ compiled }) => compiled),
  );
  const diagnostics: Diagnostic[] = [];
  const promptOf = async (side: Side | undefined, one: Case | undefined): Promise<SidePrompt | undefined> => {
    if (!side || !one) return undefined;
    const masked = await side.compileMasked(one, isPrivate);
    if (side === now) diagnostics.push(...warningsOf(masked));
    return { real: one.compiled.prompt, masked: masked.prompt };
  };
  const pairs: Pair[] = [];
  for (const name of new Set([...now.planned.map((one) => one.name), ...pastNames])) {
    const named = (one: Case): boolean => one.name === name;
    const before = await promptOf(base, pastCases.find(named));
    const isNew = !pastNames.has(name) && (base !== undefined || pastFaults.length === 0);
    pairs.push({ name, isNew, before, after: await promptOf(now, cases.find(named)) });
  }

  const submodules = revision.changedSubmodules.filter((folder) => [...inputs].some((file) => isInside(folder, file)));
  diagnostics.push(...warnOfPastFaults(ref, pastFaults), ...submodules.map(warnOfSubmodule));
  return {
    base: ref,
    commit: revision.commit,
    ...summarize(pairs, countTokens),
    diagnostics: withoutRepeats(diagnostics),
  };
}

/** The change may be the one that mends them, so they stop nothing. Their lines are those of another text. */
function warnOfPastFaults(ref: string, faults: readonly Diagnostic[]): Diagnostic[] {
  return faults
    .filter(({ severity }) => severity === 'error')
    .map(({ file, message }) =>
      warning('revision-uncompared', `At ${ref}${file ? `, in ${path.basename(file)}` : ''}: ${message}`, {
        hint: 'What does not compile there is not compared.',
      }),
    );
}

function warnOfSubmodule(file: string): Diagnostic {
  const message = `The submodule ${path.basename(file)} has changed, but is read as it is now on both sides.`;
  return warning('revision-uncompared', message, { file, hint: 'Review its changes in its own repository.' });
}
