import path from 'node:path';
import type { Project } from './project.js';

export interface SkillRoot {
  readonly dir: string;
  readonly tier: 'extra' | 'bundled' | 'managed' | 'personal' | 'project' | 'workspace';
  /** The folders, beside the root itself, that a linked skill may lead to. */
  readonly linkTargets: readonly string[] | 'anywhere';
  /** The agent can write here, so even the root must stay within `linkTargets`. */
  readonly confined: boolean;
}

/** The folders to search for skills, weakest first. */
export function skillRoots(
  project: Project,
  workspace: string | undefined,
  pluginDirs: readonly string[],
  hermetic: boolean,
): SkillRoot[] {
  const { allowRoots, extraSkills, skillLinkTargets } = project.paths;
  const home = hermetic ? undefined : project.openclaw?.skills;
  const roots: SkillRoot[] = [];
  const add = (
    dir: string | undefined,
    tier: SkillRoot['tier'],
    linkTargets: SkillRoot['linkTargets'],
    confined = false,
  ): void => {
    if (dir !== undefined) roots.push({ dir, tier, linkTargets, confined });
  };
  for (const dir of [...extraSkills, ...pluginDirs]) add(dir, 'extra', skillLinkTargets);
  add(home?.bundled, 'bundled', []);
  add(home?.managed, 'managed', 'anywhere');
  add(home?.personal, 'personal', 'anywhere');
  if (workspace !== undefined) {
    const linkTargets = [workspace, ...allowRoots, ...skillLinkTargets];
    add(path.join(workspace, '.agents', 'skills'), 'project', linkTargets, true);
    add(path.join(workspace, 'skills'), 'workspace', linkTargets, true);
  }
  // A folder that is named twice counts once, at its stronger place.
  return roots.filter((root, index) => roots.findLastIndex(({ dir }) => dir === root.dir) === index);
}
