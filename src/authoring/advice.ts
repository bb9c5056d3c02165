import { roleOf } from '../load/file-table.js';
import type { Prompt } from '../prompt.js';
import { isNear, type LimitUse } from './limit-use.js';

/** What to do about the files that are near their caps. */
export function adviceOn(prompt: Prompt, limits: readonly LimitUse[]): string[] {
  const nearCap = limits
    .filter((use) => use.kind === 'file' && isNear(use) && use.used <= use.max && !isMemory(use.subject))
    .map(({ subject, setting }) => `${subject} is near its cap. Shorten it, or raise ${setting}, before it is cut.`);
  return [...nearCap, ...memoryAdvice(prompt, limits)];
}

function memoryAdvice({ files }: Prompt, limits: readonly LimitUse[]): string[] {
  const isCut = files.some(({ path, status }) => isMemory(path) && status === 'truncated');
  if (!isCut && !limits.some((use) => isMemory(use.subject) && isNear(use))) return [];
  return [
    `MEMORY.md is ${isCut ? 'too large' : 'near its cap'}. Keep it a short summary, and move detail into notes under memory/, which the agent searches when it needs them.`,
  ];
}

function isMemory(path: string): boolean {
  return roleOf(path) === 'MEMORY';
}
