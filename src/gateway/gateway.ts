import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { messageOf } from '../core/base/diagnostics.js';
import { loadTokenCounter } from '../core/base/tokens.js';
import { standingUnits } from '../core/conversation/units.js';
import { valueAt } from '../core/data/tree.js';
import { Disk } from '../node/disk.js';
import { findOpenClaw } from '../node/openclaw/home.js';
import type { BootstrapContext, Log, ModelInput, RunContext, SessionContext, ToolContext } from './api.js';
import type { Attempt } from './attempt.js';
import { factsOfAttempt, isRelayed, OPENING_LINE, rewrite } from './attempt.js';
import type { Audience, GatewayRun } from './audience.js';
import { Audiences, isRestricted, NO_OWNER, ownersIn } from './audience.js';
import { QuietLog } from './log.js';
import { withholdPrivateFiles } from './privacy.js';
import { GatewayProject } from './project.js';
import { Recorder } from './recorder.js';
import type { Transform } from './seam.js';
import { Seam } from './seam.js';
import { GatewayThreads } from './threads.js';

const CONVERSATION_ACCESS = 'plugins.entries.promptc.hooks.allowConversationAccess';
const MOST_ATTEMPTS = 200;
/** After this many markers in a row have not come back, messages no longer reach the transform. */
const MOST_LOST_MARKERS = 5;

