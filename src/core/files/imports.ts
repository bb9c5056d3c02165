import { type Diagnostic, warning } from '../base/diagnostics.js';
import { LIMITS } from '../base/limits.js';
import { groupBy } from '../base/lists.js';
import { foldName } from '../base/text.js';
import type { Run } from '../run.js';
import { type Candidate, hostPath, isMissing, omitted } from './session-file.js';
import { normalizePath } from './table.js';
import type { Workspace } from './workspace.js';
import { isPrivateIn, sameFileKey } from './workspace.js';

/** Whose prompts have a file, the widest first. */
const AUDIENCES = ['everyone', 'the owner', 'some turns'] as const;
type Audience = (typeof AUDIENCES)[number];

/** A file, and the chain of imports that led to it from a listed one. */
interface Reached {
  readonly file: Candidate;
  readonly chain: readonly [Candidate, ...Candidate[]];
}

/**
 * Puts what each file imports right after it. An import goes only where its importer goes, so a file that this session
 * does not get brings in nothing, not even a name. `admit` marks a file that this session may not have.
 */
export function withImports(
  listed: readonly Candidate[],
  workspace: Workspace,
  run: Run,
  admit: (file: Candidate) => Candidate,
  diagnostics: Diagnostic[],
): readonly Candidate[] {
  if (!workspace.imported?.length) return listed;
  const targets = groupBy(workspace.imported, ({ path }) => path);
  const isLive = (file: Candidate): boolean =>
    !file.leftOut && !file.builtIn?.whyNotThisSession?.(file, workspace, run);
  const audienceOf = (file: Candidate): Audience => {
    if (file.rule.cache === 'dynamic') return 'some turns';
    return isPrivateIn(workspace, file) ? 'the owner' : 'everyone';
  };

  const rules = new Map(listed.map(({ path, rule }) => [path, rule]));
  const given = new Set(Object.keys(run.givenFiles).map((path) => foldName(normalizePath(path))));
  const live = listed.filter(isLive);
  const placed = groupBy(live, sameFileKey);
  const added = new Map<Candidate, Candidate[]>(live.map((file) => [file, []]));
  const tooDeep = new Map<string, Reached>();

  /** A file that only some turns get may have to come again, for another importer's turns. */
  const isPlaced = (file: Candidate): boolean =>
    (placed.get(sameFileKey(file)) ?? []).some(
      (other) =>
        audienceOf(other) !== 'some turns' ||
        (other.appliesTo === file.appliesTo && other.rule.channels === file.rule.channels),
    );

  function importsOf({ file: importer, chain }: Reached): Reached[] {
    return (importer.imports ?? []).flatMap((path): Reached | [] => {
      const [target] = targets.get(path) ?? [];
      if (!target || given.has(foldName(path))) return [];
      // An import does not get a file round its own entry.
      const { kinds, models } = rules.get(path) ?? importer.rule;
      const rule = {
        ...importer.rule,
        kinds,
        models,
        private: isPrivateIn(workspace, importer) || target.rule.private,
        enabled: target.rule.enabled,
        optional: target.rule.optional,
        maxChars: target.rule.maxChars,
        keep: target.rule.keep,
      };
      const file = admit({ ...target, rule, isOnDisk: true, importedBy: importer.path, appliesTo: importer.appliesTo });
      const reached: Reached = { file, chain: [...chain, file] };
      if (chain.some((one) => sameFileKey(one) === sameFileKey(file))) {
        diagnostics.push(warnOfCycle(importer, file, run));
        return [];
      }
      if (isPlaced(file)) return [];
      if (chain.length > LIMITS.importHops) {
        tooDeep.set(sameFileKey(file), reached);
        return [];
      }
      placed.set(sameFileKey(file), [file, ...(placed.get(sameFileKey(file)) ?? [])]);
      added.get(chain[0])?.push(file);
      return file.leftOut ? [] : reached;
    });
  }

  // The widest audience goes first, and the shortest chain, so that a file is placed where it serves most.
  for (const audience of AUDIENCES) {
    let wave = live.filter((file) => audienceOf(file) === audience).map((file): Reached => ({ file, chain: [file] }));
    while (wave.length > 0) wave = wave.flatMap(importsOf);
  }
  for (const [key, { file, chain }] of tooDeep) {
    if (placed.has(key) || isMissing(file)) continue;
    const reason = `It is more than ${LIMITS.importHops} imports away from ${chain[0].path}.`;
    const details = { file: hostPath(run, file), hint: `Import it in ${chain[0].path} itself.` };
    diagnostics.push(warning('import-too-deep', `${file.path} is left out. ${reason}`, details));
    added.get(chain[0])?.push({ ...file, leftOut: file.leftOut ?? omitted(reason) });
  }

  // A listed file that is left out may come in by an import after all, and then has that status.
  const imported = new Set([...added.values()].flat().map(({ path }) => path));
  return listed.flatMap((file) => {
    const imports = added.get(file);
    if (imports) return [file, ...imports];
    return imported.has(file.path) ? [] : file;
  });
}

function warnOfCycle(importer: Candidate, { path }: Candidate, run: Run): Diagnostic {
  const message = `${importer.path} imports ${path}, which leads back to it. Each file of the cycle goes in once.`;
  return warning('import-cycle', message, { file: hostPath(run, importer), hint: 'Remove that import.' });
}
