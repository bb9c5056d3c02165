import path from 'node:path';
import { globMatcher } from '../core/base/globs.js';
import { picomatch } from '../core/base/lazy.js';
import { LIMITS } from '../core/base/limits.js';
import { levelsUp } from '../core/base/paths.js';
import { foldName } from '../core/base/text.js';
import type { Unreadable } from '../core/files/workspace.js';
import type { Disk, FileText } from './disk.js';
import { entryPath, isInside, relativePath } from './paths.js';
import type { EntryKind } from './stats.js';
import { expandHome } from './written-paths.js';

export interface Located {
  /** The path from the workspace, in the letter case that it has on disk. */
  readonly path: string;
  /** Undefined for a link that leads nowhere. */
  readonly real: string | undefined;
  readonly isLink: boolean;
  /** Names in the same folder that differ from it only in letter case. */
  readonly twins: readonly string[];
}

export const DANGLING: Unreadable = { cause: 'it is a link that leads nowhere', hint: 'Mend or remove the link.' };
export const UNLISTABLE: Unreadable = { cause: 'the folder cannot be read', hint: 'Check its permissions.' };
const OUT_OF_BOUNDS: Unreadable = {
  cause: 'it leads outside the workspace and prompt.allowRoots',
  hint: 'Add the folder that it leads to under prompt.allowRoots.',
};

const SECRET: Unreadable = {
  cause: 'it leads to a file that holds secrets as a rule',
  hint: 'Remove the link or the import.',
};

/** The ways in which people write a name: as given, `agents.md`, `AGENTS.MD`, `Agents.md` and `AGENTS.md`. */
function spellingsOf(name: string): Set<string> {
  const lower = name.toLowerCase();
  const shouted = lower.replace(/^[^.]+/, (stem) => stem.toUpperCase());
  return new Set([
    name,
    lower,
    name.toUpperCase(),
    shouted.charAt(0) + lower.slice(1),
    shouted,
    name.normalize('NFD'),
    name.normalize(),
  ]);
}

function readWorkspaceText(disk: Disk, real: string): FileText {
  const file = disk.readProse(real, LIMITS.workspaceFileBytes);
  disk.retain(file.text);
  return file.problem ? file : { ...file, text: file.text.trimEnd() };
}

/** A workspace on disk: finds names in any letter case, and reads nothing that lies outside its bounds. */
export class Folder {
  /** The folders that could not be searched, by path. */
  readonly unsearched = new Map<string, Unreadable>();
  readonly #disk: Disk;
  readonly #root: string;
  readonly #bounds: readonly string[];
  readonly #secretPaths: RegExp | undefined;
  readonly #listings = new Map<string, ReadonlyMap<string, EntryKind>>();

  /** Valid within one `disk.memo`, since it lists each folder once. */
  constructor(disk: Disk, realRoot: string, allowRoots: readonly string[], secretPaths?: RegExp) {
    this.#secretPaths = secretPaths;
    this.#disk = disk;
    this.#root = realRoot;
    this.#bounds = [realRoot, ...allowRoots.flatMap((root) => disk.realPath(root) ?? [])];
  }

  list(real: string | undefined): ReadonlyMap<string, EntryKind> {
    if (real === undefined) return new Map();
    const entries = this.#listings.get(real) ?? this.#disk.list(real);
    if (!entries) this.unsearched.set(real, UNLISTABLE);
    else this.#listings.set(real, entries);
    return entries ?? new Map();
  }

