import { keysOf } from '../../core/data/schema.js';
import type { Catalog } from '../../core/template/catalog.js';
import { compileToJavaScript } from '../../core/template/handlebars.js';
import type { Section } from '../../core/template/sections.js';
import type { Template } from '../../core/template/source.js';
import { isSection } from '../../core/template/source.js';
import type { BuiltCatalog, BuiltSection, BuiltTemplate } from '../../edge/built.js';
import { templatesSchema } from '../../generated/schemas.js';

/** A checked catalog as plain data, and the JavaScript of each template that it refers to. */
export function precompileCatalog(catalog: Catalog): { catalog: BuiltCatalog; specs: string[] } {
  const specs: string[] = [];
  const precompile = (template: Template): BuiltTemplate => ({
    ...withoutCode(template),
    spec: specs.push(javaScriptOf(template)) - 1,
    ...(template.original && { original: precompile(template.original) }),
  });
  const sectionOf = ({ template, source: _source, render: _render, disabled, ...section }: Section): BuiltSection => {
    // The description is for the project's authors, and the other two have become `conditions`.
    const { description: _description, when: _when, unless: _unless, ...meta } = section.meta;
    return {
      ...section,
      meta,
      ...(disabled ? { disabled, template: withoutCode(template) } : { template: precompile(template) }),
    };
  };

  const {
    sections,
    templates,
    render: _render,
    context: _context,
    checked: _checked,
    diagnostics: _diagnostics,
    ...rest
  } = catalog;
  const byHarness = Object.entries(sections).map(([harness, own]) => [harness, own.map(sectionOf)]);
  const used = usedPartials(catalog);
  const others = [...templates]
    .filter(([, one]) => !isSection(one))
    .map(([name, one]) => [name, used.has(name) ? precompile(one) : withoutCode(one)]);
  return {
    catalog: { ...rest, sections: Object.fromEntries(byHarness), templates: Object.fromEntries(others) },
    specs,
  };
}

/** The templates that the compiler calls by name, and all that they or the enabled sections include. */
function usedPartials({ sections, templates, checked }: Catalog): Set<string> {
  const fullName = (name: string): string => `templates/${name}`;
  // A module has no skills to list.
  const called = keysOf(templatesSchema())
    .filter((name) => !name.startsWith('skills-'))
    .map(fullName);
  const enabled = Object.values(sections).flatMap((own) => own.filter(({ disabled }) => !disabled));
  const roots = [...called.flatMap((name) => templates.get(name) ?? []), ...enabled.map(({ template }) => template)];
  const included = roots.flatMap(({ source, precompiled }) => (checked.get(source) ?? precompiled)?.partials ?? []);
  return new Set([...called, ...included.map(fullName)]);
}

function withoutCode({ source, precompiled }: Template): BuiltTemplate {
  return { label: source.label, bodyLines: (precompiled ?? source.parsed()).bodyLines };
}

/** A built-in's code is in the command already, and minified. */
function javaScriptOf({ precompiled, source }: Template): string {
  return precompiled?.spec.toString() ?? `()=>(${compileToJavaScript(source.parsed().ast)})`;
}
