import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { createCompiler, PromptcError } from 'promptc';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = path.join(ROOT, 'dist/cli.cjs');

/** In a table of files, stands for a symbolic link. */
export const link = (target) => ({ link: target });

/** Writes `{ path: text | bytes | link(target) }` under `dir`. A path that ends in a slash is a folder. */
export function write(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(dir, name);
    fs.mkdirSync(name.endsWith('/') ? file : path.dirname(file), { recursive: true });
    if (typeof content === 'object' && 'link' in content) fs.symlinkSync(content.link, file);
    else if (!name.endsWith('/')) fs.writeFileSync(file, content);
  }
  return dir;
}

export const read = (dir, name) => fs.readFileSync(path.join(dir, name), 'utf8');

/** A real folder with these files, removed when the test ends. */
export function folder(files = {}) {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'promptc-')));
  onTestFinished(() => fs.rmSync(dir, { recursive: true, force: true }));
  return write(dir, files);
}

/** An environment with nothing of the developer's own OpenClaw, colours or home. */
export function cleanEnv(home, env = {}) {
  return { PATH: process.env.PATH, HOME: home, USERPROFILE: home, ...env };
}

/** Runs the built command in `cwd`. */
export function promptc(cwd, args, env = {}) {
  const options = { cwd, env: cleanEnv(cwd, env), encoding: 'utf8', maxBuffer: 256 * 1024 * 1024, timeout: 50_000 };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], options);
  return { status, stdout, stderr };
}

/** Runs git in `cwd`, and gives its output. */
export function git(cwd, ...args) {
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...author, ...args], { cwd, env: cleanEnv(cwd), encoding: 'utf8', stdio: 'pipe' });
}

/** The prompt that `promptc compile --format json` prints in `cwd`. */
export function compileJson(cwd, args = [], env = {}) {
  const { status, stdout, stderr } = promptc(cwd, ['compile', '--format', 'json', ...args], env);
  if (status !== 0) throw new Error(`promptc exited with ${status}:\n${stderr}`);
  return JSON.parse(stdout);
}

/** Compiles a new workspace of `files` through the library, hermetically unless `options` says otherwise. */
export async function compile(files = {}, facts = {}, options = {}) {
  const compiler = await createCompiler({ workspace: folder(files), hermetic: true, ...options });
  return compiler.compile(facts);
}

/** The diagnostics that `promise` rejects with. */
export async function faultsOf(promise) {
  try {
    await promise;
  } catch (thrown) {
    if (thrown instanceof PromptcError) return thrown.diagnostics;
    throw thrown;
  }
  throw new Error('Expected a PromptcError, but it succeeded.');
}

/** The text of a section file. */
export const section = (body, frontMatter = 'cache: stable') =>
  `---\norder: 500\npromptModes: [full, minimal]\n${frontMatter}\n---\n${body}\n`;

/** The text of a SKILL.md. */
export const skill = (name, description, more = '') =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\nBody.\n`;

/** The text inside the wrapper that `turn.context` gets. */
export const contextIn = (text) => /<message_context>\n(.*)\n<\/message_context>/s.exec(text)?.[1];

export const fileOf = (prompt, name) => prompt.files.find((file) => file.path === name);
export const skillOf = (prompt, name) => prompt.skills.find((one) => one.name === name);
export const sectionOf = (prompt, id) => prompt.sections.find((one) => one.id === id);
export const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);
