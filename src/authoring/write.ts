import fs from 'node:fs';
import path from 'node:path';
import { error, fail, throwIfErrors } from '../core/base/diagnostics.js';
import { once } from '../core/base/lazy.js';
import { Disk } from '../node/disk.js';
import { replaceFile } from '../node/replace-file.js';

/** A signal with a listener waits for synchronous code to end, so it cannot strand a temporary file. */
const deferSignals = once(() => {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.kill(process.pid, signal));
});

/**
 * Writes a file so that a reader sees the old text or the new, never a part. It keeps the file's links and, without a
 * `mode`, its permissions.
 */
export function writeFileAtomic(file: string, text: string, mode?: number): void {
  try {
    const existing = fs.statSync(file, { throwIfNoEntry: false });
    // A device or a pipe must not be replaced.
    if (existing && !existing.isFile()) {
      fs.writeFileSync(file, text);
      return;
    }
    const target = existing ? fs.realpathSync(file) : path.resolve(file);
    deferSignals();
    replaceFile(target, text, mode ?? existing?.mode);
    // A deferred signal takes a whole turn of the event loop to arrive, and the command must not exit with 0 first.
    setImmediate(() => setImmediate(() => {}));
  } catch (thrown) {
    const { code } = thrown as NodeJS.ErrnoException;
    fail('output-unwritable', `The file cannot be written (${code}).`, {
      file: path.resolve(file),
      hint: 'Check the path and its permissions.',
    });
  }
}

export function removeFile(file: string): void {
  try {
    fs.unlinkSync(file);
  } catch (thrown) {
    const { code } = thrown as NodeJS.ErrnoException;
    fail('output-unwritable', `The file cannot be removed (${code}).`, {
      file,
      hint: "Check its folder's permissions.",
    });
  }
}

/** Writes all of `files`, or none if any is there already. */
export function writeNewFiles(files: ReadonlyMap<string, string>, hint: string): void {
  const disk = new Disk();
  const taken = [...files.keys()].filter((file) => disk.exists(file));
  throwIfErrors(taken.map((file) => error('file-exists', 'The file exists, so nothing was written.', { file, hint })));
  for (const [file, text] of files) writeFileAtomic(file, text);
}
