import type { Facts, Turn } from '../generated/types.js';
import { cached, cachedByIdentity } from './base/cached.js';
import type { Diagnostic } from './base/diagnostics.js';
import { sum } from './base/lists.js';
import type { CountTokens } from './base/tokens.js';
import { copyData } from './data/copy.js';
import { gatherFiles, whyNoFiles } from './files/choose.js';
import { claimCandidates, runBootstrapHooks, withHostsFiles } from './files/hooks.js';
import type { Candidate } from './files/session-file.js';
import type { WorkspaceFile } from './files/workspace.js';
import { holdsPrivateText } from './files/workspace.js';
import type { BootstrapFile, Plugin } from './plugin.js';
import { chooseAgent } from './project/agents.js';
import type { ConfiguredProject } from './project/project.js';
import type { Prompt, ToolDefinition } from './prompt.js';
import type { Run } from './run.js';
import { factsOf } from './run.js';
import { contribute } from './session/contributions.js';
import { checkFacts } from './session/facts.js';
import { resolveRun } from './session/resolve-run.js';
import type { CompiledSession } from './session/session.js';
import { openSession } from './session/session.js';
import { jsonSchemaOf } from './session/tools.js';
import { chooseSkills } from './skills/choose.js';
import { listGivenSkills } from './skills/given.js';
import type { SkillListing } from './skills/listing.js';
import { whyNoSkills } from './skills/listing.js';
import type { Inputs, Store } from './store.js';
import { mayOpenWithNotes, noteDays } from './turn/note-days.js';
import type { CallInputs, Rendered } from './turn/turn.js';
import { renderTurn } from './turn/turn.js';

/** A prompt, with what it was made from. */
export interface Compiled<P extends ConfiguredProject = ConfiguredProject> extends Rendered {
  readonly project: P;
  readonly session: CompiledSession;
}

/** A session whose inputs were read once, and are not checked again. */
export interface PreparedSession {
  readonly session: CompiledSession;
  /** Without a turn, the one that it was prepared with. */
  readonly render: (turn?: Turn) => Prompt;
}

/** All that one call has read from the store. */
interface Loaded<P> {
  readonly project: P;
  readonly run: Run;
  readonly tools: readonly ToolDefinition[];
  readonly inputs: Inputs;
  readonly turn: Turn;
  readonly diagnostics: Diagnostic[];
}

interface HookedFiles {
  /** The files as hooks, or the host, left them. */
  readonly hooked?: readonly BootstrapFile[];
  /** What the store has at the paths that they added. */
  readonly addedFiles: readonly WorkspaceFile[];
}

/** All that the last step needs, but for the daily notes. */
interface ReadyToRender<P> {
  readonly project: P;
  readonly session: CompiledSession;
  readonly turn: Turn;
  readonly call: Omit<CallInputs, 'notes'>;
}

/** 14 days at most are asked for; two more allow for a zone ahead of the notes, or behind. */
const PREPARED_DAYS_OF_NOTES = 16;
const BYTES_PER_SKILL = 1500;
const BYTES_PER_SESSION = 60_000;

/** Runs the three steps, project, session and turn, on what a store holds, and skips those whose inputs are the same. */
export class Pipeline<P extends ConfiguredProject> {
  readonly #store: Store<P>;
  readonly #plugins: readonly Plugin[];
  // Skills are kept apart from the session, so that a write to one file does not list a thousand of them again.
  readonly #chooseSkills = cached(chooseSkills, bytesOfSkills);
  readonly #listGivenSkills = cached(listGivenSkills, bytesOfSkills);
  readonly #openSession = cached(openSession, bytesOfSession);
  readonly #jsonSchemaOf = cachedByIdentity(jsonSchemaOf);

  constructor(store: Store<P>, plugins: readonly Plugin[]) {
    this.#store = store;
    this.#plugins = plugins;
  }

  /** The config and the checked templates, as they are now. */
  project(): P {
    return this.#store.project();
  }

  async compile(facts: Facts): Promise<Compiled<P>> {
    return this.#render(await this.#loadAndCompile(facts));
  }

