// Writes dist/types/: the declarations that the public API reaches, for ESM and, under commonjs/, for CommonJS.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const EVERY = path.resolve('dist/every-type');
const SHIPPED = path.resolve('dist/types');

function tsc(...args) {
  const { bin } = JSON.parse(readFileSync('node_modules/typescript/package.json', 'utf8'));
  const command = path.join('node_modules/typescript', bin.tsc);
  try {
    return execFileSync(process.execPath, [command, ...args], { encoding: 'utf8' });
  } catch (thrown) {
    console.error(thrown.stdout);
    process.exit(1);
  }
}

tsc('--outDir', EVERY);
const reached = tsc('--ignoreConfig', '--listFilesOnly', '--module', 'nodenext', path.join(EVERY, 'index.d.ts'))
  .split(/\r?\n/)
  .filter((file) => path.resolve(file).startsWith(EVERY))
  .map((file) => path.relative(EVERY, file));

rmSync(SHIPPED, { recursive: true, force: true });
for (const file of reached) {
  for (const folder of ['.', 'commonjs']) cpSync(path.join(EVERY, file), path.join(SHIPPED, folder, file));
}
// Node can require() the ESM library, but under `module: node16` TypeScript allows that only for CommonJS types.
writeFileSync(path.join(SHIPPED, 'commonjs/package.json'), '{ "type": "commonjs" }\n');
rmSync(EVERY, { recursive: true });
