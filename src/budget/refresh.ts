import { type Diagnostic, warning } from '../base/diagnostics.js';
import { joinBlocks } from '../base/text.js';
import type { TurnView } from '../generated/types.js';
import { hostPath, type SessionFile } from '../resolve/files.js';
import type { Run } from '../resolve/run.js';
import type { RenderTemplate } from '../template/catalog.js';
import { cut } from './cut.js';
import { type Heading, outlineOf } from './outline.js';
import { warnOfMissingDate } from './startup.js';

const SETTING = 'agents.defaults.compaction.postCompactionSections';
const USUAL_TITLES = ['session startup', 'red lines'];
const OLDER_TITLES = ['every session', 'safety'];

/** The configured sections of AGENTS.md, which a `compaction` turn repeats. */
export function compactionRefresh(
  files: readonly SessionFile[],
  turn: TurnView,
  run: Run,
  render: RenderTemplate,
  diagnostics: Diagnostic[],
): string {
  if (turn.trigger !== 'compaction' || run.mode === 'none') return '';
  const titles = [...new Set(run.settings.postCompactionSections.map((title) => title.trim().toLowerCase()))];
  const file = files.find(({ role, leftOut }) => role === 'AGENTS' && leftOut?.status !== 'withheld');
  if (titles.length === 0 || !file?.text) return '';

  const { text, path } = file;
  const { headings } = outlineOf(text);
  const find = (title: string): string | undefined => sectionOf(text, headings, title);
  const isUsual = titles.length === USUAL_TITLES.length && USUAL_TITLES.every((title) => titles.includes(title));
  const wanted = isUsual && !titles.some(find) && OLDER_TITLES.some(find) ? OLDER_TITLES.filter(find) : titles;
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
  const share = run.settings.contextLimits.postCompactionMaxChars;
  if (dated.length <= share) return render('compaction-refresh', { path, text: dated, date: turn.date });
  const details = {
    file: hostPath(run, file),
    hint: 'Shorten those sections, or raise agents.defaults.contextLimits.postCompactionMaxChars.',
  };
  diagnostics.push(
    warning(
      'refresh-truncated',
      `The post-compaction refresh is cut from ${dated.length} to ${share} characters.`,
      details,
    ),
  );
  // The excerpt's line numbers are not the file's.
  const kept = cut(dated, share, {
    tail: 0,
    marker: (gap) => render('cut-marker', { ...gap, path, lines: undefined }),
  });
  return render('compaction-refresh', { path, text: kept.text, date: turn.date });
}

/** An H2 or H3 with its text, up to the next heading of equal or higher rank. */
function sectionOf(text: string, headings: readonly Heading[], title: string): string | undefined {
  const first = headings.find(
    (heading) => (heading.level === 2 || heading.level === 3) && heading.title.toLowerCase() === title,
  );
  const next = first && headings.find(({ offset, level }) => offset > first.offset && level <= first.level);
  return first && text.slice(first.offset, next?.offset).trimEnd();
}
