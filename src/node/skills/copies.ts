import path from 'node:path/posix';
import { originalOf } from '../../core/base/copies.js';
import { warning } from '../../core/base/diagnostics.js';
import { isBelow } from '../../core/base/paths.js';
import type { FoundSkill } from '../../core/skills/found.js';

/** Marks each skill of a root that lies in a stray copy of another's folder, or of a folder above it. */
export function markCopies(rootDir: string, skills: readonly FoundSkill[]): FoundSkill[] {
  const byFolder = new Map(skills.map((skill) => [path.dirname(skill.file), skill]));
  return skills.map((skill) => {
    const original = originalFolders(rootDir, path.dirname(skill.file))
      .map((folder) => byFolder.get(folder))
      .find(Boolean);
    // A copy that was given another name has become a skill of its own.
    if (!original || (skill.hasOwnName && skill.name !== original.name)) return skill;
    const message = `This seems to be a copy of ${path.relative(rootDir, path.dirname(original.file))}, so it is left out.`;
    const hint = 'Remove it, or give it a name of its own in its front matter.';
    const diagnostics = [warning('skill-copy', message, { file: skill.file, hint })];
    return { ...skill, copyOf: original.file, diagnostics };
  });
}

/** The paths that `folder` has if one folder on the way to it is a copy, the outermost first. */
function originalFolders(rootDir: string, folder: string): string[] {
  const names = isBelow(rootDir, folder) ? folder.slice(rootDir.length).split(path.sep) : [];
  return names.flatMap((name, index) => {
    const original = originalOf(name);
    return original === undefined ? [] : path.join(rootDir, ...names.with(index, original));
  });
}
