import type { FileView } from '../../generated/types.js';
import { lineAt, oneLine } from '../base/text.js';
import type { FittedFile } from '../budget/files.js';
import type { LineRange, Origin } from '../prompt.js';
import type { Run } from '../run.js';
import { harnessOf } from '../run.js';
import type { Label, Quoting } from '../template/quotes.js';
import { labelled, type Quote, quote } from '../template/quotes.js';
import type { Candidate } from './session-file.js';
import type { WorkspaceFile } from './workspace.js';

/** The id of a file's first segment. */
export function fileId({ path }: Pick<WorkspaceFile, 'path'>): string {
  return `file:${path}`;
}

function labelOf({ file }: FittedFile<Candidate>, lines?: readonly LineRange[]): Label {
  const origin: Origin = { kind: 'file', name: file.path, lines, ...(file.rule.private && { private: true }) };
  return { id: fileId(file), origin };
}

/** The lines that went in, each range with where it stands in the quote. Blank ones at the start belong to the wrapper. */
function keptLines({ file, text: whole, slices }: FittedFile<Candidate>): LineRange[] {
  const blank = lineAt(whole, whole.length - whole.trimStart().length) - 1;
  let at = 1 - blank;
  const ranges = (slices ?? [{ text: whole, linesBefore: file.skippedLines ?? 0 }]).flatMap(
    ({ text, lost, linesBefore }) => {
      const count = lineAt(text, text.length);
      const head = { from: linesBefore + 1, to: linesBefore + (lost ? lost.from - 1 : count), at };
      at += count;
      if (!lost) return head;
      return [head, { from: linesBefore + lost.to + 1, to: linesBefore + lost.of, at: at - (lost.of - lost.to) }];
    },
  );
  return ranges
    .map((range) => (range.at < 1 ? { ...range, from: range.from + 1 - range.at, at: 1 } : range))
    .filter(({ from, to }) => from <= to);
}

/** A file's text for a template, which tells whether and where it is printed. */
export function quoteFile(fitted: FittedFile<Candidate>): Quote | '' {
  return quote(labelOf(fitted, keptLines(fitted)), fitted.text);
}

/** The files of one group, as templates see them. */
export function fileViews(files: readonly FittedFile[], group: string, run: Run): Quoting<FileView>[] {
  const { hidesMissing } = harnessOf(run);
  return files
    .filter(({ file, report }) => file.group === group && !(hidesMissing && report.status === 'missing'))
    .map((fitted) =>
      labelled(labelOf(fitted), {
        path: oneLine(fitted.file.path),
        missing: fitted.report.status === 'missing',
        unreadable: fitted.report.status === 'unreadable',
        text: quoteFile(fitted),
      }),
    );
}
