import type { Turn } from '../../generated/types.js';
import { addDays, parseInstant, utcDate } from '../base/dates.js';
import type { Run } from '../run.js';
import type { CompiledSession } from '../session/session.js';

/** Whether any turn of this run can open with daily notes. */
export function mayOpenWithNotes({ preset, settings, baseMode, session }: Run): boolean {
  const isWanted = preset.files.notesFolder !== undefined && settings.startupContext.enabled;
  return isWanted && baseMode !== 'none' && !session.lightweight && !session.restricted;
}

export function opensWithNotes(trigger: Turn['trigger'], run: Run): boolean {
  return trigger !== undefined && run.settings.startupContext.applyOn.includes(trigger) && mayOpenWithNotes(run);
}

/** The days whose notes open this turn, newest first. */
export function noteDays(
  { trigger, now }: Pick<Turn, 'trigger' | 'now'>,
  { run, calendar }: CompiledSession,
): string[] {
  const instant = now !== undefined && opensWithNotes(trigger, run) ? parseInstant(now) : undefined;
  if (instant === undefined) return [];
  const today = calendar(instant);
  const days = Array.from({ length: run.settings.startupContext.dailyMemoryDays }, (_, back) => addDays(today, -back));
  // Some writers name a note by the UTC date.
  return [...new Set([...days, utcDate(instant)])].sort().reverse();
}
