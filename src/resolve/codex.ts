import { hasTool, type Run } from './run.js';
import { type Group, isMissing, type LeftOut, omitted, type SessionFile } from './session-file.js';

const FOUND: LeftOut = omitted('Codex finds it by itself (harness: codex).');
const PERSONA = new Set<string | undefined>(['SOUL', 'IDENTITY', 'USER']);
const INHERITED = new Set<string | undefined>(['AGENTS', 'TOOLS']);

/** Gives each file its place among Codex's surfaces. Other harnesses keep the files as they are. */
export function routeForHarness(files: readonly SessionFile[], run: Run): readonly SessionFile[] {
  return run.harness === 'codex' ? files.map((file) => route(file, run)) : files;
}

/** The model has this file's text, although the prompt does not. */
export function isFoundByCodex({ leftOut }: SessionFile): boolean {
  return leftOut === FOUND;
}

function route(file: SessionFile, run: Run): SessionFile {
  if (file.leftOut || isMissing(file)) return file;
  const pointTo = (reason: string): SessionFile => ({
    ...file,
    leftOut: omitted(reason),
    isPointedTo: file.text !== '',
  });
  // Codex can open only what is on disk. Text from a caller or a hook must be sent.
  if (file.isOnDisk && file.text !== undefined) {
    if (file.role === 'AGENTS') return { ...file, leftOut: FOUND };
    if (file.role === 'HEARTBEAT') return pointTo('Codex is pointed to it on a heartbeat turn (harness: codex).');
    if (file.role === 'MEMORY' && toolsReachMemory(run)) {
      return pointTo('Codex is pointed to it, since session.tools has memory tools.');
    }
  }
  return { ...file, group: groupOf(file) };
}

/** The memory tools read the agent's own workspace, not another one or a sandbox's copy. */
function toolsReachMemory(run: Run): boolean {
  const { sandbox } = run.session;
  const isOwn = !run.isBorrowed && (sandbox === undefined || sandbox.access === 'rw');
  return isOwn && (hasTool(run, 'memory_search') || hasTool(run, 'memory_get'));
}

function groupOf({ role, group }: SessionFile): Group {
  if (group === 'dynamic') return group;
  if (PERSONA.has(role)) return 'persona';
  // Codex's own sub-agents inherit the stable half, so nothing private goes there.
  return INHERITED.has(role) && group !== 'private' ? 'stable' : 'input';
}
