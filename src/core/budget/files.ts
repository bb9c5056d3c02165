import { sha256 } from '#digest';
import { type Diagnostic, warning } from '../base/diagnostics.js';
import { sum } from '../base/lists.js';
import { evenCap } from '../base/search.js';
import { oneLine } from '../base/text.js';
import { type Candidate, hostPath, type SessionFile } from '../files/session-file.js';
import { warnOfDamage } from '../files/warnings.js';
import type { WorkspaceFile } from '../files/workspace.js';
import type { FileReport } from '../prompt.js';
import type { Run } from '../run.js';
import type { RenderTemplate } from '../template/render-template.js';
import type { Gap } from './cut.js';
import { cutSparing, passagesOf, type Slice } from './spare.js';

/** A file as it goes into the prompt. */
export interface FittedFile<File extends Candidate = SessionFile> {
  readonly file: File;
  readonly text: string;
  /** The parts of `text`, if it was cut. */
  readonly slices?: readonly Slice[];
  readonly report: FileReport;
  readonly diagnostics: readonly Diagnostic[];
}

/** A number of characters, with the setting that decides it. */
export interface Budget {
  readonly chars: number;
  readonly setting: string;
}

/** The part of a cut file's share that goes to its end. */
const TAIL = 0.25;
/** The part of the total that the stable files leave to the dynamic ones. */
const DYNAMIC_RESERVE = 0.05;
export const TOTAL_SETTING = 'agents.defaults.bootstrapTotalMaxChars';

/** What the stable files share. It depends on whether a dynamic file exists, never on its size or on the turn. */
export function stableBudget({ settings }: Run, hasDynamicFile: boolean): Budget {
  const total = settings.bootstrapTotalMaxChars;
  return { chars: hasDynamicFile ? total - Math.ceil(total * DYNAMIC_RESERVE) : total, setting: TOTAL_SETTING };
}

export function dynamicBudget({ settings }: Run, stable: readonly FittedFile[]): Budget {
  return { chars: settings.bootstrapTotalMaxChars - injectedChars(stable), setting: TOTAL_SETTING };
}

export function injectedChars(files: readonly FittedFile<Candidate>[]): number {
  return sum(files.map(({ text }) => text.length));
}

/** The most that one file may have, whatever the others need. */
export function capOf({ rule, builtIn }: Candidate, { settings }: Run): Budget {
  const ceiling = builtIn?.ceiling ?? Infinity;
  const own = rule.maxChars ?? (ceiling < settings.bootstrapMaxChars ? ceiling : undefined);
  if (own !== undefined) return { chars: own, setting: 'its maxChars in prompt.files' };
  return { chars: settings.bootstrapMaxChars, setting: 'agents.defaults.bootstrapMaxChars' };
}

/** Fits each file to its cap and to a fair share of `total`. */
export function fitFiles(files: readonly SessionFile[], total: Budget, run: Run, render: RenderTemplate): FittedFile[] {
  const sizes = files.map((file) => Math.min(file.text?.length ?? 0, capOf(file, run).chars));
  const even = evenCap(sizes, total.chars);
  return files.map((file) => {
    const cap = capOf(file, run);
    return fitFile(file, even < cap.chars ? { ...total, chars: even } : cap, run, render);
  });
}

export function fitFile<File extends Candidate>(
  file: File,
  share: Budget,
  run: Run,
  render: RenderTemplate,
): FittedFile<File> {
  const { path, text: raw, problem } = file;
  const fitted = (
    text: string,
    status: FileReport['status'],
    reason?: string,
    diagnostic?: Diagnostic,
  ): FittedFile<File> => {
    const report = Object.freeze({ path, rawChars: raw?.length ?? 0, injectedChars: text.length, status, reason });
    return { file, text, report, diagnostics: [...(diagnostic ? [diagnostic] : []), ...warnOfDamage(file, run)] };
  };
  if (problem) {
    const details = { file: hostPath(run, file), hint: problem.hint };
    const diagnostic = warning('file-unreadable', `${path} is left out: ${problem.cause}.`, details);
    return fitted('', 'unreadable', `It cannot be read: ${problem.cause}. ${problem.hint}`, diagnostic);
  }
  if (raw === undefined) {
    const way = file.importedBy ? `mend the import in ${file.importedBy}` : 'mark it optional in prompt.files';
    return fitted('', 'missing', `It does not exist. Create it, or ${way}.`);
  }
  if (raw.length <= share.chars) return fitted(raw, 'included');

  const marker = (gap: Gap): string => render('cut-marker', { path: oneLine(path), ...gap });
  const { keep = [] } = file.rule;
  const slices = cutSparing(raw, share.chars, { tail: TAIL, marker, keep, linesBefore: file.skippedLines ?? 0 });
  const text = slices.map((slice) => slice.text).join('\n');
  const losses = slices.flatMap(({ lost, linesBefore }) =>
    lost ? { from: lost.from + linesBefore, to: lost.to + linesBefore } : [],
  );
  const loss = `lines ${losses.map(({ from, to }) => `${from}-${to}`).join(', ')} are left out: it has ${raw.length} characters, and ${share.setting} leaves it ${share.chars}.`;
  const unknown = keep.filter((title) => passagesOf(raw, [title]).length === 0);
  const advice = file.builtIn?.advice ?? 'Shorten the file';
  const details = {
    file: hostPath(run, file),
    line: losses[0]?.from,
    column: 1,
    hint: `${advice}, or raise ${share.setting}.${unknown.length > 0 ? ` It has no heading "${unknown.join('" or "')}" to keep.` : ''}`,
  };
  const diagnostic = warning('file-truncated', `${path} is cut, and ${loss}`, details);
  return { ...fitted(text, 'truncated', `Its ${loss}`, diagnostic), slices };
}

export function leftOutReport(
  { path, text }: WorkspaceFile,
  status: 'omitted' | 'withheld',
  reason: string,
): FileReport {
  return Object.freeze({
    path,
    rawChars: status === 'withheld' ? 0 : (text?.length ?? 0),
    injectedChars: 0,
    status,
    reason,
  });
}

/** Names a set of cuts, or is null without any. An edit that keeps a file's size keeps the signature. */
export function truncationSignature(files: readonly FittedFile[], { settings }: Run): string | null {
  const cuts = files.flatMap(({ report }) =>
    report.status === 'truncated' ? [[report.path, report.rawChars, report.injectedChars]] : [],
  );
  if (cuts.length === 0) return null;
  return sha256(JSON.stringify([settings.bootstrapMaxChars, settings.bootstrapTotalMaxChars, cuts])).slice(0, 16);
}
