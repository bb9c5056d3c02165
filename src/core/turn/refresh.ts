import type { TurnView } from '../../generated/types.js';
import { type Diagnostic, warning } from '../base/diagnostics.js';
import { type Heading, headingsOf, passageEnd } from '../base/markdown.js';
import { joinBlocks } from '../base/text.js';
import { cut, type Gap } from '../budget/cut.js';
import type { Squeeze } from '../budget/tokens.js';
import { LEAST_FILE_CHARS, shrunk } from '../budget/tokens.js';
import { hostPath, type SessionFile } from '../files/session-file.js';
import type { CompiledSession } from '../session/session.js';
import { warnOfMissingDate } from './notes.js';

const SETTING = 'agents.defaults.compaction.postCompactionSections';

/** The configured passages of the preset's file of rules, which a `compaction` turn repeats. */
export function compactionRefresh(
  turn: TurnView,
  session: CompiledSession,
  squeeze: Squeeze,
  diagnostics: Diagnostic[],
): string {
  const { run, files, catalog } = session;
  const { refresh } = run.preset.files;
  if (turn.trigger !== 'compaction' || !refresh) return '';
  const { role, usual, older } = refresh;
  const titles = [...new Set(run.settings.postCompactionSections.map((title) => title.trim().toLowerCase()))];
  // A file that the session was denied, by privacy, a filter or a hook, does not come back this way.
  const file = files.find((one) => one.builtIn?.role === role && (!one.leftOut || one.isReadByHarness));
  if (titles.length === 0 || !file?.text) return '';

  const { text, path } = file;
  const headings = headingsOf(text);
  const find = (title: string): string | undefined => passageUnder(text, headings, title);
  const isUsual = titles.length === usual.length && usual.every((title) => titles.includes(title));
  const wanted = isUsual && !titles.some(find) && older.some(find) ? older.filter(find) : titles;
  for (const title of wanted.filter((one) => !find(one))) {
    const details = { file: hostPath(run, file), hint: `Add it as a ## or ### heading, or change ${SETTING}.` };
    diagnostics.push(
      warning('refresh-heading-missing', `${path} has no heading "${title}" to repeat after a compaction.`, details),
    );
  }
  const joined = joinBlocks(wanted.map(find));
  if (joined === '') return '';
  if (turn.date === undefined) diagnostics.push(warnOfMissingDate('The date of the post-compaction refresh'));

  const dated = turn.date === undefined ? joined : joined.replaceAll('YYYY-MM-DD', turn.date);
  const share = Math.min(
    run.settings.contextLimits.postCompactionMaxChars,
    shrunk(dated.length, LEAST_FILE_CHARS, squeeze),
  );
  const kept = fit(dated, share, file, session, diagnostics);
  return catalog.render('compaction-refresh', { path, text: kept, date: turn.date });
}

function fit(
  text: string,
  share: number,
  file: SessionFile,
  { run, catalog }: CompiledSession,
  diagnostics: Diagnostic[],
): string {
  if (text.length <= share) return text;
  const setting =
    share < run.settings.contextLimits.postCompactionMaxChars
      ? 'prompt.reserveTokens'
      : 'agents.defaults.contextLimits.postCompactionMaxChars';
  const message = `The post-compaction refresh is cut from ${text.length} to ${share} characters.`;
  const hint = `Shorten those sections, or raise ${setting}.`;
  diagnostics.push(warning('refresh-truncated', message, { file: hostPath(run, file), hint }));
  // The excerpt's line numbers are not the file's.
  const marker = (gap: Gap): string => catalog.render('cut-marker', { ...gap, path: file.path, lines: undefined });
  return cut(text, share, { tail: 0, marker }).text;
}

/** An H2 or H3 with its text, up to the next heading of equal or higher rank. */
function passageUnder(text: string, headings: readonly Heading[], title: string): string | undefined {
  const first = headings.find(
    (heading) => (heading.level === 2 || heading.level === 3) && heading.title.toLowerCase() === title,
  );
  return first && text.slice(first.offset, passageEnd(headings, first)).trimEnd();
}