  /** For a host that cannot wait, and has chosen the preset's files itself. No `agent:bootstrap` hook runs. */
  compileNow(facts: Facts, files: readonly BootstrapFile[], countTokens: CountTokens): Compiled<P> {
    const loaded = this.#load(facts);
    const candidates = candidatesOf(loaded);
    const hooked = this.#withAddedFiles(loaded, candidates, withHostsFiles(candidates, files, loaded.run));
    return this.#render(
      this.#compileSession(loaded, hooked, loaded.run.settings.maxTokens === undefined ? undefined : countTokens),
    );
  }

  #render({ project, session, turn, call }: ReadyToRender<P>): Compiled<P> {
    const days = noteDays(turn, session);
    const notes = days.length > 0 ? this.#store.notes(project, session.run, days) : [];
    return { ...renderTurn(session, turn, { ...call, notes }), project, session };
  }

  /** Reads whatever any turn could need, so that rendering one does no I/O. */
  async prepare(facts: Facts): Promise<PreparedSession> {
    const { project, session, turn: prepared, call } = await this.#loadAndCompile(facts);
    const { run } = session;
    const notes = mayOpenWithNotes(run) ? this.#store.notes(project, run, PREPARED_DAYS_OF_NOTES) : [];
    const inputs = { ...call, notes };
    const chat = { chat: run.session.chat };
    const render = (turn: Turn = prepared): Prompt => {
      checkFacts({ session: chat, turn }, project);
      return renderTurn(session, turn, inputs).prompt;
    };
    return { session, render };
  }

  async #loadAndCompile(facts: Facts): Promise<ReadyToRender<P>> {
    const loaded = this.#load(facts);
    const { run, diagnostics } = loaded;
    let hooked: HookedFiles = { addedFiles: [] };
    if (!whyNoFiles(run) && this.#plugins.some(({ hooks }) => hooks?.['agent:bootstrap'])) {
      const candidates = candidatesOf(loaded);
      hooked = this.#withAddedFiles(
        loaded,
        candidates,
        await runBootstrapHooks(candidates, run, this.#plugins, diagnostics),
      );
    }
    return this.#compileSession(
      loaded,
      hooked,
      run.settings.maxTokens === undefined ? undefined : await this.#store.loadTokenCounter(),
    );
  }

  #load(facts: Facts): Loaded<P> {
    const store = this.#store;
    const project = store.project(facts);
    const vars = checkFacts(facts, project);
    const { settings, location } = store.locate(project, chooseAgent(project.agents, facts), facts);
    const { run, tools } = resolveRun(facts, { preset: project.preset, settings, location, vars }, this.#jsonSchemaOf);
    // The caller may change its facts while this waits for a hook.
    const turn = copyData({ ...facts.turn });
    return { project, run, tools, inputs: store.read(project, run, facts), turn, diagnostics: [] };
  }

  #compileSession(
    loaded: Loaded<P>,
    { hooked, addedFiles }: HookedFiles,
    countTokens: CountTokens | undefined,
  ): ReadyToRender<P> {
    const { project, run, tools, inputs, turn, diagnostics } = loaded;
    const { settings } = run;
    const plugins = this.#plugins;
    const contributions = contribute(run, plugins, project.catalog.render, diagnostics);
    const session = this.#openSession(
      {
        project,
        settings,
        workspace: inputs.workspace,
        skills: this.#skills(project, run, inputs),
        addedFiles,
        countTokens,
      },
      {
        facts: factsOf(run),
        host: inputs.host,
        contributions: contributions.stable,
        hooked,
        countedTools: countTokens ? tools : [],
      },
    );
    return { project, session, turn, call: { tools, plugins, contributions, diagnostics } };
  }

  #skills(project: P, run: Run, { roots, platform, workspace, givenSkills }: Inputs): SkillListing {
    const { agent, settings, session, anchor, whyRestricted } = run;
    if (givenSkills) return this.#listGivenSkills({ project, settings, givenSkills }, whyNoSkills(run) ?? null);
    const withheld = whyRestricted
      ? roots.flatMap(({ skills }) => skills.filter((skill) => holdsPrivateText(workspace, skill)))
      : [];
    const whyWithheld = withheld.length > 0 ? whyRestricted : undefined;
    return this.#chooseSkills(
      { project, settings, roots, withheld },
      {
        agent,
        workspace: run.workspace,
        anchor,
        platform,
        sandbox: session.sandbox,
        whyWithheld,
        whyNone: whyNoSkills(run),
      },
    );
  }

  #withAddedFiles({ project, run }: Loaded<P>, candidates: readonly Candidate[], hooked: BootstrapFile[]): HookedFiles {
    const claimed = claimCandidates(candidates, hooked);
    const added = hooked.filter((_, index) => !claimed[index]);
    return { hooked, addedFiles: added.flatMap(({ path }) => this.#store.file(project, run, path) ?? []) };
  }
}

function candidatesOf({ inputs, project, run }: Loaded<ConfiguredProject>): readonly Candidate[] {
  return gatherFiles(inputs.workspace, project.table, run).candidates;
}

function bytesOfSkills({ eligible, others }: SkillListing): number {
  return (eligible.length + others.length) * BYTES_PER_SKILL;
}

function bytesOfSession({ files, stable, skills }: CompiledSession): number {
  // The half is held as one text, as segments and as quotes.
  const chars = 3 * stable.text.length + sum(files.map(({ text }) => text?.length ?? 0));
  return BYTES_PER_SESSION + 2 * chars + bytesOfSkills(skills);
}
