import type { Diagnostic } from '../base/diagnostics.js';
import type { CountTokens } from '../base/tokens.js';
import type { Host } from '../generated/types.js';
import type { Plugin } from '../plugin.js';
import type { Contributed } from '../resolve/plugins.js';
import type { Run } from '../resolve/run.js';
import type { SessionFile } from '../resolve/session-file.js';
import type { SkillChoice } from '../resolve/skills.js';
import type { Catalog } from '../template/catalog.js';

/** All that load and resolve found out about a session. From here on, nothing reads the disk. */
export interface Draft {
  readonly run: Run;
  readonly catalog: Catalog;
  readonly files: readonly SessionFile[];
  readonly skills: SkillChoice;
  readonly contributed: Contributed;
  readonly plugins: readonly Plugin[];
  readonly host: Host;
  /** Set when there is a `maxTokens`. */
  readonly countTokens?: CountTokens;
  readonly diagnostics: readonly Diagnostic[];
}
