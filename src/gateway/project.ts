import fs from 'node:fs';
import path from 'node:path';
import { messageOf } from '../core/base/diagnostics.js';
import type { CountTokens } from '../core/base/tokens.js';
import { fromWorkspace } from '../core/files/hooks.js';
import type { BootstrapFile } from '../core/plugin.js';
import type { Facts } from '../generated/types.js';
import { Disk } from '../node/disk.js';
import { dataFolderIn, projectFolderIn, RECORDINGS } from '../node/openclaw/recordings.js';
import { configNamesIn } from '../node/own-files.js';
import { isInside } from '../node/paths.js';
import type { DiskProject } from '../node/project.js';
import { OWNER_ONLY, replaceFile } from '../node/replace-file.js';
import type { DiskCompiled, DiskPipeline } from '../node/store.js';
import { openPipeline } from '../node/store.js';
import type { GatewayPrompt } from '../presets/openclaw/built.js';

const NOTHING_BUILT: GatewayPrompt = { sections: [], skills: [], tools: [] };
/** It is sent even when it is unknown which files are private, since an agent without its rules is no safer. */
const RULES_FILE = 'AGENTS.md';
/** A pipeline keeps a whole parsed project for each built prompt, and every session has a prompt of its own. */
const COMPILES_PER_PIPELINE = 100;

const hasConfig = (folder: string): boolean => configNamesIn(new Disk(), folder).length > 0;

/** The operator's project; while that is broken, its last good copy; and failing both, no project. */
export class GatewayProject {
  readonly #folder: string;
  readonly #copy: string;
  /** By the project's folder. */
  readonly #pipelines = new Map<string | undefined, DiskPipeline>();
  readonly #warn: (message: string) => void;
  /** The paths in the project that a compile has looked at. */
  readonly #inputs = new Set<string>();
  readonly #copied = new WeakSet<DiskProject>();
  readonly #countTokens: CountTokens;
  #built = NOTHING_BUILT;
  #compiles = 0;

  constructor(stateDir: string, countTokens: CountTokens, warn: (message: string) => void) {
    this.#folder = projectFolderIn(stateDir);
    this.#copy = dataFolderIn(stateDir);
    this.#countTokens = countTokens;
    this.#warn = warn;
  }

  /** Throws if it fails even with no project. */
  compile(facts: Facts, files: readonly BootstrapFile[], built: GatewayPrompt): DiskCompiled {
    let failure: unknown;
    for (const folder of [this.#folder, this.#copy, undefined]) {
      try {
        const compiled = this.#compileIn(folder, facts, files, built);
        if (folder === this.#folder) this.#keepCopy(compiled.project);
        else this.#warn(`The project is broken, so the last good one, if any, is in use.\n${messageOf(failure)}`);
        return compiled;
      } catch (thrown) {
        failure ??= thrown;
      }
    }
    throw failure;
  }

  /** The paths of the files that a restricted run must not get, besides the usual private ones. */
  withheldAmong(facts: Facts, files: readonly BootstrapFile[]): string[] {
    // A copy without a config would call every file public.
    const fallbacks = hasConfig(this.#copy) ? [this.#copy] : [];
    const isConfigured = fallbacks.length > 0 || hasConfig(this.#folder);
    for (const folder of isConfigured ? [this.#folder, ...fallbacks] : [undefined]) {
      try {
        const reports = this.#compileIn(folder, facts, files, NOTHING_BUILT).prompt.files;
        return reports.filter(({ status }) => status === 'withheld').map(({ path }) => path);
      } catch {
        // The rewrite fails for the same cause, and says so.
      }
    }
    if (!isConfigured) return [];
    this.#warn(`The config cannot say which files are private, so those who are not the owner get only ${RULES_FILE}.`);
    return files.map((file) => fromWorkspace(file.path ?? '', facts.workspace)).filter((file) => file !== RULES_FILE);
  }

  #compileIn(
    folder: string | undefined,
    facts: Facts,
    files: readonly BootstrapFile[],
    built: GatewayPrompt,
  ): DiskCompiled {
    if (++this.#compiles % COMPILES_PER_PIPELINE === 0) this.#pipelines.clear();
    const noteInput = (file: string): void => {
      if (isInside(this.#folder, file)) this.#inputs.add(file);
    };
    const pipeline =
      this.#pipelines.get(folder) ??
      openPipeline({ openclaw: true }, noteInput, () => ({ folder, built: this.#built }));
    this.#pipelines.set(folder, pipeline);
    this.#built = built;
    return pipeline.compileNow(facts, files, this.#countTokens);
  }

  #keepCopy(project: DiskProject): void {
    if (this.#copied.has(project)) return;
    this.#copied.add(project);
    try {
      for (const file of this.#inputs) {
        const target = path.join(this.#copy, path.relative(this.#folder, file));
        const stats = fs.statSync(file, { throwIfNoEntry: false });
        if (stats?.isFile()) replaceFile(target, fs.readFileSync(file), OWNER_ONLY);
      }
      // What the operator has deleted must not come back with the copy.
      const copied = fs.existsSync(this.#copy) ? fs.readdirSync(this.#copy, { recursive: true, encoding: 'utf8' }) : [];
      for (const name of copied) {
        const isStale = !name.startsWith(RECORDINGS) && !fs.existsSync(path.join(this.#folder, name));
        if (isStale) fs.rmSync(path.join(this.#copy, name), { recursive: true, force: true });
      }
    } catch (thrown) {
      this.#warn(`No copy of the project can be kept: ${messageOf(thrown)}`);
    }
  }
}
