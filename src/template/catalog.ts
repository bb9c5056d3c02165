import { collecting, type Diagnostic, error, throwIfErrors, withoutRepeats } from '../base/diagnostics.js';
import { suggest } from '../base/nearest.js';
import { byCodePoint } from '../base/text.js';
import type { Schema } from '../data/schema.js';
import { placeOf } from '../data/tree.js';
import { templatesSchema } from '../generated/schemas.js';
import type { SectionMeta, Settings, TemplateInputs } from '../generated/types.js';
import { type Checked, check } from './check.js';
import { parse } from './parse.js';
import { linker, type Render } from './runtime.js';
import { checkBreakpoints, type Harness, identify, readConditions, readMeta, type Section } from './sections.js';
import { contextShape } from './shapes.js';
import { isSection, type Precompiled, type Source, type Template } from './source.js';

/** Renders one of the templates that the compiler calls by name. */
export type RenderTemplate = <Name extends keyof TemplateInputs>(name: Name, input: TemplateInputs[Name]) => string;

/** Every section and template of a project, checked and ready to render. */
export interface Catalog {
  /** Each harness's sections, in the order of the prompt. */
  readonly sections: Readonly<Record<Harness, readonly Section[]>>;
  readonly render: RenderTemplate;
  /** Every section and template by name, such as `sections/safety`. */
  readonly templates: ReadonlyMap<string, Template>;
  /** What the check found out about those that were not precompiled. */
  readonly checked: ReadonlyMap<string, Checked>;
  readonly diagnostics: readonly Diagnostic[];
}

export interface CatalogSources {
  readonly builtins: readonly Source[];
  readonly own: readonly Source[];
  readonly precompiled: Readonly<Record<string, Precompiled>>;
}

/** Lays a user's sections and templates over the built-ins, and checks them. Throws with every fault found. */
export function buildCatalog(sources: CatalogSources, settings: Pick<Settings, 'builtins' | 'vars'>): Catalog {
  const diagnostics: Diagnostic[] = [];
  const templates = overlay(sources);
  const partials = new Map<string, Template>();
  for (const [name, template] of templates) {
    if (name.startsWith('templates/')) partials.set(name.slice('templates/'.length), template);
  }
  const link = linker(partials);
  const context = contextShape(settings.vars);
  const checked = new Map<string, Checked>();

  /** The build has checked a built-in already, unless it or one of its partials has changed. */
  const verify = (template: Template, shape: Schema, isStable: boolean): readonly string[] => {
    const { precompiled, source } = template;
    if (precompiled?.partials.every((name) => partials.get(name)?.precompiled)) return precompiled.settings;
    const result = collecting(diagnostics, () => check(template, shape, isStable, partials));
    if (result) checked.set(source.name, result);
    diagnostics.push(...(result?.diagnostics ?? []));
    return result?.settings ?? [];
  };

  const builtinIds = sources.builtins.filter(isSection).map(({ name }) => identify(name).id);
  const own = new Set(sources.own);
  const sections: Section[] = [];
  for (const template of templates.values()) {
    const { source } = template;
    if (!isSection(source)) {
      if (!template.precompiled) collecting(diagnostics, () => parse(source));
      continue;
    }
    const meta = collecting(diagnostics, () => readMeta(template, builtinIds, diagnostics));
    if (!meta) continue;
    const { id, harness } = identify(source.name);
    const origin = originOf(template, own);
    const disabled = whyDisabled(id, meta, origin, settings.builtins);
    sections.push({
      id,
      harness,
      source,
      origin,
      meta,
      disabled,
      conditions: disabled ? [] : readConditions(meta, source, context, diagnostics),
      settings: disabled ? [] : verify(template, context, meta.cache === 'stable'),
      render: link(template),
    });
  }

  const renderers = new Map<string, Render>();
  for (const [name, shape] of Object.entries(templatesSchema().properties ?? {})) {
    const template = partials.get(name);
    if (!template) continue;
    // The schemas leave out the one input that is a section's whole context.
    verify(template, shape.type === undefined ? context : shape, false);
    renderers.set(name, link(template));
  }

  sections.sort(byPosition);
  const of = (harness: Harness): Section[] => sections.filter((section) => section.harness === harness);
  const byHarness = { default: of('default'), codex: of('codex') };
  diagnostics.push(...Object.values(byHarness).flatMap(checkBreakpoints), ...checkKept(settings.builtins, builtinIds));
  throwIfErrors(withoutRepeats(diagnostics));
  const render: RenderTemplate = (name, input) => renderers.get(name)?.(input) ?? '';
  return { sections: byHarness, render, templates, checked, diagnostics };
}

function overlay({ builtins, own, precompiled }: CatalogSources): Map<string, Template> {
  const templates = new Map<string, Template>();
  for (const source of [...builtins, ...own]) {
    const built = precompiled[source.name];
    const original = templates.get(source.name);
    templates.set(source.name, { source, original, precompiled: built?.text === source.text ? built : undefined });
  }
  return templates;
}

function originOf({ source, original }: Template, own: ReadonlySet<Source>): Section['origin'] {
  if (original) return 'override';
  return own.has(source) ? 'added' : 'builtin';
}

function whyDisabled(
  id: string,
  meta: SectionMeta,
  origin: Section['origin'],
  kept: Settings['builtins'],
): string | undefined {
  if (meta.enabled === false) return 'Its front matter has enabled: false.';
  const isKept = origin !== 'builtin' || kept === 'all' || (kept === 'plain' ? meta.plain : kept.includes(id));
  return isKept ? undefined : 'prompt.builtins does not keep it.';
}

function checkKept(kept: Settings['builtins'], builtinIds: readonly string[]): Diagnostic[] {
  if (!Array.isArray(kept)) return [];
  return kept.flatMap((id, index) => {
    if (builtinIds.includes(id)) return [];
    return error('config-invalid', `prompt.builtins names "${id}", which is not a built-in section.`, {
      ...placeOf(kept, [String(index)], [id]),
      hint: suggest(id, [...new Set(builtinIds)]),
    });
  });
}

function byPosition(a: Section, b: Section): number {
  const side = Number(a.meta.cache === 'dynamic') - Number(b.meta.cache === 'dynamic');
  return side || a.meta.order - b.meta.order || byCodePoint(a.id, b.id);
}
