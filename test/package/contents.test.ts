import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { filesUnder, ROOT } from './shell.js';

describe.each(Object.entries(inject('apps')))('installed from %s, the package', (_, app) => {
  const installed = path.join(app, 'node_modules/promptc');
  const files = filesUnder(installed);
  const read = (file) => fs.readFileSync(path.join(installed, file), 'utf8');

  test('brings no other package', () => {
    const { packages } = JSON.parse(fs.readFileSync(path.join(app, 'package-lock.json'), 'utf8'));
    expect(Object.keys(packages)).toEqual(['', 'node_modules/promptc']);
  });

  test('takes at most 15 MB', () => {
    const bytes = files.reduce((sum, file) => sum + fs.statSync(path.join(installed, file)).size, 0);
    expect(bytes).toBeLessThanOrEqual(15_000_000);
  });

  test.each(['schemas', 'sections', 'templates'])('holds all of %s/', (folder) => {
    expect(filesUnder(path.join(installed, folder)).sort()).toEqual(filesUnder(path.join(ROOT, folder)).sort());
  });

  test('holds the live page', () => {
    expect(files).toEqual(expect.arrayContaining(['dist/page/index.html', 'dist/page/page.js']));
  });

  test('holds no sources, tests, private declarations or files of an earlier build', () => {
    expect(files.filter((file) => /^(src|test|scripts)\/|\/stale\.|^dist\/.*\/cli\//.test(file))).toEqual([]);
  });

  test('carries its own licence, and that of each package in the library', () => {
    expect(read('LICENSE')).toContain('MIT');
    // The bundler heads each module with a comment that gives its path.
    const bundled = read('dist/index.js').matchAll(/^\/\/ .*node_modules\/((?:@[^/]+\/)?[^/]+)/gm);
    const notices = read('dist/THIRD-PARTY-NOTICES.txt').split(/^={80}\n/m);
    for (const name of new Set(['ajv', 'gpt-tokenizer', 'chokidar', ...[...bundled].map((match) => match[1])])) {
      const notice = notices.find((text) => text.startsWith(`${name} `));
      expect(notice, name).toMatch(/permission|redistribution/i);
    }
  });

  test('names no folder of the machine that built it', () => {
    const scratch = path.basename(path.dirname(app));
    expect(files.filter((file) => read(file).includes(scratch))).toEqual([]);
  });
});
