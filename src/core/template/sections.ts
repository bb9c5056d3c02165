import { sectionContract } from '../../generated/contracts.js';
import type { SectionMeta, Settings } from '../../generated/types.js';
import { type Diagnostic, error, type Place, warning } from '../base/diagnostics.js';
import { groupBy } from '../base/lists.js';
import { modeNames } from '../base/modes.js';
import { nearest, suggest } from '../base/nearest.js';
import type { Schema } from '../data/schema.js';
import { merge, placeOf } from '../data/tree.js';
import { validate } from '../data/validate.js';
import type { Render } from './runtime.js';
import { lookUp } from './shapes.js';
import type { Source, Template } from './source.js';

/** One path of `when` or `unless`. */
export interface Condition {
  readonly keys: readonly string[];
  readonly wanted: boolean;
  readonly setting?: string;
}

export interface Section {
  readonly id: string;
  /** The folder under `sections/` of the harness that it belongs to. Empty for the default one. */
  readonly folder: string;
  readonly template: Template;
  readonly source: Source;
  readonly standing: 'builtin' | 'override' | 'added';
  readonly meta: SectionMeta;
  readonly conditions: readonly Condition[];
  /** Why no run has it. */
  readonly disabled?: string;
  /** The settings and facts that decide what it prints. */
  readonly settings: readonly string[];
  readonly render: Render;
}

const MOST_BREAKPOINTS = 2;

const NO_FRONT_MATTER: Diagnostic = {
  code: 'section-key-missing',
  severity: 'error',
  message: 'A new section needs front matter with order, cache and promptModes.',
  hint: 'Open the file with these five lines: ---, order: 500, cache: stable, promptModes: [full], ---.',
};

/** `sections/a/b` is the section `b` in the folder `a`. */
export function identify(name: string): { id: string; folder: string } {
  const slash = name.lastIndexOf('/');
  return { id: name.slice(slash + 1), folder: name.slice('sections/'.length, Math.max(slash, 'sections/'.length)) };
}

/** A section's front matter over that of the built-in it replaces. Undefined if it is invalid. */
export function readMeta(
  template: Template,
  builtinIds: readonly string[],
  diagnostics: Diagnostic[],
): SectionMeta | undefined {
  const { source, original, precompiled } = template;
  if (precompiled) return precompiled.meta as SectionMeta;
  const { meta: own, body } = source.parsed();
  if (!own) return undefined;
  const inherited = original && (original.precompiled ?? original.source.parsed()).meta;
  const meta = merge(inherited, own) as SectionMeta;
  const faults = Object.keys(meta).length > 0 ? validate(sectionContract, meta) : [NO_FRONT_MATTER];
  const meant = faults.length > 0 && !original ? nearest(identify(source.name).id, builtinIds) : undefined;
  for (const fault of faults) {
    const rename =
      meant && fault.code === 'section-key-missing' ? ` To change the built-in, name the file ${meant}.hbs.` : '';
    diagnostics.push({ file: source.file, line: 1, column: 1, ...fault, hint: fault.hint && fault.hint + rename });
  }
  if (faults.length === 0 && original && meta.enabled !== false && body.trim() === '') {
    diagnostics.push(
      warning('section-empty', 'The section has no text, so it replaces the built-in with nothing.', {
        file: source.file,
        hint: 'Write {{> super}} to keep the built-in text, or enabled: false to remove the section.',
      }),
    );
  }
  return faults.length === 0 ? meta : undefined;
}

export function readConditions(
  meta: SectionMeta,
  source: Source,
  context: Schema,
  diagnostics: Diagnostic[],
): Condition[] {
  return (['when', 'unless'] as const).flatMap((key) =>
    (meta[key] ?? []).map((path, index) => {
      const keys = path.split('.');
      const found = lookUp(context, keys, meta.cache === 'stable');
      if (found.fault) {
        const { code, hint } = found.fault;
        const isInherited = placeOf(meta, [key]).file !== source.file;
        const message =
          found.fault.message + (isInherited ? ` It is in the built-in's "${key}", which this file inherits.` : '');
        diagnostics.push(error(code, message, { ...placeOfKey(source, meta, [key, String(index)]), hint }));
      }
      return { keys, wanted: key === 'when', setting: found.fault ? undefined : found.setting };
    }),
  );
}

export function checkPromptModes(meta: SectionMeta, source: Source, modes: Settings['modes']): Diagnostic[] {
  const names = modeNames(modes);
  return meta.promptModes.flatMap((written, index) => {
    const mode = written.replace(/^!/, '');
    if (names.includes(mode)) return [];
    return error('section-invalid', `promptModes[${index}] must be ${names.join(' | ')}, but is "${mode}".`, {
      ...placeOfKey(source, meta, ['promptModes', String(index)]),
      hint: `${suggest(mode, names)} Declare a mode of your own under prompt.modes in the config.`,
    });
  });
}

/** Each surface is rendered by itself, so it cannot know what another has put in a slot. */
export function checkSlots(sections: readonly Section[]): Diagnostic[] {
  const variants = sections.filter(({ meta, disabled }) => meta.slot !== undefined && !disabled);
  return [...groupBy(variants, ({ meta }) => meta.slot ?? '')].flatMap(([slot, [first, ...others]]) =>
    others
      .filter(({ meta }) => meta.cache !== first.meta.cache)
      .map(({ meta, source }) =>
        error('section-invalid', `It shares the slot "${slot}" with ${first.id}, whose cache is ${first.meta.cache}.`, {
          ...placeOfKey(source, meta, ['cache']),
          hint: 'Give all the sections of a slot the same cache.',
        }),
      ),
  );
}

export function checkBreakpoints(sections: readonly Section[]): Diagnostic[] {
  const marked = sections.filter(({ meta, disabled }) => meta.breakpoint && !disabled);
  const stable = marked.filter(({ meta }) => meta.cache === 'stable');
  return marked.flatMap(({ meta, source, standing }) => {
    const place = placeOfKey(source, meta, ['breakpoint']);
    if (meta.cache !== 'stable') {
      const hint = 'Remove it, or use cache: stable.';
      return error('breakpoint-dynamic', `A ${meta.cache} section is not cached, so it cannot start a cache block.`, {
        ...place,
        hint,
      });
    }
    if (stable.length <= MOST_BREAKPOINTS || standing === 'builtin') return [];
    const ids = stable.map(({ id }) => id).join(', ');
    const message = `At most ${MOST_BREAKPOINTS} sections may have a breakpoint, but these do: ${ids}.`;
    return error('breakpoint-excess', message, {
      ...place,
      hint: 'Providers allow four cache marks in a request. Remove one.',
    });
  });
}

/** A key that is inherited from the built-in has no line of its own, so the file's first line stands in. */
function placeOfKey({ file }: Source, meta: SectionMeta, path: readonly string[]): Place {
  return { file, line: 1, column: 1, ...placeOf(meta, path) };
}
