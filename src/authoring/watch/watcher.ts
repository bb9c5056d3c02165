import fs, { type Stats } from 'node:fs';
import path from 'node:path';
import { type FSWatcher, watch } from 'chokidar';

interface WatcherEvents {
  /** An input may have changed. */
  readonly onChange: () => void;
  /** The system cannot send events, so changes are found by the sweep alone. */
  readonly onFault: (cause: unknown) => void;
  /** Whether `file` is written by this program, and so is no news. */
  readonly isOutput: (file: string) => boolean;
}

/** A file that was written, made or removed. */
export interface Save {
  readonly file: string;
  readonly isEmpty: boolean;
}

/** A save is several events: empty and write, or write and rename. It is over once they pause this long. */
const QUIET_MS = 5;
const LONGEST_WAIT_MS = 100;
/** A formatter or a slow disk may leave a file empty for longer. */
const LONGEST_EMPTY_MS = 500;
const SWEEP_MS = 1000;

/**
 * Follows a set of paths, which need not exist, until the process ends. Events from their folders make it quick. A slow
 * sweep finds what sends none: a network drive, a link that is pointed elsewhere, a new folder far from any input.
 */
export class Watcher {
  readonly #events: WatcherEvents;
  readonly #heard = new Set<string>();
  /** Each as it was when `saves` last looked. */
  #inputs = new Map<string, Stats | undefined>();
  #lookedAt = Infinity;
  #folders: { readonly key: string; readonly watcher: FSWatcher } | undefined;
  #waitingSince: number | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(events: WatcherEvents) {
    this.#events = events;
    setInterval(() => this.#sweep(), SWEEP_MS);
  }

  /**
   * The files saved since the last call, among those followed and those just `read`. It asks the disk and not the
   * events, since one save sends several, and the last may come after the compile that it caused.
   */
  saves(read: Iterable<string>): Save[] {
    const saves: Save[] = [];
    const since = this.#lookedAt;
    this.#lookedAt = Date.now();
    for (const file of new Set([...this.#inputs.keys(), ...read])) {
      const was = this.#inputs.get(file);
      const now = statOf(file);
      const isSaved = this.#inputs.has(file) ? contentStampOf(was) !== contentStampOf(now) : now && now.ctimeMs > since;
      if (isSaved && !(now ?? was)?.isDirectory()) saves.push({ file, isEmpty: now?.size === 0 });
      this.#inputs.set(file, now);
    }
    return saves;
  }

  /** Follows these paths, and no others. Whenever it starts on new folders, it reports a change once it listens. */
  async follow(paths: Iterable<string>): Promise<void> {
    const known = this.#inputs;
    this.#inputs = new Map([...paths].map((input) => [input, known.has(input) ? known.get(input) : statOf(input)]));
    const folders = foldersOf(this.#inputs);
    // A folder that is replaced keeps its name, but needs a new watch.
    const key = folders
      .map((folder) => `${folder}\0${folderStampOf(this.#inputs.get(folder) ?? statOf(folder))}`)
      .join('\0');
    if (key === this.#folders?.key) return;
    await this.#folders?.watcher.close();
    this.#folders = { key, watcher: this.#open(folders) };
  }

  #open(folders: readonly string[]): FSWatcher {
    return (
      // Without `atomic`, a removal is not held back for 100 ms.
      watch([...folders], { depth: 0, ignoreInitial: true, atomic: false })
        .on('all', (event, file) => this.#hear(path.normalize(file), event !== 'change'))
        // Nothing was listening between the last read and now.
        .on('ready', () => this.#schedule())
        .on('error', (fault) => this.#report(fault as NodeJS.ErrnoException))
    );
  }

  /** A neighbour of an input that cannot be looked at, such as a link to itself, is no loss. */
  #report(fault: NodeJS.ErrnoException): void {
    const isOfNeighbour = fault.syscall !== 'watch' && fault.path !== undefined && !this.#inputs.has(fault.path);
    if (!isOfNeighbour) this.#events.onFault(fault);
  }

  #hear(file: string, altersListing: boolean): void {
    const isListed = altersListing && this.#inputs.has(path.dirname(file)) && !this.#events.isOutput(file);
    if (this.#inputs.has(file) || isListed) this.#schedule(file);
  }

  #sweep(): void {
    for (const [input, stats] of this.#inputs) if (stampOf(stats) !== stampOf(statOf(input))) this.#schedule(input);
  }

  #schedule(file?: string): void {
    if (file !== undefined) this.#heard.add(file);
    this.#waitingSince ??= performance.now();
    if (this.#waited() <= LONGEST_WAIT_MS) this.#wait();
  }

  #wait(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#announce(), QUIET_MS);
  }

  #waited(): number {
    return performance.now() - (this.#waitingSince ?? 0);
  }

  #announce(): void {
    if ([...this.#heard].some((file) => this.#isBeingSaved(file))) {
      this.#wait();
      return;
    }
    this.#heard.clear();
    this.#waitingSince = undefined;
    this.#events.onChange();
  }

  /** An input that has just become empty, or is gone, is most likely in the middle of a save. */
  #isBeingSaved(file: string): boolean {
    const was = this.#inputs.get(file);
    if (!was?.isFile() || was.size === 0) return false;
    const now = statOf(file);
    return now ? now.size === 0 && this.#waited() < LONGEST_EMPTY_MS : this.#waited() < LONGEST_WAIT_MS;
  }
}

/** Each folder among the inputs, and the folder of each file. None is watched in depth. */
function foldersOf(inputs: ReadonlyMap<string, Stats | undefined>): string[] {
  const folders = new Set<string>();
  for (const [input, stats] of inputs) if (stats) folders.add(stats.isDirectory() ? input : path.dirname(input));
  return [...folders].sort();
}

function statOf(file: string): Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

function folderStampOf(stats: Stats | undefined): string {
  return `${stats?.ino} ${stats?.birthtimeMs}`;
}

/** Unlike `stampOf`, it stays the same when an editor restores the permissions after writing. */
function contentStampOf(stats: Stats | undefined): string {
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`;
}

function stampOf(stats: Stats | undefined): string {
  return `${contentStampOf(stats)} ${stats?.ctimeMs}`;
}
