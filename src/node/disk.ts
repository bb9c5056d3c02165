import fs, { type Stats } from 'node:fs';
import os from 'node:os';
import { LRUCache } from 'lru-cache';
import { cachedByIdentity } from '../core/base/cached.js';
import { CACHE_BYTES, formatBytes } from '../core/base/limits.js';
import { byCodePoint } from '../core/base/text.js';
import type { Unreadable } from '../core/files/workspace.js';
import { type Decoded, decodeLeniently, NOT_TEXT } from './decode.js';
import { type EntryKind, identityOf, isSettled, kindOf } from './stats.js';

export type FileText =
  | (Decoded & { readonly id: string; readonly problem?: undefined })
  | { readonly text?: undefined; readonly garbledLine?: undefined; readonly id?: string; readonly problem: Unreadable };

/** A computed value, with everything that was looked at to compute it. */
interface Memo {
  value: unknown;
  /** Each tells whether one observation still holds. */
  readonly checks: (() => boolean)[];
  readonly children: Map<string, Memo>;
  /** Roughly the bytes that it keeps alive. */
  weight: number;
  /** The last pass that checked it, and what that pass found. */
  pass: number;
  fresh: boolean;
}

const BYTES_PER_CHECK = 600;
// A pipe swapped in after the check must not block, and a link swapped in must not be followed.
const OPEN_FLAGS = fs.constants.O_RDONLY | fs.constants.O_NONBLOCK | fs.constants.O_NOFOLLOW;
const NEVER = (): boolean => false;
const NO_ENTRIES: ReadonlyMap<string, EntryKind> = new Map();

/**
 * The compiler's only way to the file system and the environment. `memo` records what a computation observes, and
 * serves its result again for as long as each observation holds. Everything here is synchronous, so concurrent
 * compiles cannot mix their records.
 */
export class Disk {
  /** If not, no observation is recorded, so every memo holds for good. */
  protected readonly mayChange: boolean = true;
  readonly #memos = new LRUCache<string, Memo>({ maxSize: CACHE_BYTES, sizeCalculation: ({ weight }) => weight });
  readonly #onInput: ((path: string) => void) | undefined;
  #computing: { readonly memo: Memo; readonly previous: Memo | undefined } | undefined;
  /** Counts the outermost calls of `memo`. Within one, no memo is checked twice. */
  #pass = 0;
  #readers = 0;
  /** Stands for a function in a memo's key. */
  readonly #numberOf = cachedByIdentity((_reader: object) => this.#readers++);

  /** `onInput` hears of every path that is read or re-checked, whether or not it exists. */
  constructor(onInput?: (path: string) => void) {
    this.#onInput = onInput;
  }

  /** Calls `read`, unless it was called with the same plain data before and all that it observed still holds. */
  memo<Arguments extends unknown[], T>(read: (disk: Disk, ...args: Arguments) => T, ...args: Arguments): T {
    const key = this.#numberOf(read) + JSON.stringify(args);
    const parent = this.#computing;
    if (!parent) this.#pass++;
    const known = parent ? (parent.memo.children.get(key) ?? parent.previous?.children.get(key)) : this.#memos.get(key);
    let memo = known;
    if (!memo || !this.#isFresh(memo)) {
      const weight = BYTES_PER_CHECK + key.length;
      memo = { value: undefined, checks: [], children: new Map(), weight, pass: this.#pass, fresh: true };
      this.#computing = { memo, previous: known };
      try {
        memo.value = read(this, ...args);
      } catch (thrown) {
        parent?.memo.checks.push(NEVER);
        throw thrown;
      } finally {
        this.#computing = parent;
      }
      if (!parent) this.#memos.set(key, memo);
    }
    if (parent) {
      parent.memo.children.set(key, memo);
      parent.memo.weight += memo.weight;
    }
    return memo.value as T;
  }

  /** Counts `text` against the cache's size, since the current memo keeps it. */
  retain(text: string | undefined): void {
    if (this.#computing) this.#computing.memo.weight += 2 * (text?.length ?? 0);
  }

  #isFresh(memo: Memo): boolean {
    if (memo.pass !== this.#pass) {
      memo.pass = this.#pass;
      memo.fresh = memo.checks.every((holds) => holds());
      for (const child of memo.children.values()) memo.fresh &&= this.#isFresh(child);
    }
    return memo.fresh;
  }

  #record(check: () => boolean): void {
    if (!this.#computing || !this.mayChange) return;
    this.#computing.memo.checks.push(check);
    this.#computing.memo.weight += BYTES_PER_CHECK;
  }

  /** Has the current memo computed again next time, since what it saw may be a passing state. */
  distrust(): void {
    this.#record(NEVER);
  }

  /** Any other fact of the host, compared by identity at each check. */
  observe<T>(read: () => T): T {
    const value = read();
    this.#record(() => read() === value);
    return value;
  }

  env(name: string): string | undefined {
    return this.observe(() => (Object.hasOwn(process.env, name) && process.env[name]) || undefined);
  }

  homeFolder(): string {
    return this.observe(os.homedir);
  }

  #lstat(path: string): Stats | undefined {
    this.#onInput?.(path);
    try {
      return fs.lstatSync(path, { throwIfNoEntry: false });
    } catch {
      return undefined;
    }
  }

