import path from 'node:path';
import { type Diagnostic, fail, PromptcError } from '../core/base/diagnostics.js';
import { modeNames } from '../core/base/modes.js';
import { merge } from '../core/data/tree.js';
import { modeOf } from '../core/session/resolve-run.js';
import type { Facts } from '../generated/types.js';
import type { Disk } from '../node/disk.js';
import { readFacts } from '../node/documents.js';
import type { DiskProject } from '../node/project.js';
import type { DiskCompiled, DiskPipeline } from '../node/store.js';
import { fileNames } from './read.js';

/** A facts file under `scenarios/`. It is compiled hermetically. */
export interface Scenario {
  readonly name: string;
  readonly file: string;
}

/** One mode or scenario to compile. Its facts are read only then, since that too may fail. */
export interface PlannedCase {
  readonly name: string;
  /** The file that its facts come from, if any. */
  readonly file?: string;
  readonly read: () => Facts;
}

/** One mode or scenario, compiled. */
export interface Case extends Omit<PlannedCase, 'read'> {
  readonly facts: Facts;
  readonly compiled: DiskCompiled;
}

const ABOUT_FACTS = /^(facts|turn)-/;
const SCENARIO_FILE = /^([^.#].*)\.(ya?ml|json5?)$/i;

/** The folder that holds `scenarios/` and `snapshots/`: the config's, or else the current one. */
export function projectFolder({ folder }: DiskProject): string {
  return folder ?? process.cwd();
}

function scenarioFolder(project: DiskProject): string {
  return path.join(projectFolder(project), 'scenarios');
}

export function isScenarioOf(project: DiskProject, file: string): boolean {
  return path.relative(scenarioFolder(project), path.dirname(file)) === '' && SCENARIO_FILE.test(path.basename(file));
}

export function findScenarios(disk: Disk, project: DiskProject): Scenario[] {
  const folder = scenarioFolder(project);
  const scenarios = new Map<string, Scenario>();
  for (const entry of fileNames(disk, folder)) {
    const name = SCENARIO_FILE.exec(entry)?.[1];
    if (name === undefined) continue;
    const file = path.join(folder, entry);
    // On many disks, names that differ only in letter case would share one snapshot.
    const twin = scenarios.get(name.toLowerCase());
    if (twin) {
      fail('scenario-duplicate', `${entry} and ${path.basename(twin.file)} have the same name.`, {
        file,
        hint: 'Rename one of them.',
      });
    }
    scenarios.set(name.toLowerCase(), { name, file });
  }
  return [...scenarios.values()];
}

export function everyScenario(disk: Disk, project: DiskProject): PlannedCase[] {
  return findScenarios(disk, project).map(({ name, file }) => ({ name, file, read: () => readFacts(disk, file) }));
}

/** Every mode of every agent, but for what `given` fixes. */
export function everyMode(given: Facts, { agents, declared }: DiskProject): PlannedCase[] {
  const ids = given.agent === undefined ? agents.map(({ id }) => id) : [given.agent];
  const modes = given.mode === undefined ? modeNames(declared.modes) : [given.mode];
  const defaultId = agents.find(({ isDefault }) => isDefault)?.id;
  const isDescribed = (agent: string, mode: string): boolean =>
    mode === modeOf(given) && agent === (given.agent ?? defaultId ?? agent);
  return ids.flatMap((agent) =>
    modes.map((mode) => {
      const facts = merge(given, { agent, mode }) as Facts;
      // An expectation is about the prompt that the facts describe, not about other modes or agents.
      if (!isDescribed(agent, mode)) delete facts.expect;
      return { name: `mode ${mode}${ids.length > 1 ? ` of ${agent}` : ''}`, read: () => facts };
    }),
  );
}

/** The cases that compile. The faults of the others go to `faults`, so that one run reports them all. */
export async function compileCases(
  pipeline: DiskPipeline,
  planned: readonly PlannedCase[],
  faults: Diagnostic[],
): Promise<Case[]> {
  const cases: Case[] = [];
  for (const { name, file, read } of planned) {
    try {
      const facts = read();
      cases.push({ name, file, facts, compiled: await pipeline.compile(facts) });
    } catch (thrown) {
      if (!(thrown instanceof PromptcError)) throw thrown;
      faults.push(...thrown.diagnostics.map((fault) => ({ ...fault, file: fault.file ?? file })));
    }
  }
  return cases;
}

/**
 * A prompt's warnings with the paths of this machine, which a hermetic prompt does not give. Those about its facts
 * point to `factsFile`, of which the compiler does not know.
 */
export function warningsOf({ prompt, session }: DiskCompiled, factsFile?: string): Diagnostic[] {
  const { anchor } = session.run;
  return prompt.diagnostics.map((one) => {
    if (one.file === undefined) return ABOUT_FACTS.test(one.code) ? { ...one, file: factsFile } : one;
    return anchor === undefined ? one : { ...one, file: path.resolve(anchor, one.file) };
  });
}
