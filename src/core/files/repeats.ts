import { type Diagnostic, warning } from '../base/diagnostics.js';
import { groupBy } from '../base/lists.js';
import type { Run } from '../run.js';
import { hostPath, omitted, type SessionFile } from './session-file.js';
import { sameFileKey } from './workspace.js';

/** Gives each file one place in the prompt, under however many names it was found. */
export function dropRepeats(files: readonly SessionFile[], run: Run, diagnostics: Diagnostic[]): SessionFile[] {
  const wanted = files.filter((file) => !file.leftOut && !file.twinOf);
  // A file that every turn gets is the better name to keep.
  wanted.sort((a, b) => Number(a.group === 'dynamic') - Number(b.group === 'dynamic'));
  const names = groupBy(wanted, sameFileKey);
  return files.map((file) => {
    const known: readonly SessionFile[] = names.get(sameFileKey(file)) ?? [];
    const [first] = known;
    if (file.leftOut || first === file) return file;
    const dependsOnTurn =
      first?.group === 'dynamic' && (first.rule.channels || first.appliesTo || first.builtIn?.whyNotThisTurn);
    if (dependsOnTurn && !file.twinOf) return { ...file, otherNames: known.slice(0, known.indexOf(file)) };
    if (first) return { ...file, leftOut: omitted(sameFileAs(first)) };
    const reason = `${file.twinOf} is read in its place: their names differ only in letter case.`;
    const hint = 'Merge the two files, or rename this one and list it in prompt.files.';
    diagnostics.push(
      warning('file-shadowed', `${file.path} is left out. ${reason}`, { file: hostPath(run, file), hint }),
    );
    return { ...file, leftOut: omitted(reason) };
  });
}

export function sameFileAs(other: SessionFile): string {
  return `It is the same file as ${other.path}, which is injected once.`;
}
