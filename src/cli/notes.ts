import path from 'node:path';
import { Disk } from '../node/disk.js';
import { nearestHolding } from '../node/host.js';
import { projectFolderIn } from '../node/openclaw/recordings.js';
import { configNamesIn } from '../node/own-files.js';
import { isInside } from '../node/paths.js';
import type { DiskProject } from '../node/project.js';
import type { SharedFlags } from './flags.js';
import { asksForJson, displayPath, painter, writeStyled } from './terminal.js';

// A note tells the user that a command may show another prompt than they expect. It is no warning, so --strict passes.

function note(text: string): void {
  writeStyled(painter(process.stderr)('dim', `note: ${text}\n`), process.stderr);
}

/** Under --openclaw, says so when the text is not what a gateway sends. */
export function noteUnlikeGateway({ openclaw, built, configFile }: DiskProject): void {
  if (!openclaw) return;
  if (!built)
    note("This is promptc's own text, since its plugin has no recording of such a session from your gateway.");
  else if (configFile && !isInside(projectFolderIn(openclaw.stateDir), configFile)) {
    note(`This is your gateway's prompt with ${displayPath(configFile)} in place of the plugin's own project.`);
  }
}

/** Only the current folder's config is used, which surprises someone who is further down in their project. */
export function noteConfigAbove({ config, workspace, sections, openclaw }: SharedFlags): void {
  // A program that asks for JSON reads a failure from stderr.
  if (config || workspace || sections || openclaw || asksForJson(process.argv)) return;
  const disk = new Disk();
  const here = process.cwd();
  if (configNamesIn(disk, here).length > 0) return;
  const above = nearestHolding(disk, here, 'promptc.yaml');
  if (above === undefined) return;
  const file = path.relative(here, path.join(above, 'promptc.yaml'));
  note(`This folder has no config, so the defaults are in use. For the one above it, add --config ${file}.`);
}
