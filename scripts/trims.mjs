// Plugins that take out of a library the start-up work that promptc has no use for. Each fails if its library changes.
import { readFileSync } from 'node:fs';

function trim(name, filter, replacements) {
  const edit = ({ path }) => {
    let contents = readFileSync(path, 'utf8');
    for (const [code, replacement] of replacements) {
      const trimmed = contents.replace(code, replacement);
      if (trimmed === contents) throw new Error(`${path} no longer has ${code}. Mend scripts/trims.mjs.`);
      contents = trimmed;
    }
    return { contents };
  };
  return { name, setup: (bundler) => bundler.onLoad({ filter }, edit) };
}

/**
 * A pattern of Unicode letters takes milliseconds to parse, and the library makes nine. Six are other encodings', one is
 * never run, and one is only for text with a letter on which versions of Unicode differ.
 */
export const onlyO200kPattern = trim('only-o200k-pattern', /gpt-tokenizer.*encodingParams[\\/]constants\.js$/, [
  ['makeRegex(0)', 'undefined'],
  ['makeRegex(1)', 'undefined'],
  ['super(stablePattern, flags)', "super('', flags)"],
  [
    'this.stableRegex = new RegExp(stablePattern, flags);',
    "let stable; Object.defineProperty(this, 'stableRegex', { get: () => (stable ??= new RegExp(stablePattern, flags)) });",
  ],
]);

/** Naming `performance` makes Node load a dozen modules. Only an entry that expires needs a clock, and none of ours does. */
export const noCacheClock = trim('no-cache-clock', /lru-cache.*index\.min\.js$/, [
  ['typeof performance==`object`', 'false'],
]);

/**
 * The half that writes YAML builds large patterns as it loads. And on Node 20, an object that starts with a spread gets
 * a new shape each time, which makes the parser four times slower.
 */
export const onlyYamlReader = trim('only-yaml-reader', /js-yaml[\\/]dist[\\/]js-yaml\.mjs$/, [
  [
    /\/\/#region src\/ast\/from_js\.ts[\s\S]*/,
    'export { CORE_SCHEMA, EVENT_ID, floatCoreTag, getScalarValue, intCoreTag, loadAll, mergeTag, NOT_RESOLVED, parseEvents, YAMLException };',
  ],
  [/const state = \{(?=\s*\.\.\.DEFAULT_(PARSER|CONSTRUCTOR)_OPTIONS)/g, '$& position: 0,'],
]);
