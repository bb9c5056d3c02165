import path from 'node:path';
import { fail, type Place } from '../core/base/diagnostics.js';
import { LIMITS } from '../core/base/limits.js';
import { createDocument, parseDocument } from '../core/data/document.js';
import { copyWithProvenance, isTree, mergeAll, newAllowance, placeOf, type Tree } from '../core/data/tree.js';
import { configSchema } from '../generated/schemas.js';
import type { Disk } from './disk.js';
import { readSourceFile } from './documents.js';
import { isInside } from './paths.js';

/** Reads a config, given as a path or an object, with every `$include` replaced by what it names. */
export function readWithIncludes(
  disk: Disk,
  config: string | object,
  env: (name: string) => string | undefined,
  home?: string,
): unknown {
  const base = typeof config === 'string' ? path.dirname(config) : process.cwd();
  const allowance = newAllowance();
  const parsed = new Map<string, unknown>();
  let filesLeft: number = LIMITS.includedFiles;

  function read(file: string, text: string, chain: readonly string[]): unknown {
    const document = createDocument(file, text, { base, home, subject: 'config', schema: configSchema });
    // A file may be included many times, but is parsed once.
    const data = parsed.get(file) ?? parseDocument(document) ?? {};
    parsed.set(file, data);
    allowance.chars -= text.length;
    return expand(copyWithProvenance(data, document, allowance), path.dirname(file), [...chain, file]);
  }

  function expand(node: unknown, folder: string, chain: readonly string[]): unknown {
    if (typeof node !== 'object' || node === null) return node;
    const tree = node as Tree;
    for (const key of Object.keys(tree)) tree[key] = expand(tree[key], folder, chain);
    if (!Object.hasOwn(tree, '$include')) return tree;

    const layers = [tree.$include].flat().map((name) => {
      const file = checkInclude(name, tree, folder, chain);
      const text = readSourceFile(disk, file, 'config', () => placeOfInclude(tree));
      return read(file, text, chain);
    });
    const included = mergeAll(layers, 'join');
    const hasSiblings = Object.keys(tree).length > 1;
    if (hasSiblings && included !== undefined && !isTree(included)) {
      refuse(tree, 'Keys stand beside an $include that is not a group of keys.', 'Move them into the included file.');
    }
    delete tree.$include;
    return hasSiblings ? mergeAll([included, tree], 'join') : (included ?? {});
  }

  /** The file that `name`, an `$include` of `tree`, may bring in. */
  function checkInclude(name: unknown, tree: Tree, folder: string, chain: readonly string[]): string {
    if (typeof name !== 'string') {
      refuse(tree, '$include must be a path or a list of paths.', 'Put the path in quotes.');
    }
    const file = path.resolve(folder, name);
    if (chain.includes(file)) {
      const cycle = [...chain.slice(chain.indexOf(file)), file].map((link) => path.basename(link)).join(' -> ');
      refuse(tree, `Files include one another: ${cycle}.`, 'Remove one of the includes.');
    }
    filesLeft--;
    if (chain.length > LIMITS.includeDepth || filesLeft < 0) {
      const message = `Includes pass the limit of ${LIMITS.includeDepth} levels or ${LIMITS.includedFiles} files.`;
      refuse(tree, message, 'Merge some files.');
    }
    if (!mayInclude(file)) {
      const hint = 'Move it there, or add its folder to OPENCLAW_INCLUDE_ROOTS.';
      refuse(tree, `${path.basename(file)} lies outside the config's folder.`, hint);
    }
    return file;
  }

  function mayInclude(file: string): boolean {
    const roots = [base, ...(env('OPENCLAW_INCLUDE_ROOTS')?.split(path.delimiter) ?? [])].filter(path.isAbsolute);
    const real = disk.realPath(file);
    const holdsReal = (root: string): boolean => real === undefined || isInside(disk.follow(root), real);
    return roots.some((root) => isInside(path.resolve(root), file)) && roots.some(holdsReal);
  }

  if (typeof config !== 'string') return expand(copyWithProvenance(config, undefined, allowance), base, []);
  return read(config, readSourceFile(disk, config, 'config'), []);
}

function placeOfInclude(tree: Tree): Place {
  return placeOf(tree, ['$include']);
}

function refuse(tree: Tree, message: string, hint: string): never {
  return fail('config-include-invalid', message, { ...placeOfInclude(tree), hint });
}