  /** Undefined if there is no such entry. */
  locate(relative: string): Located | undefined {
    if (path.isAbsolute(relative) || /^(\.\.|~)(\/|$)/.test(relative)) {
      const real = this.#disk.realPath(this.resolve(relative));
      return real === undefined ? undefined : { path: relative, real, isLink: true, twins: [] };
    }
    let found: Located = { path: '', real: this.#root, isLink: false, twins: [] };
    for (const segment of relative.split('/').filter(Boolean)) {
      const entries = this.list(found.real);
      const folded = foldName(segment);
      const names = [...entries.keys()].filter((name) => foldName(name) === folded);
      const name = entries.has(segment) ? segment : names[0];
      if (name === undefined) return undefined;
      found = { ...this.#child(found, name), twins: names.filter((other) => other !== name) };
    }
    return found;
  }

  /** Like `locate`, but lists no folder, so it takes no longer beside a hundred thousand files. */
  probe(relative: string): Located | undefined {
    if (path.isAbsolute(relative) || relative.startsWith('~')) return this.locate(relative);
    const up = '../'.repeat(levelsUp(`${relative}/`));
    let real: string | undefined = path.resolve(this.#root, up);
    const names: string[] = [];
    for (const segment of relative.slice(up.length).split('/').filter(Boolean)) {
      const folder: string | undefined = real;
      if (folder === undefined) return undefined;
      const name = [...spellingsOf(segment)].find((one) => this.#disk.exists(entryPath(folder, one)));
      if (name === undefined) return undefined;
      names.push(name);
      real = this.#disk.realPath(entryPath(folder, name));
    }
    return { path: (up + names.join('/')).replace(/\/$/, ''), real, isLink: true, twins: [] };
  }

  /** A path in the table's spelling: from the workspace by the shortest way, or from `~`. */
  nameOf(written: string): string {
    return written.startsWith('~/') ? written : relativePath(this.#root, this.resolve(written));
  }

  /** Where a path from the workspace, or from `~`, is on this machine. */
  resolve(relative: string): string {
    const expanded = expandHome(relative, () => this.#disk.homeFolder());
    return path.resolve(this.#root, expanded);
  }

  #child(parent: Located, name: string): Located {
    const isLink = this.list(parent.real).get(name) === 'link';
    const file = entryPath(parent.real ?? '', name);
    const relative = parent.path ? `${parent.path}/${name}` : name;
    return { path: relative, real: isLink ? this.#disk.realPath(file) : file, isLink, twins: [] };
  }

  /** The files that match, sorted. Undefined past the limit on folders. */
  glob(pattern: string, find = (base: string): Located | undefined => this.locate(base)): Located[] | undefined {
    const { base, glob } = picomatch().scan(pattern);
    const start = find(base);
    const depth = glob.includes('**') ? Infinity : glob.split('/').length;
    const matches = globMatcher(pattern);
    // As in a shell, a hidden name is matched only by a pattern that spells its dot.
    const skips = (name: string): boolean =>
      name === 'node_modules' || (name.startsWith('.') && !/(^|\/)\./.test(glob));
    if (!start || !this.#mayEnter(start)) return [];
    return this.filesUnder(start, depth, skips)?.filter((file) => matches(file.path));
  }

  /** Undefined past the limit on folders. */
  filesUnder(start: Located, depth = Infinity, skips = (_name: string): boolean => false): Located[] | undefined {
    const files: Located[] = [];
    let folders = 0;
    const visit = (folder: Located, levels: number, trail: readonly string[]): void => {
      folders++;
      if (folders > LIMITS.foldersPerScan) return;
      for (const [name, kind] of this.list(folder.real)) {
        if (skips(name)) continue;
        const child = this.#child(folder, name);
        const { real = '' } = child;
        const isFolder = kind === 'folder' || (kind === 'link' && this.#disk.stat(real)?.isDirectory());
        // A link to a folder above would only lead back here.
        const loops = kind === 'link' && trail.some((above) => isInside(real, above));
        if (!isFolder) files.push(child);
        else if (levels > 1 && !loops && (kind === 'folder' || this.#mayEnter(child))) {
          visit(child, levels - 1, [...trail, real]);
        }
      }
    };
    visit(start, depth, [start.real ?? '']);
    return folders > LIMITS.foldersPerScan ? undefined : files;
  }

  /** Even the names in a folder that lies out of bounds stay out of the prompt. */
  #mayEnter({ path: name, real }: Located): boolean {
    if (!this.#holds(real)) this.unsearched.set(this.resolve(name), real === undefined ? DANGLING : OUT_OF_BOUNDS);
    return this.#holds(real);
  }

  /** The path from the workspace to where a file really is. */
  realName({ path: name, real }: Located): string {
    return real === undefined ? name : relativePath(this.#root, real);
  }

  #holds(real: string | undefined): boolean {
    return real !== undefined && this.#bounds.some((bound) => isInside(bound, real));
  }

  read({ real }: Located): FileText {
    if (real === undefined) return { problem: DANGLING };
    if (!this.#holds(real)) return { problem: OUT_OF_BOUNDS };
    if (this.#secretPaths?.test(relativePath(this.#root, real))) return { problem: SECRET };
    return this.#disk.memo(readWorkspaceText, real);
  }

  identity({ real, isLink }: Located): string | undefined {
    if (real !== undefined && isLink) this.#disk.stat(real);
    return real === undefined ? undefined : this.#disk.peekIdentity(real);
  }
}
