import type { ToolView } from '../../generated/types.js';
import { fail } from '../base/diagnostics.js';
import { byCodePoint, joinBlocks, oneLine } from '../base/text.js';
import { isListOrPlainObject } from '../data/copy.js';
import type { Tree } from '../data/tree.js';
import { isTree, placeOf } from '../data/tree.js';
import type { ToolDefinition } from '../prompt.js';

// Tools come in each SDK's own spelling, and go through the pipeline whole.

/** One tool as the caller wrote it, without the envelope that its SDK puts around it. */
export interface WrittenTool {
  readonly name: string;
  readonly fields: Tree;
}

/** Gives the JSON Schema of a tool's input, which an SDK may hold in an object of a schema library. */
export type ToJsonSchema = (schema: object) => unknown;

const NO_FIELDS: Tree = {};
const DEEPEST_OPTION = 8;
export const TOOL_ENVELOPES = ['function', 'custom', 'toolSpec'];
export const TOOL_SCHEMA_KEYS = ['parameters', 'input_schema', 'inputSchema', 'parametersJsonSchema', 'schema'];
/** Not part of what the model is told: our own key, cache marks, and the credentials of a hosted tool. */
const NOT_OPTIONS = new Set([
  ...TOOL_SCHEMA_KEYS,
  'name',
  'description',
  'summary',
  'cache_control',
  'authorization',
  'headers',
]);

/** Takes a list of names or definitions, or a map from names to definitions. */
export function writtenTools(tools: object): WrittenTool[] {
  if (!Array.isArray(tools)) {
    return Object.entries(tools).flatMap(([name, fields]) => (fields ? { name: oneLine(name), fields } : []));
  }
  const written: WrittenTool[] = [];
  for (const [index, tool] of tools.entries()) {
    if (typeof tool === 'string') written.push({ name: oneLine(tool), fields: NO_FIELDS });
    else written.push(...unwrap(tool, tools, index));
  }
  return written;
}

function unwrap(tool: Tree, list: readonly unknown[], index: number): WrittenTool[] {
  if (typeof tool.name === 'string') return [{ name: oneLine(tool.name), fields: tool }];
  const enveloped = TOOL_ENVELOPES.map((key) => tool[key]).find(isTree);
  if (enveloped) return unwrap(enveloped, list, index);
  if (Array.isArray(tool.functionDeclarations)) {
    return tool.functionDeclarations.filter(isTree).flatMap((one) => unwrap(one, list, index));
  }
  // A cache mark among the tools, or a tool whose SDK asks it for its definitions later.
  if (tool.cachePoint || typeof tool.tool === 'function') return [];
  // A provider's own tool is known by its type, or by its only key.
  const [only, ...others] = Object.entries(tool);
  const name = others.length === 0 && isTree(only?.[1]) ? only?.[0] : tool.type;
  if (typeof name === 'string' && name !== 'function' && name !== 'parameters')
    return [{ name: oneLine(name), fields: tool }];
  const details = { ...placeOf(list, [String(index)]), hint: 'Add it, as text.' };
  return fail('facts-key-missing', `session.tools[${index}].name is required.`, details);
}

/** What templates see of the tools. Sorted, so that the caller's order cannot move the cache. */
export function toolViews(tools: readonly WrittenTool[]): ToolView[] {
  const views = tools.map(({ name, fields: { summary } }) => ({
    name,
    summary: (typeof summary === 'string' && oneLine(summary)) || undefined,
  }));
  views.sort((a, b) => byCodePoint(a.name, b.name) || byCodePoint(b.summary ?? '', a.summary ?? ''));
  return views.filter(({ name }, index) => name !== '' && name !== views[index - 1]?.name);
}

/** Lets `mcp__server__NAME` stand for NAME, unless the run has a tool of that very name. The first server wins. */
export function toolAliases(tools: readonly ToolView[], exactNames: readonly string[] = []): Record<string, string> {
  const aliases = new Map<string, string>();
  for (const { name } of tools) {
    const bare = name.startsWith('mcp__') ? /^mcp__.+?__(.+)/.exec(name)?.[1] : undefined;
    if (bare && !aliases.has(bare) && !exactNames.includes(bare)) aliases.set(bare, name);
  }
  if (aliases.size > 0) for (const { name } of tools) aliases.delete(name);
  return Object.fromEntries(aliases);
}

export function toolDefinitions(tools: readonly WrittenTool[], toJsonSchema: ToJsonSchema): readonly ToolDefinition[] {
  const defined = tools.filter(({ fields }) => fields !== NO_FIELDS);
  return Object.freeze(defined.map((tool) => Object.freeze(toolDefinition(tool, toJsonSchema))));
}

function toolDefinition({ name, fields }: WrittenTool, toJsonSchema: ToJsonSchema): ToolDefinition {
  const { description } = fields;
  const schema = TOOL_SCHEMA_KEYS.map((key) => fields[key]).find((value) => value !== undefined);
  const options = Object.entries(fields).filter(
    ([key, value]) => !NOT_OPTIONS.has(key) && value !== 'function' && isPlainData(value),
  );
  return {
    name,
    ...(typeof description === 'string' && { description }),
    ...(schema !== undefined && { parameters: schema === Object(schema) ? toJsonSchema(schema as object) : schema }),
    ...(options.length > 0 && { options: Object.fromEntries(options) }),
  };
}

/** Reads a plain JSON Schema, a library's that follows Standard JSON Schema, or the AI SDK's wrapper, lazy or not. */
export function jsonSchemaOf(schema: object): unknown {
  const { '~standard': standard, jsonSchema } = schema as {
    '~standard'?: { jsonSchema?: { input(options: object): unknown } };
    jsonSchema?: unknown;
  };
  if (standard) return standard.jsonSchema?.input({ target: 'draft-07', libraryOptions: { unrepresentable: 'any' } });
  if (typeof schema === 'function') return jsonSchemaOf(schema());
  return jsonSchema ?? (schema as Tree).json ?? schema;
}

/** An app's own tool object may also hold its code, a client or a reference to itself. */
function isPlainData(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null)
    return value !== undefined && typeof value !== 'function' && typeof value !== 'bigint';
  if (!isListOrPlainObject(value) || depth >= DEEPEST_OPTION) return false;
  return Object.values(value).every((one) => one === undefined || isPlainData(one, depth + 1));
}

/** What a provider is sent for a tool, for counting. Nothing is known of one that has only a name. */
export function schemaText({ name, description: own, parameters, options }: ToolDefinition, note?: string): string {
  const description = joinBlocks([own, note]) || undefined;
  return (description ?? parameters ?? options) === undefined
    ? ''
    : JSON.stringify({ name, description, parameters, ...options });
}
