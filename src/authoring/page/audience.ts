import { isDeepStrictEqual } from 'node:util';
import type { WebSocket } from 'ws';
import type { Diagnostic } from '../../core/base/diagnostics.js';
import type { CountTokens } from '../../core/base/tokens.js';
import { type Attempt, advance, attempt, type Outcome, type Result } from '../watch/outcome.js';
import type { Save } from '../watch/watcher.js';
import type { Choices, Switches } from './switches.js';
import { type ViewTools, viewOf } from './view.js';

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
interface Show {
  readonly switches: Switches;
  readonly viewers: Set<Viewer>;
  outcome: Outcome;
  /** What the compile under way gave, and the prompt to show if that failed and there is no earlier one. */
  latest?: { readonly attempt: Attempt; readonly standIn?: Result };
}

interface Viewer {
  readonly socket: WebSocket;
  /** What its last view was made from. */
  shown: readonly unknown[];
  isBusy: boolean;
}

/** A reload or the Back button finds the last edit of this many settings that no page shows. */
const MOST_IDLE_SHOWS = 3;

/** The open pages. Each has its own switches, and is sent a new view after every change. */
export class Audience {
  /** By their switches, the one most recently opened last. */
  readonly #shows = new Map<string, Show>();
  readonly #compiler: PageCompiler;
  readonly #loadTools: () => Promise<ViewTools>;
  #choices: Choices | undefined;
  #findings: readonly Diagnostic[] | undefined;

  constructor(compiler: PageCompiler, loadTools: () => Promise<ViewTools>) {
    this.#compiler = compiler;
    this.#loadTools = loadTools;
  }

  /** The page gets its first view after the next compile. */
  admit(switches: Switches, socket: WebSocket): void {
    const key = JSON.stringify(switches);
    const show = this.#shows.get(key) ?? { switches, viewers: new Set(), outcome: {} };
    const viewer = { socket, shown: [], isBusy: false };
    show.viewers.add(viewer);
    socket.on('close', () => show.viewers.delete(viewer));
    this.#shows.delete(key);
    this.#shows.set(key, show);
  }

  /** Compiles the run of each page that has set a switch. */
  async compile(): Promise<void> {
    const idle = [...this.#shows].filter(([, { viewers }]) => viewers.size === 0);
    for (const [key] of idle.slice(0, -MOST_IDLE_SHOWS)) this.#shows.delete(key);
    for (const show of [...this.#shows.values()].filter(isSwitched)) {
      const latest = await attempt(() => this.#compiler.compile(show.switches));
      const needsStandIn = !latest.good && !show.outcome.good;
      const standIn = needsStandIn ? await attempt(() => this.#compiler.compileLastGood(show.switches)) : {};
      show.latest = { attempt: latest, standIn: standIn.good };
    }
    this.#choices = unlessSame(this.#choices, this.#compiler.choices());
  }

  /** Takes in what `compile` gave. `main` is the run of the command line, which a page shows while no switch is set. */
  advance(main: Outcome, saves: readonly Save[]): void {
    for (const show of this.#shows.values()) {
      const { outcome, latest } = show;
      show.latest = undefined;
      if (!isSwitched(show)) show.outcome = main;
      else if (latest?.standIn) show.outcome = { good: latest.standIn, faults: latest.attempt.faults };
      else if (latest) show.outcome = advance(outcome, latest.attempt, saves);
    }
  }

  /** Lints the project, if a page has been opened. That compiles every mode and scenario, so it comes last. */
  async check(): Promise<void> {
    if (this.#shows.size === 0) return;
    const { countTokens } = await this.#loadTools();
    this.#findings = unlessSame(this.#findings, await this.#compiler.check(countTokens));
  }

  /** A page that is behind gets only the latest view, once it has caught up. */
  async send(): Promise<void> {
    const tools = await this.#loadTools();
    const choices = this.#choices;
    const findings = this.#findings;
    for (const { outcome, viewers } of this.#shows.values()) {
      if (!choices || !(outcome.good || outcome.faults)) continue;
      const sources = [outcome, choices, findings];
      const behind = [...viewers].filter(
        ({ shown, isBusy }) => !isBusy && sources.some((source, index) => source !== shown[index]),
      );
      if (behind.length === 0) continue;
      const message = JSON.stringify(viewOf(outcome, choices, findings, tools));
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

function isSwitched({ switches }: Show): boolean {
  return Object.keys(switches).length > 0;
}

/** Keeps the old object while nothing changes, so that no page is sent the same view twice. */
function unlessSame<T>(old: T | undefined, next: T): T {
  return isDeepStrictEqual(old, next) ? (old as T) : next;
}
