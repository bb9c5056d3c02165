import { buildCatalog } from './catalog.js';
import { compileToJavaScript } from './compile.js';
import { parse } from './parse.js';
import type { Source } from './source.js';

/** For the build: checks the built-ins as a user's would be, and returns JavaScript for their `Precompiled` forms. */
export function precompile(builtins: readonly Source[]): string {
  const { checked } = buildCatalog({ builtins, own: [], precompiled: {} }, { builtins: 'all', vars: {} });
  const entries = builtins.map((source) => {
    const { partials = [], settings = [] } = checked.get(source.name) ?? {};
    // The description is for people, who have it in the text.
    const { description: _, ...meta } = parse(source).meta;
    const data = JSON.stringify({ text: source.text, meta, partials, settings });
    return `${JSON.stringify(source.name)}: ${data.slice(0, -1)}, spec: () => (${compileToJavaScript(source)}) }`;
  });
  return `{\n${entries.join(',\n')}\n}`;
}