  /** Does not follow a link. */
  stat(path: string): Stats | undefined {
    const stats = this.#lstat(path);
    if (!stats) {
      this.#record(() => this.#lstat(path) === undefined);
      return undefined;
    }
    const { ino, size, mtimeMs, ctimeMs } = stats;
    const settled = isSettled(stats);
    this.#record(() => {
      const now = this.#lstat(path);
      return settled && now?.ctimeMs === ctimeMs && now.mtimeMs === mtimeMs && now.size === size && now.ino === ino;
    });
    return stats;
  }

  exists(path: string): boolean {
    return this.observe(() => this.#lstat(path) !== undefined);
  }

  /** The path with every link resolved, or undefined if it leads nowhere. */
  realPath(path: string): string | undefined {
    return this.observe(() => {
      if (!this.#lstat(path)) return undefined;
      try {
        return fs.realpathSync.native(path);
      } catch {
        return undefined;
      }
    });
  }

  /** The real path, or `path` itself if it leads nowhere. */
  follow(path: string): string {
    return this.realPath(path) ?? path;
  }

  /** The names in a folder, sorted. None, if it cannot be listed. */
  namesIn(folder: string): string[] {
    return [...(this.list(this.follow(folder))?.keys() ?? [])];
  }

  /** What a folder holds, sorted by name. Nothing, if it is no folder; undefined, if it may not be read. */
  list(realPath: string): ReadonlyMap<string, EntryKind> | undefined {
    if (!this.stat(realPath)?.isDirectory()) return NO_ENTRIES;
    try {
      const entries = fs.readdirSync(realPath, { withFileTypes: true }).sort((a, b) => byCodePoint(a.name, b.name));
      return new Map(entries.map((entry) => [entry.name, kindOf(entry)]));
    } catch {
      this.distrust();
      return undefined;
    }
  }

  /** A file's identity, if it exists. This is not recorded: the caller must also list its folder or stat it. */
  peekIdentity(realPath: string): string | undefined {
    const stats = this.#lstat(realPath);
    return stats && identityOf(stats, realPath);
  }

  /** Refuses a file with any garbled line. */
  readText(realPath: string, maxBytes: number, stats = this.stat(realPath)): FileText {
    const file = this.readProse(realPath, maxBytes, stats);
    if (file.garbledLine === undefined) return file;
    return { id: file.id, problem: { ...NOT_TEXT, cause: `${NOT_TEXT.cause} at line ${file.garbledLine}` } };
  }

  /** Reads a file that is of use even with a garbled line. */
  readProse(realPath: string, maxBytes: number, stats = this.stat(realPath)): FileText {
    const id = stats && identityOf(stats, realPath);
    const refuse = (cause: string, hint: string): FileText => ({ id, problem: { cause, hint } });
    if (!stats || id === undefined) return refuse('it does not exist', 'Check the path.');
    if (!stats.isFile()) {
      return refuse(stats.isDirectory() ? 'it is a folder' : 'it is not a regular file', 'Put a text file there.');
    }
    if (stats.size > maxBytes) {
      return refuse(`it is over the limit of ${formatBytes(maxBytes)}`, 'Split or shorten it.');
    }
    let opened: { readonly id: string; readonly bytes: Buffer };
    try {
      opened = readOpenFile(realPath);
    } catch (thrown) {
      this.distrust();
      const { code } = thrown as NodeJS.ErrnoException;
      return refuse(`the system refused to open it (${code})`, 'Check its permissions.');
    }
    const decoded = decodeLeniently(opened.bytes);
    return { id: opened.id, ...(decoded ?? { problem: NOT_TEXT }) };
  }
}

/**
 * For a command that compiles many cases and ends. What it has read once, it does not check again for each, unless
 * there are plugins: a hook may write a file anew for each case.
 */
export class CommandDisk extends Disk {
  protected override readonly mayChange: boolean;

  constructor({ plugins = [] }: { readonly plugins?: readonly unknown[] }, onInput?: (path: string) => void) {
    super(onInput);
    this.mayChange = plugins.length > 0;
  }
}

/** A save by rename may swap the file at any moment, so its identity and its bytes come from one descriptor. */
function readOpenFile(realPath: string): { id: string; bytes: Buffer } {
  const descriptor = fs.openSync(realPath, OPEN_FLAGS);
  try {
    return { id: identityOf(fs.fstatSync(descriptor), realPath), bytes: fs.readFileSync(descriptor) };
  } finally {
    fs.closeSync(descriptor);
  }
}
