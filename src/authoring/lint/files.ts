import os from 'node:os';
import path from 'node:path';
import { warning } from '../../core/base/diagnostics.js';
import { lineAt } from '../../core/base/text.js';
import { Disk } from '../../node/disk.js';
import { localMentionsIn } from '../../node/imports.js';
import { expandHome } from '../../node/written-paths.js';
import { type Rule, sentFiles } from './subject.js';

export const fileThatIsOnlyAComment: Rule = (subject) =>
  sentFiles(subject)
    // An agent's task list is switched off by leaving only a comment in it, and such lists are dynamic.
    .filter(({ text, rule }) => rule.cache !== 'dynamic' && text.includes('<!--'))
    .filter(({ text }) => /^\s*(#+ .*\s*)?$/.test(text.replace(/<!--.*?(-->|$)/gs, '')))
    .map(({ path: name, hostPath }) =>
      warning('file-only-comment', `${name} has nothing but a comment, which the model is sent as its text.`, {
        file: hostPath,
        hint: 'Write its text outside <!-- and -->, or empty the file.',
      }),
    );

export const importWhereImportsAreOff: Rule = (subject) => {
  const disk = new Disk();
  const files = sentFiles(subject);
  const sent = new Set(files.map(({ hostPath }) => disk.follow(hostPath)));
  // The message would quote a private file, and what an agent notes down there is not meant as an import.
  const readers = files.filter(({ rule, isOnDisk }) => isOnDisk && !rule.imports && !rule.private);
  return readers.flatMap(({ path: name, text, hostPath }) =>
    localMentionsIn(text)
      .filter((mention) => {
        const target = disk.follow(path.resolve(path.dirname(hostPath), expandHome(mention.path, os.homedir)));
        return !sent.has(target) && (mention.isFileName || disk.stat(target)?.isFile());
      })
      .map((mention) =>
        warning('import-ignored', `@${mention.path} brings no file in, since imports are off for ${name}.`, {
          file: hostPath,
          line: lineAt(text, Math.max(0, text.indexOf(`@${mention.path.split(' ')[0]}`))),
          hint: `Add { path: ${name}, imports: true } to prompt.files. If the model should open it itself, remove the @.`,
        }),
      ),
  );
};
