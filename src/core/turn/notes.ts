import type { TurnView } from '../../generated/types.js';
import { type Diagnostic, warning } from '../base/diagnostics.js';
import { byCodePoint, oneLine } from '../base/text.js';
import { type Budget, type FittedFile, fitFile, leftOutReport } from '../budget/files.js';
import type { Squeeze } from '../budget/tokens.js';
import { shrunk } from '../budget/tokens.js';
import { DISABLED } from '../files/choose.js';
import { withGivenNotes } from '../files/given.js';
import { quoteFile } from '../files/quoting.js';
import type { Candidate } from '../files/session-file.js';
import { hostPath, isMissing, type SessionFile } from '../files/session-file.js';
import type { FileTable } from '../files/table.js';
import type { WorkspaceFile } from '../files/workspace.js';
import type { FileReport } from '../prompt.js';
import type { Run } from '../run.js';
import type { CompiledSession } from '../session/session.js';
import { Quote } from '../template/quotes.js';
import type { RenderTemplate } from '../template/render-template.js';
import { noteDays, opensWithNotes } from './note-days.js';

export interface OpeningNotes {
  /** With its quotes' marks. */
  readonly text: string;
  readonly reports: readonly FileReport[];
  /** Those that went in. */
  readonly notes: readonly FittedFile<Candidate>[];
}

/** What became of one note. */
interface Placed {
  readonly report: FileReport;
  readonly diagnostics?: readonly Diagnostic[];
  readonly fitted?: FittedFile<Candidate>;
  /** Its text, in its wrapper. */
  readonly block?: Quote | '';
  /** The model is told that there is more. */
  readonly isCrowdedOut?: boolean;
}

const NOTHING: OpeningNotes = { text: '', reports: [], notes: [] };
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
export function openingNotes(
  onDisk: readonly WorkspaceFile[],
  turn: TurnView,
  session: CompiledSession,
  squeeze: Squeeze,
  diagnostics: Diagnostic[],
): OpeningNotes {
  const { run, files, table, catalog } = session;
  if (!opensWithNotes(turn.trigger, run)) return NOTHING;
  const notes = withGivenNotes(onDisk, session.givenNotes);
  if (turn.date === undefined) diagnostics.push(warnOfMissingDate('The start-up memory'));
  const sent = files.filter(({ leftOut }) => !leftOut);
  // A note that prompt.files or a hook names is placed, or left out, with the session's other files.
  const named = new Set(files.map(({ path }) => path));
  const unnamed = notes.filter(({ path }) => !named.has(path));

  const placed: Placed[] = [];
  let room = shrunk(run.settings.startupContext.maxTotalChars, 0, squeeze);
  const setting = squeeze.factor < 1 ? 'prompt.reserveTokens' : `${SETTINGS}.maxTotalChars`;
  for (const day of noteDays(turn, session)) {
    let extras = 0;
    for (const note of notesOf(day, unnamed, table)) {
      const skipped = skip(note, sent, run);
      const isExtra = !skipped && !note.path.toLowerCase().endsWith(`/${day}.md`);
      if (isExtra) extras++;
      const outcome =
        isExtra && extras > MOST_EXTRA_NOTES_A_DAY
          ? crowdOut(note, `A day gives ${MOST_EXTRA_NOTES_A_DAY} notes beside its own. Merge some.`, run)
          : (skipped ?? fit(note, { chars: room, setting }, run, catalog.render));
      room -= outcome.block?.length ?? 0;
      placed.push(outcome);
    }
  }

  diagnostics.push(...placed.flatMap((one) => one.diagnostics ?? []));
  const blocks = placed.flatMap(({ block }) => block || []);
  const leftOut = placed.filter(({ isCrowdedOut }) => isCrowdedOut).length;
  // Under the hardest squeeze, even the words that tell of left-out notes must go.
  const hasText = blocks.length + leftOut > 0 && squeeze.factor > 0;
  return {
    text: hasText ? catalog.render('startup-memory', { notes: blocks, leftOut }) : '',
    reports: placed.map(({ report }) => report),
    notes: placed.flatMap(({ fitted }) => fitted ?? []),
  };
}

function notesOf(day: string, notes: readonly WorkspaceFile[], table: FileTable): WorkspaceFile[] {
  // Without its ending, the day's own note sorts before those with a suffix.
  const stem = ({ path }: WorkspaceFile): string => path.slice(path.indexOf('/'), -'.md'.length);
  return notes.filter(({ path }) => table.dayOfNote(path) === day).sort((a, b) => byCodePoint(stem(a), stem(b)));
}

/** Leaves a note out for a reason that has nothing to do with room, if there is one. */
function skip(note: WorkspaceFile, sent: readonly SessionFile[], run: Run): Placed | undefined {
  const omit = (reason: string): Placed => ({ report: leftOutReport(note, 'omitted', reason) });
  const first = sent.find(({ builtIn, text }) => builtIn?.comesFirst && text);
  if (first) return omit(`${first.path} is pending, and comes first.`);
  const twin = sent.find(({ id }) => id !== undefined && id === note.id);
  if (twin) return omit(`It is the same file as ${twin.path}, which the prompt has.`);
  if (!note.rule.enabled) return omit(DISABLED);
  if (note.text === '') return omit('It is empty.');
  if (!isMissing(note)) return undefined;
  return lose(note, 'It is older than the days that prepare() reads. Use compile() for this turn.', run);
}

function lose(note: WorkspaceFile, reason: string, run: Run): Placed {
  return {
    report: leftOutReport(note, 'omitted', reason),
    diagnostics: [warning('note-omitted', `${note.path} is left out. ${reason}`, { file: hostPath(run, note) })],
  };
}

function crowdOut(note: WorkspaceFile, reason: string, run: Run): Placed {
  return { ...lose(note, reason, run), isCrowdedOut: true };
}

function fit(note: WorkspaceFile, { chars: room, setting }: Budget, run: Run, render: RenderTemplate): Placed {
  const { text: whole = '', problem } = note;
  const wrap = (text: string | Quote): string => render('startup-note', { path: oneLine(note.path), text });
  // The wrapper is measured around the text, since it takes a longer name when the text quotes its own.
  const sample = whole.length > 2 * room ? whole.slice(0, room) + whole.slice(whole.length - room) : whole;
  const roomForText = room - (wrap(sample).length - sample.length);
  if (!problem && roomForText < Math.min(whole.length, LEAST_USEFUL_CHARS)) {
    return crowdOut(note, `${setting} is used up.`, run);
  }
  const fitted = fitFile(note, shareOf(whole, { chars: roomForText, setting }, run), run, render);
  const { text, report, diagnostics } = fitted;
  return { report, diagnostics, fitted, block: text && new Quote(wrap(quoteFile(fitted))) };
}

function shareOf(text: string, room: Budget, { settings }: Run): Budget {
  const { maxFileBytes, maxFileChars } = settings.startupContext;
  // A cut keeps both ends, so the one that takes more bytes a character decides.
  const charsOf = (part: string): number => new TextEncoder().encodeInto(part, new Uint8Array(maxFileBytes)).read;
  const read = Math.min(charsOf(text), charsOf(text.slice(-charsOf(text))));
  const limits = [
    { chars: maxFileChars, setting: `${SETTINGS}.maxFileChars` },
    { chars: read, setting: `${SETTINGS}.maxFileBytes` },
    room,
  ];
  return limits.reduce((least, limit) => (limit.chars < least.chars ? limit : least));
}
