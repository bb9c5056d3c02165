// Writes dist/: the command as CommonJS, which starts faster, and the library as ESM.
import { readFileSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { build } from 'esbuild';
import { RANK_FILE, ranksFrom } from './ranks.mjs';
import { noCacheClock, onlyO200kPattern, onlyYamlReader } from './trims.mjs';

/** What a plain compile does not need. In files of their own, Node does not even scan them. */
const VENDORED = {
  'handlebars/dist/cjs/handlebars.js': 'handlebars',
  './o200k.js': 'o200k',
  'gray-matter': 'gray-matter',
  '@humanwhocodes/momoa': 'momoa',
  'picomatch/posix': 'picomatch',
  '@cfworker/json-schema': 'json-schema',
  json5: 'json5',
  chokidar: 'chokidar',
  diff: 'diff',
  devalue: 'devalue',
  fflate: 'fflate',
  ws: 'ws',
  'vscode-languageserver/node': 'language-server',
  './config-validator.js': 'config-validator',
  './section-validator.js': 'section-validator',
};

const sourceOf = (name) => name.replace(/^\./, name.includes('-validator') ? './src/generated' : './src/core/base');

const vendorApart = {
  name: 'vendor-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]|-validator|o200k/ }, ({ path, kind }) => {
      if (!Object.hasOwn(VENDORED, path)) return undefined;
      // A real import() would start Node's ESM loader, and have it scan the whole file for exports.
      if (kind === 'dynamic-import') return { path, namespace: 'required' };
      return { path: `./vendor/${VENDORED[path]}.cjs`, external: true };
    });
    bundler.onLoad({ filter: /.*/, namespace: 'required' }, ({ path }) => ({
      contents: `module.exports = require('${path}');`,
    }));
  },
};

/** Leaves conversations and every other command out of the bundle that runs a plain `compile`. */
const compileAlone = {
  name: 'compile-alone',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/(commands\/|compile-request)/ }, ({ path }) =>
      path.endsWith('/compile.js') ? undefined : { path, external: true },
    );
  },
};

/** We hand gray-matter our own YAML engine. Its own engines are an old js-yaml and `eval`. */
const noMatterEngines = {
  name: 'no-matter-engines',
  setup(bundler) {
    bundler.onLoad({ filter: /gray-matter[\\/]lib[\\/]engines\.js$/ }, () => ({ contents: 'module.exports = {}' }));
  },
};

/** Reading the ranks as bytes takes a tenth of the time that scanning them as a script does. */
const ranksFromFile = ranksFrom(`require('node:fs').readFileSync(__dirname + '/../${RANK_FILE}')`);

/** Turns each `require` of a Node module into an import, so that the library can be bundled again in any format. */
const importBuiltins = {
  name: 'import-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /.*/ }, ({ path, kind }) =>
      kind === 'require-call' && isBuiltin(path)
        ? { path: path.replace(/^node:/, ''), namespace: 'builtin' }
        : undefined,
    );
    bundler.onLoad({ filter: /.*/, namespace: 'builtin' }, ({ path }) => ({
      contents: `export * from 'node:${path}';`,
    }));
  },
};

/** For each file that imports the whole of a Node module, esbuild would copy all its keys again. */
const requireBuiltins = {
  name: 'require-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:(fs|os|path)$/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'builtin' } : undefined,
    );
    bundler.onLoad({ filter: /.*/, namespace: 'builtin' }, ({ path }) => ({
      contents: `export default require('${path}');`,
    }));
  },
};

const shared = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  minify: true,
  metafile: true,
  logLevel: 'warning',
};

const command = {
  ...shared,
  entryPoints: ['src/cli/main.ts'],
  define: { 'import.meta.url': 'importMetaUrl' },
  inject: ['scripts/import-meta-url.mjs'],
  plugins: [requireBuiltins, vendorApart, noCacheClock, onlyYamlReader],
};

/** Returns the paths of all files that went into the bundles. */
export async function bundle() {
  const results = await Promise.all([
    build({ ...command, outfile: 'dist/compile.cjs', plugins: [compileAlone, ...command.plugins] }),
    build({ ...command, outfile: 'dist/commands.cjs' }),
    build({
      ...shared,
      entryPoints: Object.fromEntries(Object.entries(VENDORED).map(([name, file]) => [file, sourceOf(name)])),
      outdir: 'dist/vendor',
      outExtension: { '.js': '.cjs' },
      plugins: [noMatterEngines, ranksFromFile, onlyO200kPattern],
    }),
    build({
      ...shared,
      entryPoints: { index: 'src/index.ts', 'openclaw-plugin': 'src/gateway/plugin.ts' },
      outdir: 'dist',
      format: 'esm',
      splitting: true,
      // Its frames show in users' stack traces.
      minify: false,
      charset: 'utf8',
      plugins: [noMatterEngines, importBuiltins, noCacheClock, onlyO200kPattern, onlyYamlReader],
    }),
  ]);
  writeFileSync('dist/cli.cjs', readFileSync('scripts/launcher.cjs'), { mode: 0o755 });
  return results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}
