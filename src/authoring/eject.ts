import path from 'node:path';
import { fail } from '../base/diagnostics.js';
import { suggest } from '../base/nearest.js';
import type { Catalog } from '../template/catalog.js';
import { builtinOf, type Source } from '../template/source.js';

export interface Folders {
  readonly sections: string;
  readonly templates: string;
}

/** A section that two harnesses share has nothing but this. */
const ONLY_A_PARTIAL = /\n---\n\{\{> ([\w-]+)\}\}\n$/;

/** The copies to make of a built-in, by their absolute paths. The last one has the text to edit. */
export function ejectedFiles(typed: string, { templates }: Catalog, folders: Folders): Map<string, string> {
  const builtIns = new Map<string, Source>();
  for (const [name, template] of templates) {
    const builtIn = builtinOf(template);
    if (builtIn) builtIns.set(name, builtIn);
  }
  const id = typed.toLowerCase().replace(/\.hbs$/, '');
  const source = builtIns.get(`sections/${id}`) ?? builtIns.get(`templates/${id}`) ?? builtIns.get(id);
  if (!source) {
    const isCodex = (name: string): boolean => name.includes('codex/');
    const ids = [...builtIns.keys()]
      .filter((name) => isCodex(name) === isCodex(id))
      .map((name) => name.replace(/^\w+\//, ''));
    return fail('section-unknown', `There is no built-in "${typed}".`, { hint: suggest(id, [...new Set(ids)]) });
  }
  const partial = builtIns.get(`templates/${ONLY_A_PARTIAL.exec(source.text)?.[1]}`);
  const ownFile = ({ name }: Source): string | undefined => {
    const template = templates.get(name);
    return template?.original && template.source.file;
  };
  const targetOf = ({ name }: Source): string => {
    const [kind, ...rest] = `${name}.hbs`.split('/');
    return path.join(folders[kind as keyof Folders], ...rest);
  };
  const copies = partial && !ownFile(partial) ? [source, partial] : [source];
  // The user's own copy may have another letter case, and must be the one that is refused.
  return new Map(copies.map((one) => [ownFile(one) ?? targetOf(one), one.text]));
}
