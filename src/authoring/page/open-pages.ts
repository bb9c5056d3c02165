import { isDeepStrictEqual } from 'node:util';
import type { WebSocket } from 'ws';
import type { Diagnostic } from '../../core/base/diagnostics.js';
import type { CountTokens } from '../../core/base/tokens.js';
import { nextOutcome, type Outcome, type Result, type ResultOrFaults, tryCompiling } from '../watch/outcome.js';
import type { Save } from '../watch/watcher.js';
import type { Choices, Switches } from './switches.js';
import { type ViewSetup, viewOf } from './view.js';

/** Compiles what the switches ask for. */
export interface PageCompiler {
  compile(switches: Switches): Promise<Result>;
  /** With the config, templates and facts as they were before they broke. */
  compileLastGood(switches: Switches): Promise<Result>;
  choices(): Choices;
  /** What `promptc check` finds. */
  check(countTokens: CountTokens): Promise<readonly Diagnostic[]>;
}

/** One setting of the switches, and the pages that show it. */
interface PageGroup {
  readonly switches: Switches;
  readonly viewers: Set<Viewer>;
  outcome: Outcome;
  /** What the compile under way gave, and the prompt to show if that failed and there is no earlier one. */
  latest?: { readonly compiled: ResultOrFaults; readonly standIn?: Result };
}

interface Viewer {
  readonly socket: WebSocket;
  /** What its last view was made from. */
  shown: readonly unknown[];
  isBusy: boolean;
}

/** A reload or the Back button finds the last edit of this many settings that no page shows. */
const MOST_IDLE_GROUPS = 3;

/** The open pages. Each has its own switches, and is sent a new view after every change. */
export class OpenPages {
  /** By their switches, the one most recently opened last. */
  readonly #groups = new Map<string, PageGroup>();
  readonly #compiler: PageCompiler;
  readonly #loadSetup: () => Promise<ViewSetup>;
  #choices: Choices | undefined;
  #findings: readonly Diagnostic[] | undefined;

  constructor(compiler: PageCompiler, loadSetup: () => Promise<ViewSetup>) {
    this.#compiler = compiler;
    this.#loadSetup = loadSetup;
  }

  /** The page gets its first view after the next compile. */
  admit(switches: Switches, socket: WebSocket): void {
    const key = JSON.stringify(switches);
    const group = this.#groups.get(key) ?? { switches, viewers: new Set(), outcome: {} };
    const viewer = { socket, shown: [], isBusy: false };
    group.viewers.add(viewer);
    socket.on('close', () => group.viewers.delete(viewer));
    this.#groups.delete(key);
    this.#groups.set(key, group);
  }

  /** Compiles the run of each page that has set a switch. */
  async compile(): Promise<void> {
    const idle = [...this.#groups].filter(([, { viewers }]) => viewers.size === 0);
    for (const [key] of idle.slice(0, -MOST_IDLE_GROUPS)) this.#groups.delete(key);
    for (const group of [...this.#groups.values()].filter(isSwitched)) {
      const latest = await tryCompiling(() => this.#compiler.compile(group.switches));
      const needsStandIn = !latest.good && !group.outcome.good;
      const standIn = needsStandIn ? await tryCompiling(() => this.#compiler.compileLastGood(group.switches)) : {};
      group.latest = { compiled: latest, standIn: standIn.good };
    }
    this.#choices = unlessSame(this.#choices, this.#compiler.choices());
  }

  /** Takes in what `compile` gave. `main` is the run of the command line, which a page shows while no switch is set. */
  takeResults(main: Outcome, saves: readonly Save[]): void {
    for (const group of this.#groups.values()) {
      const { outcome, latest } = group;
      group.latest = undefined;
      if (!isSwitched(group)) group.outcome = main;
      else if (latest?.standIn) group.outcome = { good: latest.standIn, faults: latest.compiled.faults };
      else if (latest) group.outcome = nextOutcome(outcome, latest.compiled, saves);
    }
  }

  /** Lints the project, if a page has been opened. That compiles every mode and scenario, so it comes last. */
  async check(): Promise<void> {
    if (this.#groups.size === 0) return;
    const { countTokens } = await this.#loadSetup();
    this.#findings = unlessSame(this.#findings, await this.#compiler.check(countTokens));
  }

  /** A page that is behind gets only the latest view, once it has caught up. */
  async send(): Promise<void> {
    const setup = await this.#loadSetup();
    const choices = this.#choices;
    const findings = this.#findings;
    for (const { outcome, viewers } of this.#groups.values()) {
      if (!choices || !(outcome.good || outcome.faults)) continue;
      const sources = [outcome, choices, findings];
      const behind = [...viewers].filter(
        ({ shown, isBusy }) => !isBusy && sources.some((source, index) => source !== shown[index]),
      );
      if (behind.length === 0) continue;
      const message = JSON.stringify(viewOf(outcome, choices, findings, setup));
      for (const viewer of behind) {
        viewer.shown = sources;
        viewer.isBusy = true;
        viewer.socket.send(message, () => {
          viewer.isBusy = false;
          void this.send();
        });
      }
    }
  }
}

function isSwitched({ switches }: PageGroup): boolean {
  return Object.keys(switches).length > 0;
}

/** Keeps the old object while nothing changes, so that no page is sent the same view twice. */
function unlessSame<T>(old: T | undefined, next: T): T {
  return isDeepStrictEqual(old, next) ? (old as T) : next;
}
