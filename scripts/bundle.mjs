// Writes dist/: the command as CommonJS, which starts faster, and the library as ESM.
import { chmodSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { build } from 'esbuild';

/** Libraries that a plain compile does not need. In files of their own, Node does not even scan them. */
const VENDORED = {
  'handlebars/dist/cjs/handlebars.js': 'handlebars',
  'gpt-tokenizer/encoding/o200k_base': 'o200k',
  'gray-matter': 'gray-matter',
  '@humanwhocodes/momoa': 'momoa',
  'picomatch/posix': 'picomatch',
  json5: 'json5',
  chokidar: 'chokidar',
  diff: 'diff',
};

const vendorApart = {
  name: 'vendor-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, ({ path, kind }) => {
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

/** We hand gray-matter our own YAML engine. Its own engines are an old js-yaml and `eval`. */
const noMatterEngines = {
  name: 'no-matter-engines',
  setup(bundler) {
    bundler.onLoad({ filter: /gray-matter[\\/]lib[\\/]engines\.js$/ }, () => ({ contents: 'module.exports = {}' }));
  },
};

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

const shared = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  minify: true,
  metafile: true,
  logLevel: 'warning',
};

/** Returns the paths of all files that went into the bundles. */
export async function bundle() {
  const results = await Promise.all([
    build({
      ...shared,
      entryPoints: ['src/cli/main.ts'],
      outfile: 'dist/cli.cjs',
      banner: { js: '#!/usr/bin/env node' },
      define: { 'import.meta.url': 'importMetaUrl' },
      inject: ['scripts/import-meta-url.mjs'],
      plugins: [vendorApart],
    }),
    build({
      ...shared,
      entryPoints: Object.fromEntries(Object.entries(VENDORED).map(([name, file]) => [file, name])),
      outdir: 'dist/vendor',
      outExtension: { '.js': '.cjs' },
      plugins: [noMatterEngines],
    }),
    build({
      ...shared,
      entryPoints: ['src/index.ts'],
      outdir: 'dist',
      format: 'esm',
      splitting: true,
      // Its frames show in users' stack traces.
      minify: false,
      plugins: [noMatterEngines, importBuiltins],
    }),
  ]);
  chmodSync('dist/cli.cjs', 0o755);
  return results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}
