import path from 'node:path';
import { type Diagnostic, fail, warning } from '../core/base/diagnostics.js';
import type { Disk } from './disk.js';
import type { ProjectOptions } from './options.js';
import { isInside } from './paths.js';
import { packageRoot, TEMPLATE_ENDING } from './sources.js';

/** A user's config, sections and templates: each as it was given, or else as it was found. */
export type OwnFiles = Pick<ProjectOptions, 'config' | 'sections' | 'templates'>;

export const CONFIG_NAME = /^promptc\.(ya?ml|json5?)$/i;

const WAYS_OUT = {
  config: 'Move it out of the workspace, or name it with --config.',
  sections: 'Move it out of the workspace, or name it with --sections.',
  templates: 'Move it out of the workspace, with the sections beside it.',
};

/**
 * An agent can write to its `workspaces`, so nothing there may shape its prompt unless a person names it. `fallback` is the
 * project's folder if no other is named or found, and needs no config.
 */
export function findOwnFiles(
  disk: Disk,
  options: ProjectOptions,
  workspaces: readonly string[],
  diagnostics: Diagnostic[],
  fallback?: string,
): OwnFiles {
  const roots = workspaces.flatMap((workspace) => disk.realPath(workspace) ?? []);
  const reported = new Set<string>();

  function mayPickUp(file: string, kind: keyof OwnFiles): boolean {
    const real = disk.realPath(file);
    const placed = path.join(disk.realPath(path.dirname(file)) ?? '', path.basename(file));
    if (!roots.some((root) => isInside(root, placed) || isInside(root, real ?? placed))) return true;
    if (real !== undefined && !reported.has(real)) {
      reported.add(real);
      const message = `${path.basename(file)} was passed over: it lies in the workspace, where the agent can write.`;
      diagnostics.push(warning('config-passed-over', message, { file, hint: WAYS_OUT[kind] }));
    }
    return false;
  }

  function configIn(folder: string): string | undefined {
    const names = configNamesIn(disk, folder);
    const [file, second] = names.map((name) => path.join(folder, name)).filter((one) => mayPickUp(one, 'config'));
    if (second === undefined) return file;
    return fail('config-ambiguous', `There is more than one config here: ${names.join(', ')}.`, {
      file: second,
      hint: 'Remove all but one, or choose one with --config.',
    });
  }

  function folderOf(kind: 'sections' | 'templates', neighbour: string | undefined): OwnFiles['sections'] {
    const given = options[kind];
    if (typeof given === 'string' && !disk.stat(disk.follow(given))?.isDirectory()) {
      fail('template-unreadable', `The ${kind} folder does not exist.`, { file: given, hint: 'Check the path.' });
    }
    if (given !== undefined || neighbour === undefined) return given;
    const folder = path.join(path.dirname(neighbour), kind);
    return mayPickUp(folder, kind) ? folder : undefined;
  }

  function reportStraySections(folder: string): void {
    const file = path.join(folder, 'sections');
    const hasSections = disk.namesIn(file).some((name) => TEMPLATE_ENDING.test(name));
    if (!hasSections || disk.realPath(folder) === packageRoot(disk) || !mayPickUp(file, 'sections')) return;
    const hint = 'Put a promptc.yaml beside it, even an empty one, or name it with --sections.';
    diagnostics.push(warning('config-passed-over', 'sections was passed over: no config is in use.', { file, hint }));
  }

  const { cwd } = options;
  const config = options.config ?? (cwd === undefined ? undefined : configIn(cwd));
  if (config === undefined && options.sections === undefined && fallback !== undefined) {
    const inside = path.join(fallback, 'sections');
    return {
      config: configIn(fallback),
      sections: folderOf('sections', inside),
      templates: folderOf('templates', inside),
    };
  }
  const sections = folderOf('sections', pathIn(config));
  const templates = folderOf('templates', pathIn(options.sections) ?? pathIn(config));
  // Someone who runs the command may expect these to be found, so they hear why not.
  if (cwd !== undefined && options.config === undefined) {
    for (const workspace of workspaces) configIn(workspace);
    if (sections === undefined) for (const folder of new Set([cwd, ...workspaces])) reportStraySections(folder);
  }
  return { config, sections, templates };
}

export function configNamesIn(disk: Disk, folder: string): string[] {
  return disk.namesIn(folder).filter((name) => CONFIG_NAME.test(name));
}

/** What was given, if it is a path and not the thing itself. */
export function pathIn(given: string | object | undefined): string | undefined {
  return typeof given === 'string' ? given : undefined;
}
