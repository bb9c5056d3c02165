import type { Context } from '../../generated/types.js';
import type { Diagnostic } from '../base/diagnostics.js';
import { warning } from '../base/diagnostics.js';
import { joinBlocks } from '../base/text.js';
import type { Squeeze } from '../budget/tokens.js';
import { NO_SQUEEZE, squeezeTo } from '../budget/tokens.js';
import type { WorkspaceFile } from '../files/workspace.js';
import type { TurnView } from '../plugin.js';
import type { SectionReport } from '../prompt.js';
import type { Joined, Passage } from '../segments.js';
import { joinPassages, SegmentIds, toPassage } from '../segments.js';
import type { Contributed } from '../session/contributions.js';
import { providerText } from '../session/contributions.js';
import type { TurnFiles } from '../session/dynamic-files.js';
import { droppable } from '../session/sections.js';
import type { CompiledSession } from '../session/session.js';
import type { Quoting } from '../template/quotes.js';
import { type Quote, quote } from '../template/quotes.js';
import type { HookTexts } from './hooks.js';
import type { OpeningNotes } from './notes.js';
import { openingNotes } from './notes.js';
import { compactionRefresh } from './refresh.js';

/** All that one turn brings to a session. */
export interface TurnInputs {
  readonly turn: TurnView;
  readonly seenTruncations?: readonly string[];
  readonly suffixes: readonly Contributed[];
  readonly hooked: HookTexts;
  /** The workspace's daily notes. */
  readonly notes: readonly WorkspaceFile[];
}

/** The two surfaces that depend on the turn, with what went into them. */
export interface TurnSurfaces {
  readonly dynamic: Joined;
  readonly turn: Joined;
  /** Of the dynamic sections, then those of the turn. */
  readonly reports: readonly SectionReport[];
  readonly files: TurnFiles;
  readonly opening: OpeningNotes;
  /** The ids of the files, lists and other texts that they print. */
  readonly quoted: ReadonlySet<string>;
  readonly diagnostics: readonly Diagnostic[];
}

export const CALLER_TEXTS = ['extra', 'context'] as const;

/** Renders the dynamic half and `turnContext`, within `maxTokens` if there is one. */
export function renderSurfaces(session: CompiledSession, inputs: TurnInputs): TurnSurfaces {
  const whole = attempt(session, inputs, NO_SQUEEZE);
  if (!session.tokenLimit) return whole;
  const { max, count, forTools } = session.tokenLimit;
  const isReplaced = inputs.hooked.systemPrompt !== undefined;
  const tokensOf = ({ dynamic, turn }: TurnSurfaces): number => {
    const rest = joinBlocks([dynamic.text, turn.text]);
    return forTools + (isReplaced ? 0 : session.stableTokens) + (rest ? count(`\n\n${rest}`) : 0);
  };
  if (tokensOf(whole) <= max) return whole;

  // Sections go only as a last resort, and only if that is enough.
  const ids = droppable([...session.dynamicSections.sections, ...session.turnSections.sections], whole.reports);
  const squeeze = squeezeTo(max, ids, 0, (one) => tokensOf(attempt(session, inputs, one)));
  const fitted = attempt(session, inputs, squeeze);
  if (tokensOf(fitted) <= max) return fitted;
  const over = squeeze.dropped.size > 0 ? attempt(session, inputs, { ...NO_SQUEEZE, factor: 0 }) : fitted;
  return { ...over, diagnostics: [...over.diagnostics, warnOfExcess(tokensOf(over), max, inputs.turn)] };
}

function attempt(session: CompiledSession, inputs: TurnInputs, squeeze: Squeeze): TurnSurfaces {
  const { catalog, stable } = session;
  const { turn, hooked } = inputs;
  const diagnostics: Diagnostic[] = [];
  const quoted = new Set<string>();
  const files = session.filesFor(turn, squeeze);
  const context = dynamicContext(session, inputs, files);
  const dynamic = session.dynamicSections.render(context, squeeze.dropped, hooked.systemPrompt ? new Set() : quoted);
  const ofTurn = session.turnSections.render(context, squeeze.dropped, quoted);
  const opening = openingNotes(inputs.notes, turn, session, squeeze, diagnostics);
  const named = (name: string, marked: string): Passage[] => {
    const template = marked && catalog.templates.get(`templates/${name}`);
    return template ? [toPassage(`template:${name}`, template.origin(), marked, quoted)] : [];
  };

  const ids = new SegmentIds(stable.ids);
  return {
    dynamic: joinPassages(
      'dynamic',
      [
        ...(hooked.prependSystemContext ?? []),
        ...(hooked.systemPrompt ?? dynamic.passages),
        ...(hooked.appendSystemContext ?? []),
      ],
      ids,
    ),
    turn: joinPassages(
      'turn',
      [
        ...(hooked.prependContext ?? []),
        ...named('startup-memory', opening.text),
        ...named('compaction-refresh', compactionRefresh(turn, session, squeeze, diagnostics)),
        ...ofTurn.passages,
        ...named('turn-context', catalog.render('turn-context', context)),
        ...(hooked.appendContext ?? []),
      ],
      ids,
    ),
    reports: [...dynamic.reports, ...ofTurn.reports],
    files,
    opening,
    quoted,
    diagnostics,
  };
}

/** What a section outside the stable half sees. */
function dynamicContext(
  session: CompiledSession,
  { turn, seenTruncations, suffixes }: TurnInputs,
  files: TurnFiles,
): Quoting<Context> {
  const { context } = session.stable;
  const { signature } = files;
  const notice = session.run.settings.bootstrapPromptTruncationWarning;
  const pointers: Record<string, string> = {};
  for (const { builtIn, path, isPointedTo } of session.files) {
    if (builtIn && isPointedTo?.(turn)) pointers[builtIn.role] = path;
  }
  return {
    ...context,
    files: files.viewsWith(pointers),
    provider: { ...context.provider, dynamicSuffix: providerText(suffixes, 'dynamicSuffix') },
    turn: { ...turn, extra: quoteFact('turn.extra', turn.extra), context: quoteFact('turn.context', turn.context) },
    host: session.host,
    truncation: {
      files: files.truncated,
      canOpen: files.canOpenTruncated,
      notice:
        signature !== null && (notice === 'always' || (notice === 'once' && !seenTruncations?.includes(signature))),
    },
  };
}

function quoteFact(fact: string, text: string | undefined): Quote | '' | undefined {
  return text === undefined ? undefined : quote({ id: fact, origin: { kind: 'caller', name: fact } }, text);
}

function warnOfExcess(tokens: number, maxTokens: number, { extra }: TurnView): Diagnostic {
  const message = `The prompt has ${tokens} tokens, over prompt.maxTokens (${maxTokens}). Text from the caller or a plugin is never cut.`;
  const hint = `Raise prompt.reserveTokens by ${tokens - maxTokens}${extra ? ', or shorten turn.extra' : ''}.`;
  return warning('tokens-exceeded', message, { hint });
}
