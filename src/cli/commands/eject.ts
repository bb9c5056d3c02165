import path from 'node:path';
import { ejectedFiles, ejectFolders } from '../../authoring/eject.js';
import { writeNewFiles } from '../../authoring/write.js';
import { Disk } from '../../node/disk.js';
import { openPipeline } from '../../node/store.js';
import type { Action } from '../command.js';
import type { EJECT_FLAGS } from '../flags.js';
import { optionsFrom } from '../inputs.js';
import { noteUnlikeGateway } from '../notes.js';
import { displayPath, writeResult } from '../terminal.js';
import { nextCommand } from '../views/edit-route.js';

export const run: Action<typeof EJECT_FLAGS> = async (flags, [id = '']) => {
  const named = flags.sections && path.resolve(flags.sections);
  // The folder that --sections names may be one that this command is to make.
  const existing = named && new Disk().exists(named) ? named : undefined;
  const project = openPipeline(await optionsFrom({ ...flags, sections: existing })).project();
  const folders = ejectFolders(project, named);
  const { sections } = folders;
  const { folder } = project.preset.harnesses[flags.harness ?? 'default'] ?? {};
  const name = folder && !id.includes('/') ? `${folder}/${id}` : id;
  const files = ejectedFiles(name, project.catalog, folders);
  writeNewFiles(files, 'Edit that file, or remove it to get the built-in back.');

  noteUnlikeGateway(project);
  const written = [...files.keys()].map(displayPath);
  const isFound = project.folders.sections === sections && !named;
  const flag = isFound
    ? ''
    : `\nAdd --sections ${displayPath(sections)} to each command, since no config beside it brings it in.`;
  const extend = 'To add to a built-in, and still get its later versions, replace its text there with {{> super}}.';
  writeResult(`${written.map((file) => `wrote ${file}\n`).join('')}
Next: edit ${written.at(-1)}. ${nextCommand('watch --serve', flags)} shows each save, and ${nextCommand('explain', flags)} what it costs.${flag}
${extend}
`);
  return 0;
};
