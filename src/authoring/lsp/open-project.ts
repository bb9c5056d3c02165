import path from 'node:path';
import { collecting, type Diagnostic, hasErrors, PromptcError, withoutRepeats } from '../../core/base/diagnostics.js';
import type { CountTokens } from '../../core/base/tokens.js';
import { Pipeline } from '../../core/pipeline.js';
import type { CompilerOptions } from '../../node/compiler-options.js';
import type { Disk } from '../../node/disk.js';
import { readFacts } from '../../node/documents.js';
import { normalizeOptions } from '../../node/options.js';
import { type DiskProject, readProject } from '../../node/project.js';
import { type DiskPipeline, diskStore } from '../../node/store.js';
import { type Checker, type CheckResult, checkProject } from '../lint/check.js';
import { compileCases, warningsOf } from '../scenarios.js';

/** No plugin is among them, so opening a file never runs a project's code. */
export interface EditorOptions extends Pick<CompilerOptions, 'openclaw' | 'workspace' | 'sections'> {
  readonly config?: string;
}

/** A project as it stands in the editor, errors and all. */
interface Draft {
  readonly project?: DiskProject;
  readonly diagnostics: readonly Diagnostic[];
}

/** A project of which the editor has a file open. Its templates are checked at each keystroke, and the rest in a pause. */
export class OpenProject {
  readonly config: string | undefined;
  readonly #checker: Checker;
  readonly #read: () => DiskProject;
  readonly #readWithoutConfig: () => DiskProject;
  #lastRead: DiskProject | undefined;
  /** Its cases are those of the last check that could compile. */
  #lastCheck: CheckResult = { cases: [], findings: [] };

  constructor(given: EditorOptions, disk: Disk, countTokens: CountTokens) {
    const options = normalizeOptions(given);
    const pipeline = (hermetic: boolean): DiskPipeline => new Pipeline(diskStore({ ...options, hermetic }, disk), []);
    const readOwn = (): DiskProject => readProject(disk, options);
    this.config = given.config;
    this.#read = () => disk.memo(readOwn);
    const sections = options.sections ?? path.join(path.dirname(given.config ?? ''), 'sections');
    this.#readWithoutConfig = () => readProject(disk, { ...options, config: {}, openclaw: false, sections });
    this.#checker = { pipeline: pipeline(false), hermetic: pipeline(true), disk, countTokens };
  }

  /** While the config cannot be read at all, the project is the last one that could, or else its templates alone. */
  draft(): Draft {
    const faults: Diagnostic[] = [];
    const project = collecting(faults, this.#read);
    this.#lastRead = project ?? this.#lastRead ?? collecting([], this.#readWithoutConfig);
    return { project: this.#lastRead, diagnostics: project?.diagnostics ?? faults };
  }

  get cases(): CheckResult['cases'] {
    return this.#lastCheck.cases;
  }

  /** The compiler's diagnostics as of now, and the findings of the last check, so that those do not flicker. */
  diagnostics(): Diagnostic[] {
    return withoutRepeats([...this.draft().diagnostics, ...this.#lastCheck.findings]);
  }

  /** Does what `promptc check` does, and compiles these facts files too. */
  async check(factsFiles: readonly string[]): Promise<void> {
    const { diagnostics } = this.draft();
    if (hasErrors(diagnostics)) {
      this.#lastCheck = { ...this.#lastCheck, findings: [] };
      return;
    }
    try {
      const { cases, findings } = await checkProject(this.#checker, {});
      const { pipeline, disk } = this.#checker;
      const planned = factsFiles.map((file) => ({ name: file, file, read: () => readFacts(disk, file) }));
      const ofFacts: Diagnostic[] = [];
      const factsCases = await compileCases(pipeline, planned, ofFacts);
      ofFacts.push(...factsCases.flatMap(({ compiled, file }) => warningsOf(compiled, file)));
      // The draft has these already, and drops each as soon as it is mended.
      const inDraft = new Set(diagnostics.map(keyOf));
      this.#lastCheck = { cases, findings: [...findings, ...ofFacts].filter((one) => !inDraft.has(keyOf(one))) };
    } catch (thrown) {
      if (!(thrown instanceof PromptcError)) throw thrown;
      this.#lastCheck = { ...this.#lastCheck, findings: thrown.diagnostics };
    }
  }
}

function keyOf({ file, line, message }: Diagnostic): string {
  return `${file}:${line} ${message}`;
}
