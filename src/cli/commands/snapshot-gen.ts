import { isGenerated, planSnapshots, type SnapshotFile } from '../../authoring/snapshots/plan.js';
import { removeFile, writeFileAtomic } from '../../authoring/write.js';
import { collecting, type Diagnostic, warning } from '../../core/base/diagnostics.js';
import type { Action } from '../command.js';
import type { PROJECT_FLAGS } from '../flags.js';
import { optionsFrom } from '../inputs.js';
import { conclude, displayPath, writeResult } from '../terminal.js';
import { nextCommand } from '../views/edit-route.js';

export const run: Action<typeof PROJECT_FLAGS> = async (flags) => {
  const { files, privatePaths, diagnostics } = await planSnapshots(await optionsFrom({ ...flags, hermetic: true }));
  if (conclude(diagnostics, flags.strict) !== 0) return 1;
  const faults: Diagnostic[] = [];
  for (const snapshot of files) {
    const { file, expected } = snapshot;
    if (expected === undefined && !isGenerated(snapshot)) faults.push(warnOfForeign(file));
    else
      collecting(faults, () =>
        writeResult(`${bringUpToDate(snapshot).padEnd('unchanged'.length)} ${displayPath(file)}\n`),
      );
  }
  if (privatePaths.length > 0) {
    writeResult(`Private, but recorded in full, since git does not ignore them: ${privatePaths.join(', ')}\n`);
  }
  const exitCode = conclude(faults, flags.strict);
  if (exitCode === 0)
    writeResult(`Next: commit the snapshots, and run ${nextCommand('snapshot check', flags)} in CI.\n`);
  return exitCode;
};

function bringUpToDate({ file, expected, found }: SnapshotFile): 'unchanged' | 'removed' | 'wrote' {
  if (expected === undefined) {
    removeFile(file);
    return 'removed';
  }
  if (expected === found) return 'unchanged';
  writeFileAtomic(file, expected);
  return 'wrote';
}

function warnOfForeign(file: string): Diagnostic {
  return warning('snapshot-foreign', 'No scenario has this name, but promptc did not write the file, so it stays.', {
    file,
    hint: 'Move it out of snapshots/, or "snapshot check" reports it as left over.',
  });
}
