import path from 'node:path';
import { checkProject } from '../../authoring/lint/check.js';
import type { PageCompiler } from '../../authoring/page/open-pages.js';
import type { Choices, Switches } from '../../authoring/page/switches.js';
import { findScenarios, type Scenario } from '../../authoring/scenarios.js';
import type { Result } from '../../authoring/watch/outcome.js';
import { openPipelines, type Pipelines } from '../../authoring/watch/pipelines.js';
import { collecting, type Diagnostic, fail, PromptcError, warning } from '../../core/base/diagnostics.js';
import { modeNames } from '../../core/base/modes.js';
import { suggest } from '../../core/base/nearest.js';
import type { CountTokens } from '../../core/base/tokens.js';
import type { Facts } from '../../generated/types.js';
import type { CompilerOptions } from '../../node/compiler-options.js';
import { Disk } from '../../node/disk.js';
import { readSourceFile } from '../../node/documents.js';
import { writtenPath } from '../../node/written-paths.js';
import { FACT_FLAGS, type OutputFlags, type SharedFlags } from '../flags.js';
import { factsFrom } from '../inputs.js';
import { SENDERS, withSwitches } from './switched-facts.js';

/** Compiles the run of the command line, or one that a page's switches make of it, and notes every path that it reads. */
export class WatchCompiler implements PageCompiler {
  readonly inputs = new Set<string>();
  readonly #note = this.inputs.add.bind(this.inputs);
  readonly #disk = new Disk(this.#note);
  readonly #flags: SharedFlags & OutputFlags;
  readonly #options: CompilerOptions;
  readonly #loadedPlugins: ReadonlyMap<string, string | undefined>;
  readonly #forScenarios: Pipelines;
  /** By scenario. Those of the command line have none. */
  readonly #lastGoodFacts = new Map<string | undefined, Facts>();
  #main: { readonly workspace?: string; readonly pipelines: Pipelines };
  #scenarios: readonly Scenario[] = [];

  /** `options` are those of the flags alone. */
  constructor(flags: SharedFlags & OutputFlags, options: CompilerOptions) {
    this.#flags = flags;
    this.#options = options;
    this.#loadedPlugins = new Map(flags.plugin?.map((file) => [path.resolve(file), this.#pluginText(file)]));
    this.#forScenarios = openPipelines({ ...options, hermetic: true }, this.#note);
    this.#main = { workspace: options.workspace, pipelines: openPipelines(options, this.#note) };
  }

  async compile(switches: Switches = {}): Promise<Result> {
    const base = this.#factsOf(switches.scenario);
    const result = await this.#compile(base, switches, 'current');
    this.#lastGoodFacts.set(switches.scenario, base);
    return result;
  }

  compileLastGood(switches: Switches): Promise<Result> {
    const base = this.#lastGoodFacts.get(switches.scenario) ?? this.#factsOf(switches.scenario);
    return this.#compile(base, switches, 'lastGood');
  }

  choices(): Choices {
    // Read now, so that a scenario has a last good project before it is first picked.
    collecting([], () => this.#forScenarios.current.project());
    this.#scenarios = collecting([], () => this.#findScenarios()) ?? this.#scenarios;
    return {
      scenario: this.#scenarios.map(({ name }) => name),
      mode: modeNames(collecting([], () => this.#main.pipelines.lastGood.project().config.prompt.modes) ?? {}),
      chat: FACT_FLAGS.chat.choices,
      sender: SENDERS,
      harness: collecting([], () => Object.keys(this.#main.pipelines.lastGood.project().preset.harnesses)) ?? [],
    };
  }

  async check(countTokens: CountTokens): Promise<readonly Diagnostic[]> {
    try {
      const given = this.#factsOf(undefined);
      const pipeline = this.#pipelinesFor(given).current;
      const hermetic = this.#forScenarios.current;
      return (await checkProject({ pipeline, hermetic, disk: this.#disk, countTokens }, given)).findings;
    } catch (thrown) {
      if (!(thrown instanceof PromptcError)) throw thrown;
      return thrown.diagnostics;
    }
  }

  async #compile(base: Facts, switches: Switches, version: keyof Pipelines): Promise<Result> {
    const facts = withSwitches(base, switches);
    const pipelines = switches.scenario === undefined ? this.#pipelinesFor(facts) : this.#forScenarios;
    const stale = this.#stalePlugins();
    const { prompt, ...compiled } = await pipelines[version].compile(facts);
    return { ...compiled, facts, prompt: { ...prompt, diagnostics: [...stale, ...prompt.diagnostics] } };
  }

  /** A scenario is a whole run, so of the flags that give facts it takes only --var. */
  #factsOf(scenario: string | undefined): Facts {
    if (scenario === undefined) return factsFrom(this.#flags, this.#flags.facts, this.#disk);
    return factsFrom({ var: this.#flags.var }, this.#fileOf(scenario), this.#disk);
  }

  #findScenarios(): Scenario[] {
    return findScenarios(this.#disk, this.#main.pipelines.lastGood.project());
  }

  #fileOf(scenario: string): string {
    const scenarios = this.#findScenarios();
    const found = scenarios.find(({ name }) => name === scenario);
    if (found) return found.file;
    const hint = suggest(
      scenario,
      scenarios.map(({ name }) => name),
    );
    return fail('scenario-unknown', `There is no scenario "${scenario}".`, { hint });
  }

  /** The workspace that a facts file names is one of the pipeline's options, so an edit there needs a new one. */
  #pipelinesFor(facts: Facts): Pipelines {
    const workspace = this.#options.workspace ?? writtenPath(new Disk(), facts, 'workspace');
    if (workspace !== this.#main.workspace) {
      this.#main = { workspace, pipelines: openPipelines({ ...this.#options, workspace }, this.#note) };
    }
    return this.#main.pipelines;
  }

  /** Node cannot unload a module, nor those that it imports. */
  #stalePlugins(): Diagnostic[] {
    const message = 'The plugin has changed, but the version that was loaded at the start still runs.';
    const hint = 'Stop "promptc watch" and start it again.';
    return [...this.#loadedPlugins]
      .filter(([file, text]) => this.#pluginText(file) !== text)
      .map(([file]) => warning('plugin-changed', message, { file, hint }));
  }

  #pluginText(file: string): string | undefined {
    return collecting([], () => readSourceFile(this.#disk, path.resolve(file), 'plugin'));
  }
}
