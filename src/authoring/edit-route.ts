import { isBuiltinLabel } from '../core/template/source.js';
import type { DiskProject } from '../node/project.js';
import type { DiskCompiled } from '../node/store.js';
import { ejectFolders, isSourceFolder } from './eject.js';

/** How to change a built-in: by the command that copies it out or, in promptc's own source, in its file. */
export type EditRoute = { readonly command: string } | { readonly file: string };

/** For the built-in with this label. `flags` are those that lead a command to the project. */
export function editRoute(label: string, project: DiskProject, flags: readonly string[]): EditRoute | undefined {
  const { templates } = project.catalog;
  const template = [...templates.values()].find(({ source }) => source.label === label);
  if (!template) return undefined;
  const { name, source } = template;
  if (isSourceFolder(ejectFolders(project, project.folders.sections), project.catalog)) return { file: source.file };
  const id = name.replace(/^\w+\//, '');
  const isAmbiguous = name !== `sections/${id}` && templates.has(`sections/${id}`);
  return { command: commandLine(['eject', isAmbiguous ? name : id, ...flags]) };
}

/** The route to one of the built-in sections that a prompt has, if it has any. */
export function exampleRoute({ prompt, project }: DiskCompiled, flags: readonly string[]): EditRoute | undefined {
  const builtIns = prompt.sections.filter(({ source, status }) => status === 'included' && isBuiltinLabel(source));
  const example = builtIns.find(({ id }) => id === 'safety') ?? builtIns[0];
  return example && editRoute(example.source, project, flags);
}

/** A promptc command, as it is typed in a shell. */
export function commandLine(words: readonly string[]): string {
  return ['promptc', ...words].map(shellWord).join(' ');
}

function shellWord(word: string): string {
  if (/^[\w./:@-]+$/.test(word)) return word;
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}
