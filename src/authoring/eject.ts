import path from 'node:path';
import { fail } from '../core/base/diagnostics.js';
import { suggest } from '../core/base/nearest.js';
import type { Catalog } from '../core/template/catalog.js';
import { builtinOf, isSection, type Source } from '../core/template/source.js';
import { Disk } from '../node/disk.js';
import { isInside } from '../node/paths.js';
import type { DiskProject } from '../node/project.js';
import { projectFolder } from './scenarios.js';

export interface Folders {
  readonly sections: string;
  readonly templates: string;
}

/** A section that two harnesses share has nothing but this. */
const ONLY_A_PARTIAL = /\n---\n\{\{> ([\w-]+)\}\}\n$/;

/** Where copies go. `named` is the folder of --sections. */
export function ejectFolders(project: DiskProject, named?: string): Folders {
  const sections = named ?? path.join(projectFolder(project), 'sections');
  return { sections, templates: path.join(path.dirname(sections), 'templates') };
}

/** In a clone of promptc, the folder that copies would go to is the one that the built-ins come from. */
export function isSourceFolder({ sections }: Folders, { templates }: Catalog): boolean {
  const disk = new Disk();
  const builtIn = [...templates.values()].map(builtinOf).find((source) => source && isSection(source));
  return builtIn !== undefined && isInside(disk.follow(sections), disk.follow(builtIn.file));
}

/** The copies to make of a built-in, by their absolute paths. The last one has the text to edit. */
export function ejectedFiles(typed: string, catalog: Catalog, folders: Folders): Map<string, string> {
  const { templates } = catalog;
  const builtIns = new Map<string, Source>();
  for (const [name, template] of templates) {
    const builtIn = builtinOf(template);
    if (builtIn) builtIns.set(name, builtIn);
  }
  const id = typed.toLowerCase().replace(/\.hbs$/, '');
  const name = [`sections/${id}`, `templates/${id}`, id].find((one) => builtIns.has(one));
  if (name === undefined) {
    const ids = [...builtIns.keys()]
      .map((one) => one.replace(/^\w+\//, ''))
      .filter((one) => one.includes('/') === id.includes('/'));
    return fail('section-unknown', `There is no built-in "${typed}".`, { hint: suggest(id, [...new Set(ids)]) });
  }
  if (isSourceFolder(folders, catalog)) {
    const hint = 'Edit this file itself, or run the command in a project of your own.';
    fail('file-exists', "This is promptc's own source, so nothing was copied.", {
      file: builtIns.get(name)?.file,
      hint,
    });
  }
  const textOf = (one: string): string => builtIns.get(one)?.ejected ?? builtIns.get(one)?.text ?? '';
  const ownFile = (one: string): string | undefined => {
    const template = templates.get(one);
    return template?.original && template.source.file;
  };
  const targetOf = (one: string): string => {
    const [kind, ...rest] = `${one}.hbs`.split('/');
    return path.join(folders[kind as keyof Folders], ...rest);
  };
  const partial = `templates/${ONLY_A_PARTIAL.exec(textOf(name))?.[1]}`;
  const copies = builtIns.has(partial) && !ownFile(partial) ? [name, partial] : [name];
  // The user's own copy may have another letter case, and must be the one that is refused.
  return new Map(copies.map((one) => [ownFile(one) ?? targetOf(one), textOf(one)]));
}
