// Writes dist/page/: the files that `watch --serve` sends to the browser.
import { build } from 'esbuild';

export async function buildPage() {
  await build({
    entryPoints: { page: 'page/main.ts', index: 'page/index.html', icon: 'page/icon.svg' },
    outdir: 'dist/page',
    loader: { '.html': 'copy', '.svg': 'copy' },
    bundle: true,
    format: 'esm',
    target: 'es2022',
    logLevel: 'warning',
  });
}
