import path from 'node:path';
import { type Diagnostic, warning } from '../base/diagnostics.js';
import { matchesModel } from '../base/globs.js';
import { formatBytes, LIMITS } from '../base/limits.js';
import { byCodePoint, cleanText } from '../base/text.js';
import type { TurnView } from '../generated/types.js';
import { type FileTable, normalizePath, roleOf } from '../load/file-table.js';
import { dayOfNote, type Workspace, type WorkspaceFile } from '../load/workspace.js';
import { type Run, whyNotPrivate } from './run.js';

export interface LeftOut {
  readonly status: 'omitted' | 'withheld';
  readonly reason: string;
}

/** A file that this session might get. */
export interface Candidate extends WorkspaceFile {
  readonly leftOut?: LeftOut;
  /** Its text is the file's, not a caller's or a hook's. */
  readonly isOnDisk?: boolean;
}

/** The list of the template context that holds a file. */
export type Group = 'stable' | 'private' | 'dynamic' | 'persona' | 'input';

export interface SessionFile extends Candidate {
  /** `AGENTS`, `SOUL`…, for a built-in file. */
  readonly role?: string;
  readonly group: Group;
  /** Codex is told where it is, instead of what it says. */
  readonly isPointedTo?: boolean;
  /** Earlier names of the same dynamic file. A turn that gets one of them does not get this one. */
  readonly otherNames?: readonly SessionFile[];
}

const omitted = (reason: string): LeftOut => ({ status: 'omitted', reason });
const NO_GUIDANCE = 'Heartbeat guidance is off for this agent (agents.defaults.heartbeat).';

export function isMissing({ text, problem }: WorkspaceFile): boolean {
  return text === undefined && problem === undefined;
}

/** The path for a diagnostic about a file. */
export function hostPath({ workspace }: Run, file: WorkspaceFile): string {
  return workspace === undefined ? file.path : path.resolve(workspace, file.path);
}

/** The caller's `files`, sorted by path. */
export function overlaidFiles(run: Run, table: FileTable): WorkspaceFile[] {
  const tooLarge = { cause: `it is over the limit of ${formatBytes(LIMITS.workspaceFileBytes)}`, hint: 'Shorten it.' };
  const files = Object.entries(run.overlay).flatMap(([name, text]): WorkspaceFile | [] => {
    if (text === undefined) return [];
    const file = normalizePath(name);
    const content = text.length > LIMITS.workspaceFileBytes ? { problem: tooLarge } : { text: cleanText(text) };
    return { path: file, rule: table.ruleFor(file), ...content };
  });
  return files.sort((a, b) => byCodePoint(a.path, b.path));
}

/** The daily notes on disk, with the caller's over them. */
export function withOverlaidNotes(
  onDisk: readonly WorkspaceFile[],
  overlaid: readonly WorkspaceFile[],
): WorkspaceFile[] {
  const given = overlaid.filter((file) => dayOfNote(file.path));
  const replaced = new Set(given.map((file) => file.path.toLowerCase()));
  return [...onDisk.filter((file) => !replaced.has(file.path.toLowerCase())), ...given];
}

/** The workspace's files with the caller's over them, each marked if this session does not get it. */
export function gatherFiles(
  workspace: Workspace,
  overlaid: readonly WorkspaceFile[],
  table: FileTable,
  run: Run,
): Candidate[] {
  const files: Candidate[] = workspace.files.map((file) => ({ ...file, isOnDisk: true }));
  const places = new Map(files.map((file, index) => [file.path.toLowerCase(), index] as const).reverse());
  const claimed = new Map<string, string>();
  for (const file of overlaid.filter((one) => !dayOfNote(one.path))) {
    const key = file.path.toLowerCase();
    const twinOf = claimed.get(key);
    files[twinOf ? files.length : (places.get(key) ?? files.length)] = { ...file, twinOf };
    claimed.set(key, twinOf ?? file.path);
  }
  // Without a workspace, the caller's files still come in the table's order.
  const order = table.patterns.map((pattern) => pattern.toLowerCase());
  const rank = (file: WorkspaceFile): number =>
    roleOf(file.path) ? order.indexOf(file.path.toLowerCase()) : order.length;
  return files
    .sort((a, b) => rank(a) - rank(b))
    .map((file) => ({ ...file, leftOut: withhold(file, workspace, run) ?? filterBySession(file, run) }));
}

function isPrivate({ rule, id }: WorkspaceFile, { privateIds }: Workspace): boolean {
  return rule.private || privateIds.has(id);
}

function withhold(file: WorkspaceFile, workspace: Workspace, run: Run): LeftOut | undefined {
  const cause = isPrivate(file, workspace) && whyNotPrivate(run);
  const what = file.rule.private ? 'It is private' : 'It is another name for a private file';
  return cause ? { status: 'withheld', reason: `${what}, and ${cause}.` } : undefined;
}

