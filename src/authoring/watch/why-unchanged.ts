import path from 'node:path';
import { Disk } from '../../node/disk.js';
import { toPosix } from '../../node/paths.js';
import type { Result } from './outcome.js';
import type { Save } from './watcher.js';

interface Fate {
  readonly status: string;
  readonly reason?: string;
}

const MOST_SAVES = 5;

/** Why these saves left the prompt as it was. */
export function whyUnchanged(saves: readonly Save[], before: Result, after: Result): string[] {
  const reasons = saves
    .slice(0, MOST_SAVES)
    .map(
      ({ file }) =>
        ofTemplate(file, before, after) ??
        ofSkill(file, after) ??
        ofWorkspaceFile(file, after) ??
        'Nothing changed in it that this run prints.',
    );
  return [...new Set(reasons)];
}

function ofTemplate(file: string, before: Result, { prompt, project }: Result): string | undefined {
  const disk = new Disk();
  const saved = disk.follow(file);
  for (const [name, { source, original }] of project.catalog.templates) {
    if (original && disk.follow(original.source.file) === saved) return `${source.label} takes its place.`;
    if (disk.follow(source.file) !== saved) continue;
    const leftOut = describeFate(prompt.sections.find((section) => section.source === source.label));
    if (leftOut) return leftOut;
    return before.project.catalog.templates.get(name)?.source.text === source.text
      ? 'Its text is what the last good prompt was made from.'
      : 'This run prints nothing that changed: that may be a comment, front matter, white space or a branch not taken.';
  }
  return undefined;
}

function ofSkill(file: string, { prompt }: Result): string | undefined {
  const skill = prompt.skills.find((one) => isNamed(file, one.path));
  return (
    skill && (describeFate(skill) ?? "A skill's body is not in the prompt, and its entry in the list is as it was.")
  );
}

function ofWorkspaceFile(file: string, { prompt }: Result): string | undefined {
  const report = prompt.files.find((one) => isNamed(file, one.path));
  return report && (describeFate(report) ?? 'The text that it sends is as it was.');
}

function describeFate(fate: Fate | undefined): string | undefined {
  return fate?.reason && `It is ${fate.status}. ${fate.reason}`;
}

/** A report's path may start at the workspace, at `~` or, when hermetic, at a stand-in for the workspace. */
function isNamed(file: string, reported: string): boolean {
  return toPosix(file).endsWith(path.posix.join('/', reported.replace(/^(~|\/workspace)\//, '')));
}
