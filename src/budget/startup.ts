import { type Diagnostic, warning } from '../base/diagnostics.js';
import { byCodePoint, oneLine } from '../base/text.js';
import type { TurnView } from '../generated/types.js';
import { dayOfNote, type WorkspaceFile } from '../load/workspace.js';
import type { FileReport } from '../prompt.js';
import { isMissing, type SessionFile } from '../resolve/files.js';
import type { Run } from '../resolve/run.js';
import { startsUp, startupDays } from '../resolve/turn.js';
import type { RenderTemplate } from '../template/catalog.js';
import { type Budget, fitFile, leftOutReport } from './files.js';

export interface Startup {
  readonly text: string;
  readonly reports: readonly FileReport[];
}

const NOTHING: Startup = { text: '', reports: [] };
const SETTINGS = 'agents.defaults.startupContext';
const MOST_EXTRA_NOTES_A_DAY = 4;
/** Less than this of a note would be little more than its marker. */
const LEAST_USEFUL_CHARS = 80;

export function warnOfMissingDate(what: string): Diagnostic {
  return warning('turn-now-missing', `${what} is left out, since it needs the date.`, {
    hint: 'Give the time as turn.now.',
  });
}

/** The recent daily notes that open a `new` or `reset` turn, newest day first. */
export function startupMemory(
  notes: readonly WorkspaceFile[],
  injected: readonly SessionFile[],
  turn: TurnView,
  run: Run,
  render: RenderTemplate,
  diagnostics: Diagnostic[],
): Startup {
  if (!startsUp(turn, run)) return NOTHING;
  if (turn.date === undefined) diagnostics.push(warnOfMissingDate('The start-up memory'));
  const isPending = injected.some(({ role, text }) => role === 'BOOTSTRAP' && text);
  const isInjected = (note: WorkspaceFile): boolean =>
    injected.some(({ path, id }) => path === note.path || (id !== undefined && id === note.id));
  const blocks: string[] = [];
  const reports: FileReport[] = [];
  let room = run.settings.startupContext.maxTotalChars;
  let leftOut = 0;

  for (const day of startupDays(turn, run)) {
    // Without its ending, the day's own note sorts before those with a suffix.
    const ofDay = notes.filter((note) => dayOfNote(note.path) === day && !isInjected(note));
    let extras = 0;
    for (const note of ofDay.sort((a, b) => byCodePoint(a.path.slice(0, -3), b.path.slice(0, -3)))) {
      const omit = (reason: string): number => reports.push(leftOutReport(note, 'omitted', reason));
      const lose = (reason: string): void => {
        omit(reason);
        diagnostics.push(warning('note-omitted', `${note.path} is left out. ${reason}`));
      };
      const wrap = (text: string): string => render('startup-note', { path: oneLine(note.path), text });
      const roomForText = room - wrap('').length;
      if (!note.path.toLowerCase().endsWith(`/${day}.md`)) extras++;

      if (isPending) omit('BOOTSTRAP.md is pending, and comes first.');
      else if (!note.rule.enabled) omit('Its entry in prompt.files has enabled: false.');
      else if (note.text === '') omit('It is empty.');
      else if (isMissing(note)) lose('It is older than the days that prepare() reads. Use compile() for this turn.');
      else if (extras > MOST_EXTRA_NOTES_A_DAY || roomForText < Math.min(note.text?.length ?? 0, LEAST_USEFUL_CHARS)) {
        leftOut++;
        lose(
          extras > MOST_EXTRA_NOTES_A_DAY
            ? `A day gives ${MOST_EXTRA_NOTES_A_DAY} notes beside its own. Merge some.`
            : `${SETTINGS}.maxTotalChars is used up.`,
        );
      } else {
        const { text, report, diagnostic } = fitFile(note, shareOf(note.text ?? '', roomForText, run), 0, run, render);
        reports.push(report);
        if (diagnostic) diagnostics.push(diagnostic);
        if (text) room -= blocks[blocks.push(wrap(text)) - 1]?.length ?? 0;
      }
    }
  }
  return { text: blocks.length + leftOut > 0 ? render('startup-memory', { notes: blocks, leftOut }) : '', reports };
}

function shareOf(text: string, room: number, { settings }: Run): Budget {
  const { maxFileBytes, maxFileChars } = settings.startupContext;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxFileBytes));
  const limits = [
    { chars: maxFileChars, setting: `${SETTINGS}.maxFileChars` },
    { chars: read, setting: `${SETTINGS}.maxFileBytes` },
    { chars: room, setting: `${SETTINGS}.maxTotalChars` },
  ];
  return limits.reduce((least, limit) => (limit.chars < least.chars ? limit : least));
}
