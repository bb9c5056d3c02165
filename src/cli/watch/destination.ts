import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { differInText } from '../../authoring/watch/outcome.js';
import { fail } from '../../base/diagnostics.js';
import { Disk } from '../../load/disk.js';
import type { Prompt } from '../../prompt.js';
import type { OutputFlags } from '../flags.js';
import { writePrompt } from '../output.js';

/** Where each new prompt goes: to --out, or else to a pipe. A terminal gets the report instead, unless --format is set. */
export class Destination {
  readonly #flags: OutputFlags;
  readonly #disk = new Disk();
  #written: Prompt | undefined;

  constructor(flags: OutputFlags) {
    this.#flags = flags;
  }

  get isStdout(): boolean {
    return this.#flags.out === undefined && (!process.stdout.isTTY || this.#flags.format !== undefined);
  }

  /** Writes `prompt`, unless it is there already. */
  write(prompt: Prompt, inputs: ReadonlySet<string>): void {
    const files = this.#files();
    if (files.length === 0 && !this.isStdout) return;
    if (files.some((file) => inputs.has(file))) {
      fail('output-is-input', 'The prompt is made from this file, so it cannot be written to it.', {
        file: files[0],
        hint: 'Give --out a path outside the workspace.',
      });
    }
    if (this.#isWritten(prompt) && files.every((file) => this.#disk.exists(file))) return;
    writePrompt(prompt, this.#flags);
    this.#written = prompt;
  }

  /** Whether `file` has the name of --out, or of the temporary file that becomes it. */
  owns(file: string): boolean {
    const name = path.basename(file);
    return this.#files().some((own) => name === path.basename(own) || name.startsWith(`.${path.basename(own)}.`));
  }

  #isWritten(prompt: Prompt): boolean {
    if (!this.#written) return false;
    return this.#flags.format === 'json'
      ? isDeepStrictEqual(this.#written, prompt)
      : !differInText(this.#written, prompt);
  }

  /** --out, and the file that it leads to. */
  #files(): string[] {
    if (this.#flags.out === undefined) return [];
    const file = path.resolve(this.#flags.out);
    return [file, this.#disk.realPath(file) ?? file];
  }
}
