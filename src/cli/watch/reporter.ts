import type { Changes } from '../../authoring/changes.js';
import { reportEdit } from '../../authoring/watch/edit-report.js';
import type { Outcome, Result } from '../../authoring/watch/outcome.js';
import type { Save } from '../../authoring/watch/watcher.js';
import { changedRows, type DiffRow } from '../../authoring/word-diff.js';
import { formatNumber, listSome, percent, signed } from '../../authoring/wording.js';
import { type Diagnostic, hasErrors } from '../../core/base/diagnostics.js';
import { plural } from '../../core/base/text.js';
import type { CountTokens } from '../../core/base/tokens.js';
import type { Prompt } from '../../core/prompt.js';
import { displayPath, formatDiagnostic, painter, writeStyled } from '../terminal.js';
import { formatRow, formatVerdict } from '../views/changes.js';

const MOST_FILES = 3;
const MOST_SECTIONS = 5;
const MOST_LINES = 8;
const LONGEST_PART = 600;

/** Tells on stderr what each save did. */
export class Reporter {
  readonly #paint = painter(process.stderr);
  readonly #out: string | undefined;
  #last: Outcome = {};
  #hasSucceeded = false;

  constructor(out: string | undefined) {
    this.#out = out;
  }

  /** `saves` are those that led to `outcome`. */
  report(outcome: Outcome, saves: readonly Save[], countTokens: CountTokens): void {
    const last = this.#last;
    this.#last = outcome;
    if (outcome === last && saves.length === 0) return;
    const faults = faultsOf(outcome);
    const [first = '', ...rest] = faults ? this.#failure(faults, outcome) : this.#success(last, outcome, countTokens);
    const time = this.#paint('dim', new Date().toTimeString().slice(0, 8));
    const files = saves.map(({ file }) => displayPath(file));
    const heading = [time, files.length > 0 && this.#paint('bold', listSome(files, MOST_FILES)), first]
      .filter(Boolean)
      .join('  ');
    writeStyled(`\n${[heading, ...rest].join('\n')}\n`, process.stderr);
  }

  #failure(faults: readonly Diagnostic[], outcome: Outcome): string[] {
    const kept = this.#hasSucceeded && this.#out !== undefined ? `${this.#out} keeps the last good prompt. ` : '';
    const whyRefused = hasErrors(faults)
      ? 'The prompt cannot be written.'
      : 'The prompt has warnings, and --strict is set.';
    return [
      this.#paint('red', outcome.faults ? 'The prompt does not compile.' : whyRefused),
      ...this.#format(faults),
      this.#paint('dim', `${kept}Mend it and save.`),
    ];
  }

  #success(last: Outcome, { good, edit }: Outcome, countTokens: CountTokens): string[] {
    this.#hasSucceeded = true;
    const result = good as Result;
    const mended = faultsOf(last) ? `${this.#paint('green', 'Mended.')} ` : '';
    const known = new Set(this.#format(last.good?.prompt.diagnostics ?? []));
    const warnings = this.#format(result.prompt.diagnostics).filter((text) => !known.has(text));
    if (!edit || edit === last.edit) return [mended + sizeOf(result.prompt, undefined, countTokens), ...warnings];

    const { verdict, changes } = reportEdit(edit, result, countTokens);
    const [headline = '', ...details] = formatVerdict(verdict, this.#paint);
    const [first, ...rest] = changes
      ? [sizeOf(result.prompt, edit.before.prompt, countTokens), headline, ...details, ...this.#changes(changes)]
      : [headline, ...details];
    return [mended + first, ...rest.map((line) => `  ${line}`), ...warnings];
  }

  #changes({ sections, turnContext }: Changes): string[] {
    const diff = (title: string, lines: readonly string[]): string[] => {
      const rows = changedRows(lines);
      return [
        this.#paint('bold', title),
        ...rows.slice(0, MOST_LINES).map((row) => `  ${formatRow(shortened(row), this.#paint, ' ')}`),
        ...this.#more(rows.length - MOST_LINES, 'more line'),
      ];
    };
    return [
      ...sections
        .slice(0, MOST_SECTIONS)
        .flatMap(({ id, change, tokens, lines }) => diff(`${id}: ${change}, ${signed(tokens)} tokens`, lines)),
      ...this.#more(sections.length - MOST_SECTIONS, 'more section'),
      ...(turnContext.length > 0 ? diff('turnContext: changed', turnContext) : []),
    ];
  }

  #more(count: number, noun: string): string[] {
    return count > 0 ? [this.#paint('dim', `  and ${plural(count, noun)}`)] : [];
  }

  #format(diagnostics: readonly Diagnostic[]): string[] {
    return diagnostics.map((diagnostic) => formatDiagnostic(diagnostic, this.#paint).trimEnd());
  }
}

function sizeOf(prompt: Prompt, before: Prompt | undefined, countTokens: CountTokens): string {
  const tokens = countTokens(prompt.text);
  const stable = countTokens(prompt.stable);
  const gain = before ? ` (${signed(tokens - countTokens(before.text))})` : '';
  const share = percent(stable / (stable + countTokens(prompt.dynamic) || 1));
  const warnings = prompt.diagnostics.length > 0 ? `, ${plural(prompt.diagnostics.length, 'warning')}` : '';
  return `${formatNumber(tokens)} tokens${gain}, ${formatNumber(prompt.text.length)} characters, ${share} stable${warnings}`;
}

function faultsOf({ faults, good }: Outcome): readonly Diagnostic[] | undefined {
  return faults ?? good?.refusals;
}

function shortened({ sign, parts }: DiffRow): DiffRow {
  const cut = (text: string): string =>
    text.length > LONGEST_PART ? `${text.slice(0, LONGEST_PART).toWellFormed()}…` : text;
  return { sign, parts: parts.map((part) => ({ ...part, text: cut(part.text) })) };
}