/** The plugin's state in one process. OpenClaw calls its methods in the order in which they stand here. */
export class Gateway {
  readonly seam = new Seam();
  readonly log: QuietLog;
  readonly #audiences = new Audiences();
  /** By session: what `before_model_resolve` said of its newest run, which may take several attempts. */
  readonly #runs = new LRUCache<string, { readonly run: GatewayRun; readonly traceId?: string }>({
    max: MOST_ATTEMPTS,
  });
  readonly #attempts = new LRUCache<string, Attempt>({ max: MOST_ATTEMPTS, updateAgeOnGet: true });
  readonly #threads = new GatewayThreads();
  readonly #ready: Promise<unknown>;
  #project: GatewayProject | undefined;
  #recorder: Recorder | undefined;
  #lostMarkers = 0;

  constructor(logger: Log) {
    this.log = new QuietLog(logger);
    const opened = loadTokenCounter().then((countTokens) => {
      const { stateDir } = findOpenClaw(new Disk(), true);
      this.#project = new GatewayProject(stateDir, countTokens, (message) => this.log.say('warn', message));
      this.#recorder = new Recorder(stateDir);
    });
    this.#ready = Promise.all([opened, this.seam.ready].map((step) => step.catch((thrown) => this.#sayUnable(thrown))));
  }

  async beginRun(run: GatewayRun): Promise<void> {
    await this.#ready;
    if (run.sessionId) this.#runs.set(run.sessionId, { run, traceId: this.seam.traceId() });
  }

  noteTools(tool: ToolContext): void {
    this.#attemptOf(tool).tool = tool;
  }

  async chooseFiles(context: BootstrapContext): Promise<void> {
    await this.#ready;
    const attempt = this.#attemptOf(context);
    attempt.bootstrap = context;
    if (!attempt.run && !attempt.tool) {
      // That is usual for a compaction, which has a prompt of its own.
      attempt.hasPrompt = true;
      if (valueAt(context.cfg, CONVERSATION_ACCESS.split('.')) !== true)
        this.log.say(
          'warn',
          `A run whose sender is unknown gets no private files. Set ${CONVERSATION_ACCESS} to true.`,
        );
    }
    const audience = this.#audienceOf(attempt);
    if (!isRestricted(audience)) return;
    if (audience.chat === 'direct' && ownersIn(context.cfg).length === 0)
      this.log.say('warn', `${NO_OWNER.message} ${NO_OWNER.hint}`);
    withholdPrivateFiles(
      context,
      (files) => this.#project?.withheldAmong(factsOfAttempt(attempt, audience), files) ?? [],
    );
  }

  /** What to do with the texts that OpenClaw is about to transform. */
  transformOf(attemptId: string): Transform | undefined {
    const attempt = this.#attempts.get(attemptId);
    if (!attempt) return undefined;
    const weave = attempt.turn?.thread.weaver(attempt.turn.fresh);
    return (text, isFirst) => {
      if (isFirst && (!attempt.hasPrompt || (attempt.rewrite && OPENING_LINE.test(text))))
        return this.#systemPrompt(text, attempt);
      return weave?.(text) ?? text;
    };
  }

  #systemPrompt(built: string, attempt: Attempt): string {
    attempt.hasPrompt = true;
    if (!this.#project || !built.includes('\n## ')) return built;
    try {
      const rewritten = rewrite(built, attempt, this.#audienceOf(attempt), this.#project);
      const { prompt, session } = rewritten.compiled;
      for (const { message } of prompt.diagnostics) this.log.say('warn', message);
      const units = standingUnits(rewritten.compiled);
      const thread = this.#threads.for(attempt.sessionId, rewritten, units);
      const marker = attempt.turn?.fresh.marker ?? `[promptc:${randomUUID()}]`;
      attempt.turn = { thread, fresh: { units, render: session.catalog.render, marker } };
      const { facts, built: parts, privateTexts } = rewritten;
      attempt.rewrite = { facts, built: parts, privateTexts, systemPrompt: thread.systemPrompt };
      // Without `allowConversationAccess`, no later hook says what was sent.
      if (!attempt.run) this.#record(attempt);
      return thread.systemPrompt;
    } catch (thrown) {
      this.#sayUnable(thrown);
      return built;
    }
  }

  /** What to put after the newest message, so that the transform knows it. The transform takes it off again. */
  marker(): string | undefined {
    const id = this.seam.attemptId();
    const attempt = this.#attempts.get(id ?? '');
    if (id !== undefined && !attempt?.hasPrompt) {
      // Another backend runs this, with a prompt and a history of its own. Or else the transform is no longer called.
      if (attempt) attempt.hasPrompt = true;
      this.log.say(
        'warn',
        "A run's prompt did not reach promptc, so it goes as OpenClaw built it, without private files for others.",
      );
    }
    if (!attempt?.turn) return undefined;
    attempt.turn.thread.isAnchored = false;
    if (this.#lostMarkers >= MOST_LOST_MARKERS) {
      this.log.say(
        'error',
        'Messages no longer reach promptc, so it builds the prompt afresh on each turn, which costs the cache.',
      );
      return undefined;
    }
    return attempt.turn.fresh.marker;
  }

  noteModelInput(sent: ModelInput): void {
    this.#record(this.#attempts.get(this.seam.attemptId() ?? ''), sent);
  }

  #record(attempt: Attempt | undefined, sent?: ModelInput): void {
    if (!attempt?.rewrite || isRelayed(attempt)) return;
    try {
      this.#recorder?.record(attempt.rewrite, sent);
    } catch (thrown) {
      this.log.say('warn', `The prompt cannot be recorded: ${messageOf(thrown)}`);
    }
  }

  endAttempt({ sessionId = '' }: RunContext, hasSucceeded: boolean): void {
    const id = this.seam.attemptId() ?? '';
    const { thread } = this.#attempts.get(id)?.turn ?? {};
    this.#attempts.delete(id);
    if (!hasSucceeded) return;
    if (thread) this.#lostMarkers = thread.isAnchored ? 0 : this.#lostMarkers + 1;
    if (this.#runs.get(sessionId)?.traceId === undefined) this.#runs.delete(sessionId);
  }

  /** After a compaction or a reset the cache is lost anyway, so the next turn gets a fresh prompt. */
  endHistory({ sessionId }: RunContext): void {
    this.#threads.forget(sessionId);
  }

  /** Without a span, the seams of one attempt can still be matched by their session, which runs one at a time. */
  #attemptOf({ sessionId = '' }: SessionContext): Attempt {
    const spanId = this.seam.attemptId();
    const id = spanId ?? `session ${sessionId}`;
    const known = this.#attempts.get(id);
    // Without a span, an attempt whose files have been chosen must be an earlier one.
    const isSame = known?.sessionId === sessionId && (spanId !== undefined || !known.bootstrap);
    const { run, traceId } = this.#runs.get(sessionId) ?? {};
    const isCurrent = traceId === undefined || traceId === this.seam.traceId();
    const attempt = known && isSame ? known : { sessionId, run: isCurrent ? run : undefined };
    this.#attempts.set(id, attempt);
    return attempt;
  }

  #audienceOf(attempt: Attempt): Audience {
    const { run, tool, bootstrap } = attempt;
    const sessionKey = (bootstrap ?? run ?? tool)?.sessionKey;
    attempt.audience ??= this.#audiences.of({ sessionKey, run, tool, config: bootstrap?.cfg });
    return attempt.audience;
  }

  #sayUnable(thrown: unknown): void {
    const outcome = 'It goes as OpenClaw built it, and private files are still withheld from others.';
    this.log.say('error', `The prompt cannot be rewritten: ${messageOf(thrown)}\n${outcome}`);
  }
}
