import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { createCompiler, PromptcError } from 'promptc';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { folder, ROOT, section, write } from '../support/project.js';

// FUZZ_SEED and FUZZ_RUNS make a longer run of these.
const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 150) };

const spies = [];
beforeEach(() => {
  for (const method of ['log', 'info', 'warn', 'error']) spies.push(vi.spyOn(console, method));
});
afterEach(() => {
  expect(spies.splice(0).flatMap(({ mock }) => mock.calls)).toEqual([]);
  vi.restoreAllMocks();
});

/** Compiling gives a prompt or diagnostics, and those never stand in for a fault of promptc's own. */
async function expectAnswer(options, facts = {}) {
  try {
    const prompt = await (await createCompiler({ hermetic: true, ...options })).compile(facts);
    expect(prompt.text).not.toContain('[object Object]');
  } catch (thrown) {
    if (!(thrown instanceof PromptcError)) throw thrown;
    expect(thrown.message).toMatch(/\w/);
    expect(thrown.message).not.toMatch(/Cannot read prop|Cannot convert|is not a function|is not iterable|call stack/);
  }
}

const words = (text) => fc.constantFrom(...text.split(' '));
const soup = (token) => fc.array(token, { maxLength: 25 }).map((tokens) => tokens.join(''));
const ODD = fc.constantFrom(
  '',
  ' ',
  '\n',
  '\0',
  '\u2028',
  '\ud800',
  '${A}',
  '~',
  '..',
  '/',
  '[',
  '{a,',
  '*',
  '**/(',
  '__proto__',
);
const scalar = fc.oneof(
  ODD,
  fc.string(),
  fc.integer({ min: -1, max: 300 }),
  fc.double(),
  fc.boolean(),
  fc.constant(null),
);
const SYNTAX = fc.oneof(
  ODD,
  words('--- - : , ? [ ] { } &a *a <<: !!int !x | > # " \' \\ // /* */ % 1 .inf $include prompt vars order when'),
  fc.constantFrom(': ', '\n  ', '\n- ', '\t'),
);

/** Random paths could name a folder outside the test's own. */
const FOLDER = fc.constantFrom('no-such-folder', 'no\0folder', 7);
const FOLDERS = { workspace: FOLDER, repoRoot: FOLDER, path: words('a.md [ {a, *.md a/**/( MEMORY.md') };
for (const list of ['allowRoots', 'extraDirs', 'allowSymlinkTargets']) FOLDERS[list] = fc.array(FOLDER);

/** Data that mostly follows one of the schemas, with a wrong value here and there. */
function nearly(name) {
  const root = JSON.parse(fs.readFileSync(path.join(ROOT, `schemas/${name}.schema.json`), 'utf8'));
  const anything = fc.oneof(scalar, fc.jsonValue({ maxDepth: 2 }));
  const mostly = (arbitrary) => fc.oneof({ weight: 30, arbitrary }, { weight: 1, arbitrary: anything });
  const key = words('a main constructor toString 0');
  const of = (schema) => {
    if (schema.$ref)
      return of(
        schema.$ref
          .split('/')
          .slice(1)
          .reduce((node, step) => node[step], root),
      );
    if (schema.enum) return mostly(fc.constantFrom(...schema.enum));
    if (schema.items) return mostly(fc.array(of(schema.items), { maxLength: 2 }));
    if (schema.properties) {
      const fields = Object.entries(schema.properties).map(([field, child]) => [field, FOLDERS[field] ?? of(child)]);
      return mostly(
        fc
          .subarray(fields, { maxLength: Math.min(3, fields.length) })
          .chain((some) => fc.record(Object.fromEntries(some))),
      );
    }
    if (schema.additionalProperties) return mostly(fc.dictionary(key, of(schema.additionalProperties), { maxKeys: 2 }));
    const simple = {
      string: fc.oneof(ODD, key, fc.string()),
      boolean: fc.boolean(),
      integer: fc.integer({ min: 1, max: 300 }),
    };
    return mostly(simple[schema.type] ?? anything);
  };
  return of(root);
}

const { template } = fc.letrec((tie) => {
  const name = words(
    'this . .. ../this ../../a @root @root.vars @index @../key vars vars.o vars.l vars.l.[0] vars.n turn.vars turn.vars.o ' +
      'session.tools files files.stable name a b a.b length log constructor [] "" "a" 1 true null undefined',
  );
  const helper = words('eq gt lt and or not includes join xml json');
  const call = fc
    .tuple(helper, fc.array(tie('value'), { minLength: 1, maxLength: 2 }))
    .map((parts) => parts.flat().join(' '));
  const block = fc
    .tuple(
      words('if unless each with wrap'),
      tie('value'),
      fc.constantFrom('', '', ' as |a|', ' as |a b|'),
      tie('template'),
    )
    .map(([kind, value, params, body]) => `{{#${kind} ${value}${params}}}${body}{{/${kind}}}`);
  const tag = fc.oneof(
    name,
    call,
    tie('value').map((value) => `> p ${value}`),
    tie('value').map((value) => `> p a=${value}`),
  );
  return {
    value: fc.oneof(
      { maxDepth: 2 },
      { weight: 4, arbitrary: name },
      call.map((text) => `(${text})`),
    ),
    part: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('x', '\n', '  ', '{{else}}'),
      tag.map((text) => `{{${text}}}`),
      block,
    ),
    template: fc.array(tie('part'), { maxLength: 2 }).map((parts) => parts.join('')),
  };
});

test('any template gives a prompt or a diagnostic', async () => {
  const vars = { o: { a: { b: 1 }, log: 'x' }, l: [null, 0, '', [1], { a: false }], n: null };
  const options = { config: { prompt: { vars, builtins: [] } }, templates: { p: '{{json this}}\n' } };
  const broken = soup(
    fc.oneof(ODD, words('{{ }} {{{ {{{{ }}}} {{# {{/ {{> {{^ {{! {{* ~ ( ) = | as if else raw a . @ \\ "')),
  );
  const property = fc.asyncProperty(fc.oneof(template, template, broken), (body) =>
    expectAnswer({ ...options, sections: { a: section(body, 'cache: dynamic') } }, { turn: { vars } }),
  );
  await fc.assert(property, { ...RUNS, numRuns: RUNS.numRuns * 3 });
});

test('any front matter gives a prompt or a diagnostic', async () => {
  const keys = fc.oneof(
    soup(SYNTAX),
    nearly('section').map((data) => JSON.stringify(data)),
  );
  const answer = (text) =>
    expectAnswer({ sections: { safety: `---\n${text}\n---\nx` } }, { session: { model: 'a/b' } });
  await fc.assert(fc.asyncProperty(keys, answer), RUNS);
});

test('any bytes as a config or a section file give a prompt or a diagnostic', async () => {
  const content = fc.oneof(
    fc.uint8Array(),
    soup(SYNTAX),
    nearly('config').map((data) => JSON.stringify(data)),
  );
  const dir = folder();
  const answer = (name, bytes) => {
    const cwd = write(path.join(dir, name.replace('/', '-')), { [name]: bytes });
    return expectAnswer(name.startsWith('sections') ? { cwd, sections: 'sections' } : { cwd });
  };
  await fc.assert(fc.asyncProperty(words('promptc.yaml promptc.json sections/safety.hbs'), content, answer), RUNS);
});

test('any facts give a prompt or a diagnostic', async () => {
  const options = { config: { prompt: { vars: { a: 1, main: {} } } } };
  await fc.assert(
    fc.asyncProperty(nearly('facts'), (facts) => expectAnswer(options, facts)),
    RUNS,
  );
});
