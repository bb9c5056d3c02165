// Installs the package into two new apps: from its tarball, and from a git URL.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { writeFiles } from '../support/files.mjs';
import { npm, ROOT, run } from './shell.js';

/** Packing builds, so it works on a copy: the checkout's dist/ may be in use. */
function copyAsRepository(dir) {
  const { stdout } = run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of stdout.split('\0').filter((name) => name && fs.existsSync(path.join(ROOT, name)))) {
    fs.cpSync(path.join(ROOT, file), path.join(dir, file), { verbatimSymlinks: true });
  }
  run(dir, 'git', 'init');
  run(dir, 'git', 'add', '.');
  const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  run(dir, 'git', ...settings.flatMap((setting) => ['-c', setting]), 'commit', '--no-verify', '-m', 'Copy');
  return dir;
}

function pack(source) {
  npm(source, 'ci', '--ignore-scripts', '--prefer-offline', '--no-audit');
  writeFiles(source, { 'dist/stale.js': '', 'dist/vendor/stale.cjs': '', 'dist/types/stale.d.ts': '' });
  npm(source, 'pack');
  const tarball = fs.readdirSync(source).find((name) => name.endsWith('.tgz'));
  return path.join(source, tarball);
}

function installInto(app, spec) {
  writeFiles(app, { 'package.json': '{ "name": "app", "private": true }' });
  npm(app, 'install', '--prefer-offline', '--no-audit', spec);
  return app;
}

export default function setup({ provide }) {
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'promptc-package-')));
  const remove = () => fs.rmSync(scratch, { recursive: true, force: true });
  try {
    const source = copyAsRepository(path.join(scratch, 'source'));
    provide('apps', {
      tarball: installInto(path.join(scratch, 'from tarball'), pack(source)),
      git: installInto(path.join(scratch, 'from git'), `git+${pathToFileURL(source)}`),
    });
    // Nothing that is installed may lean on the sources.
    fs.rmSync(source, { recursive: true });
  } catch (thrown) {
    remove();
    throw thrown;
  }
  return remove;
}
