import { type Diagnostic, warning } from '../../base/diagnostics.js';
import { globMatcher, isGlob } from '../../base/globs.js';
import { nearest, suggest } from '../../base/nearest.js';
import { placeOf } from '../../data/tree.js';
import { normalizePath } from '../../load/file-table.js';
import { builtinOf } from '../../template/source.js';
import type { Rule } from './subject.js';

export const nearlyAnOverride: Rule = ({ project }) => {
  const templates = [...project.catalog.templates.values()];
  const builtIn = templates.filter(builtinOf).map(({ source }) => source.name);
  return templates.flatMap((template): Diagnostic | [] => {
    const { name, file } = template.source;
    const folder = name.slice(0, name.lastIndexOf('/') + 1);
    const id = name.slice(folder.length);
    const siblings = builtIn.filter((other) => other.startsWith(folder)).map((other) => other.slice(folder.length));
    const meant = builtinOf(template) ? undefined : nearest(id, siblings, id.length < 6 ? 1 : 2);
    if (meant === undefined) return [];
    return warning('override-misnamed', `"${id}" is added beside the built-in "${meant}", and does not replace it.`, {
      file,
      hint: `To replace it, name the file ${meant}.hbs. Otherwise give it a name that differs more.`,
    });
  });
};

export const globThatMatchesNothing: Rule = ({ project, trials }) => {
  if (trials.length === 0) return [];
  const paths = trials.flatMap(({ compiled }) => compiled.session.draft.files.map(({ path }) => path));
  return project.config.prompt.files
    .filter(({ path, optional }) => isGlob(path) && !optional && !path.startsWith('!'))
    .filter(({ path }) => !paths.some(globMatcher(normalizePath(path))))
    .map((entry) =>
      warning('name-unmatched', `No file matches "${entry.path}" of prompt.files.`, {
        ...placeOf(entry, ['path'], [entry.path]),
        hint: 'Check the glob, or mark it optional.',
      }),
    );
};

export const skillThatDoesNotExist: Rule = ({ project, trials }) => {
  const found = [...new Set(trials.flatMap(({ compiled }) => compiled.prompt.skills.map(({ name }) => name)))];
  const allowed = new Set(trials.flatMap(({ compiled }) => compiled.session.draft.run.settings.skills.allow ?? []));
  return [...allowed]
    .filter((name) => !found.includes(name))
    .map((name) =>
      warning('name-unmatched', `An agent's skills list names "${name}", but there is no such skill.`, {
        file: project.configFile ?? project.openclaw?.configFile,
        hint: suggest(name, found),
      }),
    );
};
