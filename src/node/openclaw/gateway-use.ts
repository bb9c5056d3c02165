import { baseModeOf } from '../../core/base/modes.js';
import { asTree, type Tree, valueAt } from '../../core/data/tree.js';
import { agentsOf, normalizeAgentId } from '../../core/project/agents.js';
import type { Facts, Settings } from '../../generated/types.js';
import type { GatewayPrompt } from '../../presets/openclaw/built.js';
import type { Disk } from '../disk.js';
import type { ProjectOptions } from '../options.js';
import type { OpenClawHome } from './home.js';
import { projectFolderIn, readRecordings, recordingName, sectionIdsIn } from './recordings.js';

/** Inside a gateway: the project's folder, if it has one, and what was just built. */
export interface LiveGateway {
  readonly folder?: string;
  readonly built: GatewayPrompt;
}

/** In a command: which recording to show. */
interface WantedRecording {
  readonly agent?: string;
  readonly mode: string;
  /** By base mode, since only the config says which one `mode` extends. Without a name, none fits the run. */
  readonly names: Readonly<Record<string, string | undefined>>;
}

export type GatewayUse = LiveGateway | WantedRecording;

/** Only what acts as the command does looks at the gateway's project and recordings. */
export function wantedRecording(
  { openclaw, cwd, hermetic }: ProjectOptions,
  facts: Facts = {},
): WantedRecording | null {
  if (!openclaw || cwd === undefined || hermetic) return null;
  const modes = (facts?.harness ?? 'default') === 'default' ? ['full', 'minimal'] : [];
  return {
    agent: typeof facts?.agent === 'string' ? facts.agent : undefined,
    mode: typeof facts?.mode === 'string' ? facts.mode : 'full',
    names: Object.fromEntries(modes.map((mode) => [mode, recordingName({ ...facts, mode })])),
  };
}

interface FoundPrompts {
  /** The prompt to lay the project over, given the project's config, which may not be valid. */
  readonly builtFor: (written: Tree) => GatewayPrompt | undefined;
  /** The ids of the sections that the gateway has built in any run. */
  readonly otherIds: readonly string[];
  /** The plugin's project, in a home that has one or has run the plugin. */
  readonly folder?: string;
}

export function findBuilt(disk: Disk, use: GatewayUse, home: OpenClawHome, config: Tree): FoundPrompts {
  const agents = agentsOf(config);
  const recordings = new Map(agents.map(({ id }) => [id, disk.memo(readRecordings, home.stateDir, id)]));
  const otherIds = sectionIdsIn([...recordings.values()].flatMap((own) => [...own.values()]));
  if ('built' in use) return { builtFor: () => use.built, otherIds, folder: use.folder };
  const folder = projectFolderIn(home.stateDir);
  const isInUse = disk.exists(folder) || otherIds.length > 0;
  const agent = use.agent === undefined ? agents.find(({ isDefault }) => isDefault)?.id : normalizeAgentId(use.agent);
  const builtFor = (written: Tree): GatewayPrompt | undefined => {
    const modes = asTree(valueAt(written, ['prompt', 'modes'])) as Settings['modes'];
    return recordings.get(agent ?? '')?.get(use.names[baseModeOf(use.mode, modes)] ?? '');
  };
  return { builtFor, otherIds, folder: isInUse ? folder : undefined };
}
