import path from 'node:path';
import { normalizeAgentId } from '../../core/project/agents.js';
import type { Disk } from '../disk.js';
import { levelsDown, repositoryOf } from '../host.js';
import { unlinkedPluginSkills } from '../openclaw/plugins.js';
import type { DiskProject } from '../project.js';
import { writtenPath } from '../written-paths.js';

export interface SkillRoot {
  readonly dir: string;
  readonly tier: 'extra' | 'openclaw-plugin' | 'bundled' | 'workshop' | 'managed' | 'personal' | 'workspace';
  /** The folders, beside the root itself, that a linked skill may lead to. */
  readonly linkTargets: readonly string[] | 'anywhere';
  /** The agent can write here, so even the root must stay within `linkTargets`. */
  readonly confined?: boolean;
  /** The plugin that brings all of its skills. */
  readonly plugin?: string;
}

/** A folder of one plugin's skills. */
export interface PluginSkills {
  readonly plugin: string;
  readonly dir: string;
}

interface RootRequest {
  readonly agent: string;
  readonly workspace?: string;
  readonly pluginSkills: readonly PluginSkills[];
  readonly hermetic: boolean;
}

/** The folders to search for skills, weakest first. */
export function skillRoots(disk: Disk, project: DiskProject, request: RootRequest): SkillRoot[] {
  const { agent, workspace, pluginSkills, hermetic } = request;
  const { allowRoots, extraSkills, skillLinkTargets, baseWorkspace, repoRoot } = project.paths;
  const { roots: names, ancestors } = project.preset.skills;
  const roots: SkillRoot[] = [
    ...[...extraSkills.map((dir) => ({ dir })), ...pluginSkills].map(
      (folder): SkillRoot => ({ ...folder, tier: 'extra', linkTargets: skillLinkTargets }),
    ),
    ...(hermetic ? [] : openClawRoots(disk, project, agent)),
  ];
  const addRootsOf = (folder: string, bound: string): void => {
    const linkTargets = [bound, ...allowRoots, ...skillLinkTargets];
    for (const name of names)
      roots.push({ dir: path.join(folder, name), tier: 'workspace', linkTargets, confined: true });
  };
  if (baseWorkspace !== undefined) addRootsOf(baseWorkspace, baseWorkspace);
  if (workspace !== undefined) {
    const top = ancestors ? repositoryOf(disk, workspace, repoRoot) : workspace;
    const above = ancestors ? levelsDown(disk, top, workspace).slice(0, -1) : [];
    for (const level of above) addRootsOf(path.resolve(disk.follow(workspace), level), top);
    addRootsOf(workspace, top);
  }
  // A folder that is named twice counts once, at its stronger place.
  return roots.filter((root, index) => roots.findLastIndex(({ dir }) => dir === root.dir) === index);
}

function openClawRoots(disk: Disk, { openclaw, config, agents }: DiskProject, agentId: string): SkillRoot[] {
  if (!openclaw) return [];
  const { skills, stateDir, release } = openclaw;
  const roots = unlinkedPluginSkills(disk, openclaw, config).map(
    (folder): SkillRoot => ({ ...folder, tier: 'openclaw-plugin', linkTargets: [] }),
  );
  const add = (dir: string | undefined, tier: SkillRoot['tier'], linkTargets: SkillRoot['linkTargets']): void => {
    if (dir !== undefined) roots.push({ dir, tier, linkTargets });
  };
  add(skills.pluginLinks, 'openclaw-plugin', 'anywhere');
  add(skills.bundled, 'bundled', []);
  if (release === '2026.9') {
    const agent = agents.find(({ id }) => id === agentId);
    const systemAgent = config.agents.defaults.systemAgent?.agentId?.trim();
    const isSystemAgent = systemAgent ? normalizeAgentId(systemAgent) === agentId : agent?.isDefault;
    if (isSystemAgent && skills.bundled) add(path.join(skills.bundled, '..', 'custodian-skills'), 'bundled', []);
    const agentDir = writtenPath(disk, agent?.config, 'agentDir') ?? path.join(stateDir, 'agents', agentId, 'agent');
    add(path.join(agentDir, 'workshop-skills'), 'workshop', []);
  }
  add(skills.managed, 'managed', 'anywhere');
  add(skills.personal, 'personal', 'anywhere');
  return roots;
}
