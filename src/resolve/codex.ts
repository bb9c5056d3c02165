import { isMissing, type SessionFile } from './files.js';
import { hasTool, type Run } from './run.js';

/** Gives each file its place among Codex's surfaces. Other harnesses keep the files as they are. */
export function routeForHarness(files: readonly SessionFile[], run: Run): readonly SessionFile[] {
  return run.harness === 'codex' ? files.map((file) => route(file, run)) : files;
}

function route(file: SessionFile, run: Run): SessionFile {
  if (file.leftOut) return file;
  const pointTo = (reason: string): SessionFile => ({
    ...file,
    leftOut: { status: 'omitted', reason },
    isPointedTo: Boolean(file.text),
  });
  const isCopy = run.isBorrowed || (run.session.sandbox !== undefined && run.session.sandbox.access !== 'rw');
  const hasMemoryTools = !isCopy && (hasTool(run, 'memory_search') || hasTool(run, 'memory_get'));
  if (isMissing(file)) return file;
  // Codex can find only what is on disk. Text from a caller or a hook must be sent.
  if (file.isOnDisk && file.text !== undefined) {
    if (file.role === 'AGENTS')
      return { ...file, leftOut: { status: 'omitted', reason: 'Codex finds it by itself (harness: codex).' } };
    if (file.role === 'HEARTBEAT') return pointTo('Codex is pointed to it on a heartbeat turn (harness: codex).');
    if (file.role === 'MEMORY' && hasMemoryTools)
      return pointTo('Codex is pointed to it, since session.tools has memory tools.');
  }
  if (file.group === 'dynamic') return file;
  if (file.role === 'SOUL' || file.role === 'IDENTITY' || file.role === 'USER') return { ...file, group: 'persona' };
  // Codex's own sub-agents inherit the stable half, so nothing private goes there.
  const isInherited = (file.role === 'TOOLS' || file.role === 'AGENTS') && file.group !== 'private';
  return { ...file, group: isInherited ? 'stable' : 'input' };
}
