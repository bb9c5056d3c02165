import fs, { type Stats } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../core/base/lists.js';
import { byCodePoint } from '../../core/base/text.js';
import type { CompilerOptions } from '../../node/compiler-options.js';
import { decodeLeniently, NOT_TEXT } from '../../node/decode.js';
import { CommandDisk, type FileText } from '../../node/disk.js';
import { type EntryKind, identityOf } from '../../node/stats.js';
import type { PastEntry, Revision } from './revision.js';

const MOST_LINKS = 40;

/**
 * The disk as it would be with a revision checked out. Nothing is copied anywhere: paths stay the same, and what the
 * repository does not hold, such as a workspace beside it, is read as it is now.
 */
export class RevisionDisk extends CommandDisk {
  readonly #entries: Revision['entries'];
  readonly #entriesByFolder: ReadonlyMap<string, readonly [string, PastEntry][]>;
  readonly #realPaths = new Map<string, string | undefined>();

  constructor({ entries }: Revision, options: CompilerOptions) {
    super(options);
    this.#entries = entries;
    this.#entriesByFolder = groupBy([...entries], ([file]) => path.dirname(file));
  }

  override stat(file: string): Stats | undefined {
    const placed = this.#place(file, 0);
    if (placed === undefined) return undefined;
    const entry = this.#entries.get(placed);
    return entry ? statsOf(entry) : super.stat(placed);
  }

  override exists(file: string): boolean {
    return this.stat(file) !== undefined;
  }

  override peekIdentity(realPath: string): string | undefined {
    const stats = this.stat(realPath);
    return stats && identityOf(stats, realPath);
  }

  override realPath(file: string): string | undefined {
    return this.#resolve(path.resolve(file), 0);
  }

  override list(realPath: string): ReadonlyMap<string, EntryKind> | undefined {
    // A folder that is gone has nothing in it but what the revision says.
    const present = super.stat(realPath)?.isDirectory() ? super.list(realPath) : new Map<string, EntryKind>();
    if (!present) return undefined;
    const names = new Map(present);
    for (const [file, { kind }] of this.#entriesByFolder.get(realPath) ?? []) {
      if (kind === 'absent') names.delete(path.basename(file));
      else names.set(path.basename(file), kind);
    }
    return new Map([...names].sort(([a], [b]) => byCodePoint(a, b)));
  }

  override readProse(realPath: string, maxBytes: number, stats = this.stat(realPath)): FileText {
    const id = this.#place(realPath, 0) ?? realPath;
    const entry = this.#entries.get(id);
    if (entry?.kind !== 'file' || entry.bytes().length > maxBytes) return super.readProse(id, maxBytes, stats);
    return { id, ...(decodeLeniently(entry.bytes()) ?? { problem: NOT_TEXT }) };
  }

  /** The path with every link resolved but its last name. */
  #place(file: string, links: number): string | undefined {
    const folder = path.dirname(file);
    const real = folder === file ? folder : this.#resolve(folder, links);
    return real && path.join(real, path.basename(file));
  }

  /** The system would follow links as they are now, so they are followed here. */
  #resolve(file: string, links: number): string | undefined {
    if (this.#realPaths.has(file)) return this.#realPaths.get(file);
    const placed = links < MOST_LINKS ? this.#place(file, links) : undefined;
    if (placed === undefined) return undefined;
    const entry = this.#entries.get(placed);
    const stats = entry ? statsOf(entry) : super.stat(placed);
    let real = stats && placed;
    if (stats?.isSymbolicLink()) {
      const target = entry?.kind === 'link' ? String(entry.bytes()) : fs.readlinkSync(placed);
      real = this.#resolve(path.resolve(path.dirname(placed), target), links + 1);
    }
    this.#realPaths.set(file, real);
    return real;
  }
}

/** As much as the compiler asks of them. With no inode, a file is known by its real path. */
function statsOf(entry: PastEntry): Stats | undefined {
  if (entry.kind === 'absent') return undefined;
  const stats: Partial<Stats> = {
    ino: 0,
    ctimeMs: 0,
    mtimeMs: 0,
    size: entry.kind === 'file' ? entry.bytes().length : 0,
    isFile: () => entry.kind === 'file',
    isDirectory: () => entry.kind === 'folder',
    isSymbolicLink: () => entry.kind === 'link',
  };
  return stats as Stats;
}