/** Why a run gets no workspace files at all, if so. */
export function whyNoFiles({ mode, settings }: Run): string | undefined {
  if (mode === 'none') return 'The mode is none.';
  return settings.contextInjection === 'never' ? 'agents.defaults.contextInjection is never.' : undefined;
}

function filterBySession({ path: file, rule }: WorkspaceFile, run: Run): LeftOut | undefined {
  const { kind, lightweight } = run.session;
  const none = whyNoFiles(run);
  if (none) return omitted(none);
  if (!rule.enabled) return omitted('Its entry in prompt.files has enabled: false.');
  if (!rule.kinds.includes(kind)) {
    return omitted(`session.kind is ${kind}, which its kinds in prompt.files do not list.`);
  }
  if (lightweight && roleOf(file) !== 'HEARTBEAT') return omitted('session.lightweight is true.');
  if (rule.models && !matchesModel(rule.models, run.model)) {
    return omitted('session.model matches none of its models in prompt.files.');
  }
  return undefined;
}

/** Applies what no hook can undo (privacy, a completed set-up, one place for each file), and groups what is left. */
export function chooseFiles(
  candidates: readonly Candidate[],
  workspace: Workspace,
  run: Run,
  diagnostics: Diagnostic[],
): SessionFile[] {
  // An agent that is not OpenClaw does not miss OpenClaw's files.
  const isExpected = (file: Candidate): boolean =>
    !file.leftOut && !file.rule.optional && !(run.settings.plain && roleOf(file.path));
  // A hook may have added the text of a file that is missing on disk.
  const present = new Set(candidates.filter((file) => !isMissing(file)).map((file) => file.path.toLowerCase()));
  const files = candidates
    .filter((file) => !isMissing(file) || (isExpected(file) && !present.has(file.path.toLowerCase())))
    .map((file): SessionFile => {
      const role = roleOf(file.path);
      const isDone = role === 'BOOTSTRAP' && workspace.setupCompleted;
      const isIdle = role === 'HEARTBEAT' && file.rule.cache === 'stable' && !run.settings.heartbeat.enabled;
      const leftOut =
        withhold(file, workspace, run) ??
        file.leftOut ??
        (isDone ? omitted('The set-up is recorded as complete in the workspace state file.') : undefined) ??
        (isIdle ? omitted(NO_GUIDANCE) : undefined);
      const group = file.rule.cache === 'dynamic' ? 'dynamic' : isPrivate(file, workspace) ? 'private' : 'stable';
      return { ...file, role, leftOut, group };
    });
  return dropRepeats(files, run, diagnostics);
}

function dropRepeats(files: readonly SessionFile[], run: Run, diagnostics: Diagnostic[]): SessionFile[] {
  const names = new Map<string, SessionFile[]>();
  const keyOf = (file: SessionFile): string => file.id ?? file.path;
  // A file that every turn gets is the better name to keep.
  for (const file of files.toSorted((a, b) => Number(a.group === 'dynamic') - Number(b.group === 'dynamic'))) {
    if (file.leftOut || file.twinOf) continue;
    const known = names.get(keyOf(file)) ?? [];
    names.set(keyOf(file), known);
    known.push(file);
  }
  return files.map((file) => {
    const known = names.get(keyOf(file)) ?? [];
    const [first] = known;
    if (file.leftOut || first === file) return file;
    const dependsOnTurn = first?.group === 'dynamic' && (first.rule.channels || first.role === 'HEARTBEAT');
    if (dependsOnTurn && !file.twinOf) return { ...file, otherNames: known.slice(0, known.indexOf(file)) };
    if (first) return { ...file, leftOut: omitted(sameFileAs(first)) };
    const reason = `${file.twinOf} is read in its place: their names differ only in letter case.`;
    const hint = 'Merge the two files, or rename this one and list it in prompt.files.';
    diagnostics.push(
      warning('file-shadowed', `${file.path} is left out. ${reason}`, { file: hostPath(run, file), hint }),
    );
    return { ...file, leftOut: omitted(reason) };
  });
}

function sameFileAs(other: SessionFile): string {
  return `It is the same file as ${other.path}, which is injected once.`;
}

/** Why this turn does not get a dynamic file, if so. */
export function whyNotThisTurn(file: SessionFile, turn: TurnView, run: Run): string | undefined {
  const { role, rule, otherNames } = file;
  if (role === 'HEARTBEAT' && !run.settings.heartbeat.enabled && turn.trigger !== 'heartbeat') return NO_GUIDANCE;
  const isListed = rule.channels?.some((channel) => channel.toLowerCase() === turn.channel) ?? true;
  if (!isListed) return 'turn.channel is none of its channels in prompt.files.';
  const sent = otherNames?.find((other) => !whyNotThisTurn(other, turn, run));
  return sent && sameFileAs(sent);
}
