import fs from 'node:fs';
import path from 'node:path';
import { writeFileAtomic } from '../authoring/write.js';
import { fail } from '../core/base/diagnostics.js';
import type { Rendered } from '../core/turn/turn.js';
import { Disk } from '../node/disk.js';
import { OWNER_ONLY } from '../node/replace-file.js';
import type { FormatOptions } from '../requests/formats.js';
import { emit } from '../requests/formats.js';
import type { OutputFlags } from './flags.js';
import { writeResult } from './terminal.js';

/** The file that --out names, unless that is stdout. Behind /dev/stdout there may be a log, which must not be replaced. */
export function outputFile({ out }: OutputFlags): string | undefined {
  return out === '-' || out === '/dev/stdout' ? undefined : out;
}

/** The path of --out, and the file that it leads to. */
export function outputFiles(flags: OutputFlags): string[] {
  const out = outputFile(flags);
  if (out === undefined) return [];
  const file = path.resolve(out);
  return [file, new Disk().follow(file)];
}

/** Whether --out is yet to be made, so that nobody has chosen its permissions. */
export function isOutputNew(flags: OutputFlags): boolean {
  return !outputFiles(flags).some((file) => fs.existsSync(file));
}

/**
 * Writes a prompt in the format and to the place that the flags ask for, unless that is one of its `inputs`. A file that
 * `isNew` and gets private text is for its owner alone.
 */
export function writePrompt(
  rendered: Rendered,
  flags: OutputFlags,
  inputs: ReadonlySet<string>,
  isNew = isOutputNew(flags),
): void {
  refuseInputs(outputFiles(flags), inputs);
  const text = emit(rendered.prompt, flags.format ?? 'text', formatOptions(flags));
  writeOutput(text, flags, isNew && hasPrivateText(rendered));
}

export function formatOptions(flags: OutputFlags): FormatOptions {
  return { ttl: flags.ttl, cache: flags['cache-marks'] && flags['cache-marks'] === 'on' };
}

export function refuseInputs(files: readonly string[], inputs: ReadonlySet<string>): void {
  if (!files.some((file) => inputs.has(file))) return;
  fail('output-is-input', 'The prompt is made from this file, so it cannot be written to it.', {
    file: files[0],
    hint: 'Choose a path outside the workspace.',
  });
}

export function writeOutput(text: string, flags: OutputFlags, isOwnerOnly: boolean): void {
  const out = outputFile(flags);
  if (out === undefined) writeResult(text);
  else writeFileAtomic(out, text, isOwnerOnly ? OWNER_ONLY : undefined);
}

function hasPrivateText({ files }: Rendered): boolean {
  return files.some(({ file }) => file.rule.private && file.text);
}
