import { type Diagnostic, warning } from '../../base/diagnostics.js';
import { nearest } from '../../base/nearest.js';
import { placeOf, valueAt } from '../../data/tree.js';
import { configDefaults } from '../../generated/defaults.js';
import { isTruthy } from '../../template/helpers.js';
import { parse } from '../../template/parse.js';
import type { Section } from '../../template/sections.js';
import { builtinOf } from '../../template/source.js';
import { partsOf } from '../parts.js';
import type { Trial } from '../scenarios.js';
import { proseOf } from './prose.js';
import { liveSections, type Rule, type Subject, toolsInUse } from './subject.js';

/** A name in backticks, before the word "tool", or with an underscore. A bare `read` is just a word. */
const TOOL_MENTION = /(?<=`)[\w-]+(?=[` (])|\b[\w-]+(?= tool\b)|(?<![\w.-])[a-z]+(?:_[a-z]+)+(?![\w-]|\.\w)/g;
const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\\.?';
const DATE_OR_TIME = new RegExp(
  [
    '\\b\\d{4}-\\d\\d-\\d\\d(?!\\d)',
    '\\b\\d\\d?[/.]\\d\\d?[/.]\\d{4}\\b',
    `\\b${MONTH} \\d\\d?(?:st|nd|rd|th)?,? \\d{4}\\b`,
    `\\b\\d\\d? ${MONTH} \\d{4}\\b`,
    '(?<![\\w:+-])(?:[01]?\\d|2[0-3]):[0-5]\\d\\b',
  ].join('|'),
);
/** These are objects or names that every run has. */
const ALWAYS_TRUE = [
  'agent',
  'mode',
  'settings',
  'tools',
  'session',
  'session.kind',
  'files',
  'skills',
  'provider',
  'vars',
  'turn',
];

export const toolWithoutCondition: Rule = (subject) => {
  const tools = new Set([...toolsInUse(subject), ...configDefaults.prompt.tools, 'update_plan']);
  return liveSections(subject.project)
    .flatMap((section) => proseOf(section, subject.project.catalog))
    .flatMap(({ text, guards, placeOf: at }) =>
      [...text.matchAll(TOOL_MENTION)]
        .filter(([tool]) => tools.has(tool) && !guards.has(`tools.${tool}`))
        .map(({ 0: tool, index }) =>
          warning('tool-unguarded', `The tool "${tool}" is named even when a run does not have it.`, {
            ...at(index),
            hint: `Put the line inside {{#if tools.${tool}}}…{{/if}}, or add tools.${tool} to the section's "when".`,
          }),
        ),
    );
};

export const dateInStableSection: Rule = ({ project, trials }) => {
  const printed = trials.map(ownStableTexts);
  return liveSections(project)
    .filter(({ meta }) => meta.cache === 'stable')
    .flatMap((section) => {
      const written = proseOf(section, project.catalog).flatMap(({ text, placeOf: at }) => {
        const match = DATE_OR_TIME.exec(text);
        return match ? { date: match[0], place: at(match.index) } : [];
      });
      // One may also come in through a variable or a plugin.
      const date = printed.map((texts) => DATE_OR_TIME.exec(texts.get(section) ?? '')?.[0]).find(Boolean);
      return written.length === 0 && date ? [{ date, place: { file: section.source.file } }] : written;
    })
    .map(({ date, place }) =>
      warning(
        'stable-date',
        `A stable section has the date or time "${date}". It will go stale, or break the cache each time it changes.`,
        {
          ...place,
          hint: 'For the current date, use {{turn.date}} in a section with cache: dynamic.',
        },
      ),
    );
};

/** Each stable section's text, without the files, skills, paths and model ids in it, whose dates are only data. */
function ownStableTexts({ compiled: { prompt, session } }: Trial): Map<Section, string> {
  const { stable, draft } = session;
  const { workspace = '', model = '', settings } = stable.context;
  const names = [workspace, model, ...settings.aliases.map((alias) => alias.model)];
  const data = [...stable.files.flatMap(({ text, file }) => [text, file.path]), stable.skills.text, ...names];
  const texts = new Map(partsOf(prompt).map(({ id, text }) => [id, text]));
  const without = (text: string): string =>
    data.reduce((rest, piece) => (piece ? rest.replace(piece, '') : rest), text);
  return new Map(
    draft.catalog.sections[draft.run.harness].map((section) => [section, without(texts.get(section.id) ?? '')]),
  );
}

export const sectionThatNeverAppears: Rule = (subject) =>
  liveSections(subject.project)
    .filter(({ origin }) => origin !== 'builtin')
    .flatMap((section) => {
      const found = whyNever(section, subject);
      if (!found) return [];
      const place = { file: section.source.file, ...placeOf(section.meta, [found.key]) };
      return warning('section-unreachable', `The section can never appear: ${found.cause}.`, {
        ...place,
        hint: found.hint ?? 'Change its front matter, or set enabled: false if that is what you mean.',
      });
    });

function whyNever(
  { meta, source, origin }: Section,
  subject: Subject,
): { key: string; cause: string; hint?: string } | undefined {
  const { when = [], unless = [] } = meta;
  if (meta.promptModes.length === 0) return { key: 'promptModes', cause: 'it lists no mode' };
  if (meta.models?.length === 0) return { key: 'models', cause: 'it lists no model' };
  const both = when.find((path) => unless.some((other) => path === other || path.startsWith(`${other}.`)));
  if (both) return { key: 'unless', cause: `${both} cannot be true while its "unless" is false` };
  const always = unless.find((path) => ALWAYS_TRUE.includes(path));
  if (always) return { key: 'unless', cause: `${always} is always true` };
  // An edited built-in may well wait for a tool or a setting that is yet to come.
  if (origin !== 'added') return undefined;
  if (parse(source).body.trim() === '') {
    return { key: 'order', cause: 'it has no text', hint: 'Write its text below the front matter.' };
  }

  const tools = toolsInUse(subject);
  const tool = when
    .map((path) => /^tools\.(.+)/.exec(path)?.[1])
    .find((name) => name !== undefined && !tools.has(name));
  if (tool) {
    const meant = nearest(tool, tools);
    const hint = meant ? `Did you mean "${meant}"?` : 'Add the tool to prompt.tools, or to a scenario.';
    return { key: 'when', cause: `neither prompt.tools nor a scenario has the tool "${tool}"`, hint };
  }
  const isSet = (path: string): boolean =>
    subject.trials.some(({ compiled }) => isTruthy(valueAt(compiled.session.stable.context, path.split('.'))));
  const unset = when.find((path) => /^(settings|product)\./.test(path) && subject.trials.length > 0 && !isSet(path));
  return unset === undefined
    ? undefined
    : { key: 'when', cause: `the config leaves ${unset} unset`, hint: 'Set it, or remove the condition.' };
}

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
