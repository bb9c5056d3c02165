import { factsDefaults } from '../../generated/defaults.js';
import type { Turn } from '../../generated/types.js';
import { parseInstant, weekdayOf } from '../base/dates.js';
import type { Diagnostic } from '../base/diagnostics.js';
import { byCodePoint, cleanText, oneLine } from '../base/text.js';
import type { TurnView } from '../plugin.js';
import type { ChannelView } from '../preset.js';
import type { CompiledSession } from '../session/session.js';

const NO_CHANNEL: ChannelView = {
  inlineButtons: false,
  nativeApprovals: false,
  delivery: 'automatic',
  owners: [],
  mayStaySilent: false,
};

const asLine = (text: string | undefined): string | undefined => (text && oneLine(text)) || undefined;
const asBlock = (text: string | undefined): string | undefined => (text && cleanText(text)) || undefined;

/** A turn with its defaults and its local date filled in. `turn` has been checked. */
export function resolveTurn(turn: Turn, { run, calendar }: CompiledSession, diagnostics: Diagnostic[]): TurnView {
  const defaults = factsDefaults.turn as Pick<TurnView, 'trigger' | 'reasoning'>;
  const trigger = turn.trigger ?? defaults.trigger;
  const channel = asLine(turn.channel)?.toLowerCase();
  const meaning = run.preset.channel?.(turn, channel, run, diagnostics) ?? NO_CHANNEL;
  const instant = turn.now === undefined ? undefined : parseInstant(turn.now);
  const date = instant === undefined ? undefined : calendar(instant);
  return {
    trigger,
    byPerson: trigger === 'user' || trigger === 'new' || trigger === 'reset',
    channel,
    capabilities: turn.capabilities ? [...new Set(turn.capabilities.map(oneLine))].sort(byCodePoint) : [],
    inlineButtons: meaning.inlineButtons,
    nativeApprovals: meaning.nativeApprovals,
    delivery: meaning.delivery,
    owners: meaning.owners,
    mayStaySilent: meaning.mayStaySilent,
    extra: asBlock(turn.extra),
    context: asBlock(turn.context),
    // A copy, since what they match is kept by the list's identity, and the caller may add to its own.
    paths: turn.paths?.slice(),
    reactions: turn.reactions,
    thinking: asLine(turn.thinking),
    reasoning: turn.reasoning ?? defaults.reasoning,
    elevated: asLine(turn.elevated),
    now: turn.now,
    date,
    weekday: date && weekdayOf(date),
    vars: turn.vars ?? {},
  };
}
