import { diffLines } from '../../authoring/line-diff.js';
import { isSameSnapshot } from '../../authoring/snapshots/document.js';
import { planSnapshots, type SnapshotFile } from '../../authoring/snapshots/plan.js';
import { type Diagnostic, error } from '../../core/base/diagnostics.js';
import { plural } from '../../core/base/text.js';
import type { Action } from '../command.js';
import type { PROJECT_FLAGS } from '../flags.js';
import { optionsFrom } from '../inputs.js';
import { conclude, displayPath, painter, writeStyled } from '../terminal.js';
import { formatDiff } from '../views/changes.js';

export const run: Action<typeof PROJECT_FLAGS> = async (flags) => {
  const { files, diagnostics } = await planSnapshots(await optionsFrom({ ...flags, hermetic: true }));
  const paint = painter(process.stdout);
  const drifted = files.filter(
    ({ expected, found }) => expected === undefined || found === undefined || !isSameSnapshot(expected, found),
  );
  for (const { file, expected, found } of drifted) {
    if (expected === undefined || found === undefined) continue;
    const title = paint('bold', `${displayPath(file)}: - as recorded, + as compiled now`);
    writeStyled(`${title}\n${formatDiff(diffLines(found, expected), paint)}\n\n`);
  }
  if (drifted.length === 0) writeStyled(`${paint('green', `No drift in ${plural(files.length, 'snapshot file')}.`)}\n`);
  return conclude([...diagnostics, ...drifted.map(describe)], flags.strict);
};

function describe({ file, expected, found }: SnapshotFile): Diagnostic {
  if (found === undefined) {
    return error('snapshot-missing', 'The snapshot is missing.', { file, hint: 'Run "promptc snapshot gen".' });
  }
  if (expected === undefined) {
    return error('snapshot-left-over', 'The snapshot is left over: no scenario has its name.', {
      file,
      hint: 'Remove it.',
    });
  }
  return error('snapshot-drifted', 'The prompt has drifted from its snapshot.', {
    file,
    hint: 'If the change is meant, run "promptc snapshot gen".',
  });
}
