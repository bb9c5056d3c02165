import path from 'node:path';
import { type Diagnostic, fail, throwIfErrors, withoutRepeats } from '../../core/base/diagnostics.js';
import type { CompilerOptions } from '../../node/compiler-options.js';
import { CommandDisk } from '../../node/disk.js';
import { openPipelineOn } from '../../node/store.js';
import { fileNames, readWhole } from '../read.js';
import { compileCases, everyScenario, projectFolder, warningsOf } from '../scenarios.js';
import { pinnedPrompt } from './codex-model.js';
import { SIGNATURE, snapshotFiles } from './document.js';
import { privatePathsOf, withoutPrivateText } from './private-text.js';

/** One file under `snapshots/`. Without `expected` it is left over; without `found`, missing. */
export interface SnapshotFile {
  readonly file: string;
  readonly expected?: string;
  readonly found?: string;
}

interface SnapshotPlan {
  readonly files: readonly SnapshotFile[];
  /** The private files that git would commit with the project, and whose text is therefore recorded. */
  readonly privatePaths: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

export function isGenerated({ found }: SnapshotFile): boolean {
  return found?.includes(SIGNATURE) ?? false;
}

/** What each snapshot should hold, beside what it does. Throws if any scenario fails. */
export async function planSnapshots(options: CompilerOptions): Promise<SnapshotPlan> {
  const disk = new CommandDisk(options);
  const pipeline = openPipelineOn(disk, options);
  const project = pipeline.project();
  const root = projectFolder(project);
  const folder = path.join(root, 'snapshots');
  const diagnostics: Diagnostic[] = [];
  const compiled = await compileCases(pipeline, everyScenario(disk, project), diagnostics);
  throwIfErrors(withoutRepeats(diagnostics));
  const cases = await Promise.all(compiled.map((one) => withoutPrivateText(one, pipeline, root)));

  const expected = new Map(
    cases.flatMap((one) => {
      const modelPrompt = pinnedPrompt(disk, root, one.compiled.session.run.model);
      return Object.entries(snapshotFiles({ ...one, modelPrompt }));
    }),
  );
  const present = fileNames(disk, folder).filter(
    (name) => /(\.md|\.tools\.json)$/.test(name) && !/^readme\.md$/i.test(name),
  );
  const names = [...new Set([...expected.keys(), ...present])];
  if (names.length === 0) {
    fail('scenarios-missing', 'There are no scenarios.', {
      file: path.join(root, 'scenarios'),
      hint: 'Write the facts of a run to scenarios/NAME.yaml, beside the config. "mode: minimal" alone will do.',
    });
  }
  const files = names.map((name) => {
    const file = path.join(folder, name);
    return {
      file,
      expected: expected.get(name),
      found: disk.exists(file) ? (readWhole(disk, file).text ?? '') : undefined,
    };
  });
  return {
    files,
    privatePaths: [...new Set(cases.flatMap(privatePathsOf))],
    diagnostics: withoutRepeats(cases.flatMap(({ compiled }) => warningsOf(compiled))),
  };
}
