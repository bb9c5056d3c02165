import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from './support/project.js';

const LAYERS = [
  'base',
  'data',
  'template',
  'load',
  'resolve',
  'budget',
  'render',
  'emit',
  '.',
  'library',
  'authoring',
  'cli',
];
const PURE = ['base', 'data', 'template', 'resolve', 'budget', 'render', 'emit'];
/** These hold only types, for every layer. */
const SHARED = /^(generated\/|(options|plugin|prompt)\.js$)/;

const modules = fs
  .readdirSync(path.join(ROOT, 'src'), { recursive: true })
  .map((file) => file.replaceAll(path.sep, '/'))
  .filter((file) => file.endsWith('.ts') && !file.startsWith('generated/') && file !== 'index.ts')
  .map((file) => ({ file, code: fs.readFileSync(path.join(ROOT, 'src', file), 'utf8') }));

const layerOf = (file) => (file.includes('/') ? file.split('/')[0] : '.');

test('imports point one way, from the command line down to the base', () => {
  const upward = modules.flatMap(({ file, code }) =>
    [...code.matchAll(/(?:from |import\()'(\.[^']+)'/g)]
      .map(([, target]) => path.posix.join(path.posix.dirname(file), target))
      .filter((target) => !SHARED.test(target) && LAYERS.indexOf(layerOf(target)) > LAYERS.indexOf(layerOf(file)))
      .map((target) => `${file} -> ${target}`),
  );
  expect(modules.filter(({ file }) => !LAYERS.includes(layerOf(file)))).toEqual([]);
  expect(upward).toEqual([]);
});

test('after the load stage, nothing reads the disk, the host, the clock or chance', () => {
  const impure =
    /node:(fs|os|child_process)|\bprocess\.[a-z]|Date\.now|new Date\(\)|Math\.random|localeCompare|toLocale/;
  const offenders = modules.filter(({ file, code }) => PURE.includes(layerOf(file)) && impure.test(code));
  expect(offenders.map(({ file }) => file)).toEqual([]);
});
