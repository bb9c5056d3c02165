import path from 'node:path';
import type { Template } from '../../core/template/source.js';
import { Disk } from '../../node/disk.js';
import { CONFIG_NAME, configNamesIn } from '../../node/own-files.js';
import type { DiskProject } from '../../node/project.js';
import { isScenarioOf } from '../scenarios.js';

// Which project a file belongs to, and what it is there.

const FACTS_NAME = /(^|[._-])facts\.(ya?ml|json5?)$/i;
const NAMES_FACTS_SCHEMA = /\$schema\b.*\bfacts\.schema\.json/;

/** The nearest config in the file's folder or above it. */
export function configAbove(file: string): string | undefined {
  if (CONFIG_NAME.test(path.basename(file))) return file;
  const disk = new Disk();
  for (let below = file; path.dirname(below) !== below; below = path.dirname(below)) {
    const folder = path.dirname(below);
    const [name] = configNamesIn(disk, folder);
    if (name !== undefined) return path.join(folder, name);
  }
  return undefined;
}

/** The section or template that a file is, a replaced built-in included. */
export function templateIn({ catalog }: DiskProject, file: string): Template | undefined {
  const templates = [...catalog.templates.values()].flatMap((one) => (one.original ? [one, one.original] : one));
  return templates.find(({ source }) => isSamePath(source.file, file));
}

/** Facts outside `scenarios/` are known by their file's name, or by the schema that it points to. */
export function isOtherFactsFile(project: DiskProject, file: string, text: string): boolean {
  if (isScenarioOf(project, file) || !/\.(ya?ml|json5?)$/i.test(file)) return false;
  return FACTS_NAME.test(path.basename(file)) || NAMES_FACTS_SCHEMA.test(text);
}

/** Editors differ in the letter case of a Windows drive. */
export function isSamePath(a: string, b: string): boolean {
  return path.relative(a, b) === '';
}
