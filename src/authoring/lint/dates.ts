import { warning } from '../../core/base/diagnostics.js';
import type { Segment } from '../../core/prompt.js';
import { sectionsOf } from '../../core/segments.js';
import type { Section } from '../../core/template/sections.js';
import type { Case } from '../scenarios.js';
import { proseOf, valuesOf } from './prose.js';
import { liveSections, type Rule } from './subject.js';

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

export const dateInStableSection: Rule = ({ project, cases }) => {
  const printed = cases.map(ownStableTexts);
  return liveSections(project)
    .filter(({ meta }) => meta.cache === 'stable')
    .flatMap((section) => {
      const written = proseOf(section, project.catalog).flatMap(({ text, placeOf }) => {
        const match = DATE_OR_TIME.exec(text);
        return match ? { date: match[0], place: placeOf(match.index) } : [];
      });
      // One may also come in through a variable or a plugin.
      const date = printed.map((texts) => DATE_OR_TIME.exec(texts.get(section) ?? '')?.[0]).find(Boolean);
      return written.length === 0 && date ? [{ date, place: { file: section.source.file } }] : written;
    })
    .map(({ date, place }) => {
      const message = `A stable section has the date or time "${date}". It will go stale, or break the cache each time it changes.`;
      const hint = 'For the current date, use {{turn.date}} in a section with cache: dynamic and when: [turn.date].';
      return warning('stable-date', message, { ...place, hint });
    });
};

const FROM_THE_TIME = ['turn.now', 'turn.date', 'turn.weekday'];

export const dateWithoutCondition: Rule = ({ project }) =>
  liveSections(project)
    .flatMap((section) => valuesOf(section, project.catalog))
    .filter(({ path, guards }) => FROM_THE_TIME.includes(path) && !FROM_THE_TIME.some((one) => guards.has(one)))
    .map(({ path, place }) =>
      warning('date-unguarded', `${path} prints nothing on a turn without turn.now.`, {
        ...place,
        hint: `Put the line inside {{#if ${path}}}…{{/if}}, or add ${path} to the section's "when".`,
      }),
    );

/** Each stable section's text, without the files, skills, paths and model ids in it, whose dates are only data. */
function ownStableTexts({ compiled: { prompt, session } }: Case): Map<Section, string> {
  const { catalog, run, stable } = session;
  const names = [
    String(stable.context.workspace ?? ''),
    run.model,
    ...run.settings.aliases.map((alias) => alias.model),
  ];
  const isData = ({ origin }: Segment): boolean => origin.kind === 'file' || origin.kind === 'skill';
  const texts = new Map(sectionsOf(prompt.segments.filter((one) => !isData(one))).map(({ id, text }) => [id, text]));
  const roots = new Set(session.skills.eligible.map(({ root }) => root));
  const without = (text: string): string =>
    [...roots, ...names].reduce<string>((rest, name) => (name ? rest.replace(name, '') : rest), text);
  return new Map(catalog.sections[run.harness]?.map((section) => [section, without(texts.get(section.id) ?? '')]));
}
