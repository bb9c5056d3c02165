import { ANY, childOf, type Schema } from '../../core/data/schema.js';
import type { Catalog } from '../../core/template/catalog.js';
import { contextShape, lookUp, withKeys } from '../../core/template/shapes.js';
import { isSection, type Template } from '../../core/template/source.js';
import { configSchema, contextSchema, factsSchema, sectionSchema } from '../../generated/described-schemas.js';
import type { DiskProject } from '../../node/project.js';
import { toolsInUse } from '../lint/subject.js';
import { type Case, isScenarioOf } from '../scenarios.js';
import { type CursorWord, valuesOf, variablesOf } from './choices.js';
import { isOtherFactsFile, isSamePath, templateIn } from './roles.js';
import { wordInTag } from './tag-words.js';
import { type MoreValues, wordInYaml } from './yaml-words.js';

/** A place in an open file, whose line ends are `\n`. */
export interface Cursor {
  readonly file: string;
  readonly text: string;
  readonly offset: number;
}

/** The opening line and the keys of front matter, closed or not yet. */
const FRONT_MATTER = /^\s*---.*\n(?:(?!---).*(?:\n|$))*/;

/** What may stand at the cursor, by what its file is to the project. */
export function wordAtCursor(cursor: Cursor, project: DiskProject, cases: readonly Case[]): CursorWord | undefined {
  const { file, text, offset } = cursor;
  const described = contextShape(project.declared, project.preset, contextSchema());
  const catalog = { ...project.catalog, context: withTools(described, toolsInUse({ project, cases })) };
  const template = templateIn(project, file);
  if (template) return wordInTemplate(cursor, template, catalog);
  if (!/\.ya?ml$/i.test(file)) return undefined;
  if (project.configFile && isSamePath(project.configFile, file)) return wordInYaml(text, offset, configSchema());
  if (!isScenarioOf(project, file) && !isOtherFactsFile(project, file, text)) return undefined;
  return wordInYaml(text, offset, factsShape(catalog.context));
}

function wordInTemplate({ text, offset }: Cursor, template: Template, catalog: Catalog): CursorWord | undefined {
  const section = Object.values(catalog.sections)
    .flat()
    .find((one) => one.template === template);
  const isStable = (section?.meta ?? template.source.parsed().meta)?.cache === 'stable';
  const keys = isSection(template) ? (FRONT_MATTER.exec(text)?.[0] ?? '') : '';
  const isInKeys = offset < keys.length || (keys !== '' && keys === text);
  if (!isInKeys) return wordInTag({ text, template, catalog, isStable }, offset);

  const { context } = catalog;
  const fromContext: MoreValues = ([key], typed) => {
    if (key === 'promptModes') return valuesOf(childOf(context, 'mode') ?? ANY);
    if (key !== 'when' && key !== 'unless') return undefined;
    const found = lookUp(context, typed.split('.').slice(0, -1), false);
    return found.fault ? [] : variablesOf(found.shape, isStable);
  };
  return wordInYaml(text, offset, sectionSchema(), fromContext);
}

/** `tools` takes any name, so the check's shape lists none. */
function withTools(context: Schema, names: ReadonlySet<string>): Schema {
  const tools = childOf(context, 'tools') ?? ANY;
  const tool = { ...childOf(tools, ''), description: tools.description };
  return withKeys(context, { tools: withKeys(tools, Object.fromEntries([...names].map((name) => [name, tool]))) });
}

/** The facts' schema, with the modes, agents and variables that this project declares. */
function factsShape(context: Schema): Schema {
  const facts = factsSchema();
  const shapeAt = (root: Schema, ...keys: string[]): Schema => keys.reduce((at, key) => childOf(at, key) ?? ANY, root);
  const declared = (keys: string[], inContext = keys): Schema => ({
    ...shapeAt(context, ...inContext),
    description: shapeAt(facts, ...keys).description,
  });
  return withKeys(facts, {
    mode: declared(['mode']),
    agent: declared(['agent']),
    session: withKeys(shapeAt(facts, 'session'), { vars: declared(['session', 'vars'], ['vars']) }),
    turn: withKeys(shapeAt(facts, 'turn'), { vars: declared(['turn', 'vars']) }),
  });
}
