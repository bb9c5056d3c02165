import path from 'node:path';
import { fileNames } from '../../authoring/read.js';
import { starterFiles } from '../../authoring/starter.js';
import { writeNewFiles } from '../../authoring/write.js';
import { fail } from '../../core/base/diagnostics.js';
import { Disk } from '../../node/disk.js';
import { CONFIG_NAME } from '../../node/own-files.js';
import { type Action, refuseBoth } from '../command.js';
import type { INIT_FLAGS } from '../flags.js';
import { displayPath, writeResult } from '../terminal.js';

export const run: Action<typeof INIT_FLAGS> = async (flags, [given = '.']) => {
  refuseBoth(flags, 'plain', 'coding');
  const starter = (['plain', 'coding'] as const).find((name) => flags[name]) ?? 'openclaw';
  const dir = path.resolve(given);
  const config = fileNames(new Disk(), dir).find((name) => CONFIG_NAME.test(name));
  if (config !== undefined) {
    const hint = 'Run "promptc watch --serve" to work on it, or "promptc init DIR" to start another.';
    fail('file-exists', 'A project is already here, so nothing was written.', { file: path.join(dir, config), hint });
  }
  const files = starterFiles(starter, dir);
  writeNewFiles(files, 'Move it away, or start in an empty folder: "promptc init DIR".');
  const created = [...files.keys()].map((file) => `  ${displayPath(file)}\n`).join('');
  const where = dir === process.cwd() ? '' : `, in ${displayPath(dir)}`;
  writeResult(`Created:
${created}
Next${where}:
  promptc watch --serve   shows the prompt, and follows your edits
  promptc eject safety    copies a built-in section out to edit
`);
  return 0;
};
