import path from 'node:path';
import { warning } from '../../base/diagnostics.js';
import { isInside } from '../../base/paths.js';
import { Disk } from '../../load/disk.js';
import type { Rule } from './subject.js';

export const configInsideWorkspace: Rule = ({ project, trials }) => {
  const disk = new Disk();
  const workspaces = trials.flatMap(({ compiled }) => disk.realPath(compiled.session.draft.run.workspace ?? '') ?? []);
  return [project.configFile, project.folders.sections, project.folders.templates].flatMap((file) => {
    const real = file && disk.realPath(file);
    if (!real || !workspaces.some((workspace) => isInside(workspace, real))) return [];
    const message = `${path.basename(file)} lies inside the workspace, where the agent can rewrite its own prompt.`;
    const hint = 'Move the workspace files to a folder of their own, and name it in agents.defaults.workspace.';
    return warning('config-in-workspace', message, { file, hint });
  });
};
