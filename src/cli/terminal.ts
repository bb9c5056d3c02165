import path from 'node:path';
import { styleText } from 'node:util';
import { type Diagnostic, formatPlace } from '../core/base/diagnostics.js';
import { formatJson, printable } from '../core/base/text.js';
import { isInside } from '../node/paths.js';

/** One style, or none. Given several, Node 20 colours a pipe too. */
export type Style = Extract<Parameters<typeof styleText>[0], string> | [];
export type Paint = (style: Style, text: string) => string;

/** Colours text for `stream`, if it is a terminal and `NO_COLOR` allows. It also defuses control characters. */
export function painter(stream: NodeJS.WriteStream): Paint {
  return (style, text) => styleText(style, printable(text), { stream });
}

/** Writes a command's result. Through a pipe it is exact; in a terminal, control characters are shown as escapes. */
export function writeResult(text: string): void {
  writeStyled(process.stdout.isTTY ? printable(text) : text);
}

/** Writes text whose untrusted parts have been through `printable` or a `Paint`. */
export function writeStyled(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  if (stream.listenerCount('error') === 0) stream.on('error', endOnClosedPipe);
  stream.write(text);
}

/** A reader such as `head` has all it wants. */
function endOnClosedPipe(fault: NodeJS.ErrnoException): void {
  if (fault.code !== 'EPIPE') process.stderr.write(`error: The output cannot be written (${fault.code}).\n`);
  process.exit(fault.code === 'EPIPE' ? undefined : 1);
}

/** From the current folder, if it lies there. */
export function displayPath(file: string): string {
  return isInside(process.cwd(), file) ? path.relative(process.cwd(), file) || '.' : file;
}

export function formatDiagnostic(diagnostic: Diagnostic, paint: Paint): string {
  const { severity, code, message, file, frame, hint } = diagnostic;
  const place = file === undefined ? '' : `${paint('bold', formatPlace({ ...diagnostic, file: displayPath(file) }))}: `;
  const lines = [
    `${place}${paint(severity === 'error' ? 'red' : 'yellow', severity)}: ${printable(message)} ${paint('dim', `[${code}]`)}`,
  ];
  if (frame) lines.push(printable(frame).replace(/^/gm, '  '));
  if (hint) lines.push(`  ${paint('cyan', 'hint:')} ${printable(hint)}`);
  return `${lines.join('\n')}\n`;
}

export function writeDiagnostics(diagnostics: readonly Diagnostic[]): void {
  if (diagnostics.length === 0) return;
  const paint = painter(process.stderr);
  writeStyled(diagnostics.map((diagnostic) => formatDiagnostic(diagnostic, paint)).join(''), process.stderr);
}

export function exitCodeOf(diagnostics: readonly Diagnostic[], strict = false): number {
  return diagnostics.some(({ severity }) => strict || severity === 'error') ? 1 : 0;
}

/** Writes the diagnostics, and gives the exit code that they call for. Whoever asks for JSON gets a failure as JSON too. */
export function conclude(diagnostics: readonly Diagnostic[], strict = false): number {
  const exitCode = exitCodeOf(diagnostics, strict);
  // JSON leaves some control characters as they are. The escapes that `printable` gives them are valid JSON too.
  if (exitCode !== 0 && asksForJson(process.argv)) writeStyled(printable(formatJson({ diagnostics })), process.stderr);
  else writeDiagnostics(diagnostics);
  return exitCode;
}

/** It reads the raw arguments, since the failure may be that they cannot be parsed. */
export function asksForJson(args: readonly string[]): boolean {
  const words = args.flatMap((word) => (word.startsWith('--format=') ? word.split('=') : word));
  return words.some(
    (word, index) => word === '--json' || (word === '--format' && words[index + 1]?.toLowerCase() === 'json'),
  );
}
