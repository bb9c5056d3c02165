import fs, { type Stats } from 'node:fs';
import path from 'node:path';
import { type FSWatcher, watch } from 'chokidar';

export interface WatcherEvents {
  /** An input may have changed. `files` are those known to have, and new neighbours that may prove to be inputs. */
  readonly onChange: (files: readonly string[]) => void;
  /** The system cannot send events, so changes are found by the sweep alone. */
  readonly onFault: (cause: unknown) => void;
  /** Whether `file` is written by this program, and so is no news. */
  readonly isOutput: (file: string) => boolean;
}

/** A save is several events: empty and write, or write and rename. It is over once they pause this long. */
const QUIET_MS = 5;
const LONGEST_WAIT_MS = 100;
const SWEEP_MS = 1000;

/**
 * Follows a set of paths, which need not exist, until the process ends. Events from their folders make it quick. A slow
 * sweep finds what sends none: a network drive, a link that is pointed elsewhere, a new folder far from any input.
 */
export class Watcher {
  readonly #events: WatcherEvents;
  readonly #changed = new Set<string>();
  #inputs = new Map<string, Stats | undefined>();
  #folders: { readonly key: string; readonly watcher: FSWatcher } | undefined;
  #waitingSince: number | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(events: WatcherEvents) {
    this.#events = events;
    setInterval(() => this.#sweep(), SWEEP_MS);
  }

  /** Follows these paths, and no others. Whenever it starts on new folders, it reports a change once it listens. */
  async follow(paths: Iterable<string>): Promise<void> {
    this.#inputs = new Map([...paths].map((input) => [input, statOf(input)]));
    const folders = foldersOf(this.#inputs);
    // A folder that is replaced keeps its name, but needs a new watch.
    const key = folders.map((folder) => `${folder}\0${identityOf(statOf(folder))}`).join('\0');
    if (key === this.#folders?.key) return;
    await this.#folders?.watcher.close();
    this.#folders = { key, watcher: this.#open(folders) };
  }

  #open(folders: readonly string[]): FSWatcher {
    const wanted = new Set(folders);
    const ignored = (file: string): boolean => !wanted.has(path.normalize(file));
    return (
      watch([...folders], { depth: 0, ignored, ignoreInitial: true })
        // Raw events, since chokidar holds back a second `change` for 50 ms and an `unlink` for 100.
        .on('raw', (event, name, details) => {
          const { watchedPath } = details as { watchedPath?: string };
          if (watchedPath !== undefined) this.#hear(event, path.normalize(watchedPath), name ?? '');
        })
        // Nothing was listening between the last read and now.
        .on('ready', () => this.#schedule())
        .on('error', this.#events.onFault)
    );
  }

  #hear(event: string, folder: string, name: string): void {
    const file = path.join(folder, name);
    const altersListing = event === 'rename' && this.#inputs.has(folder);
    if (this.#inputs.has(file) || (altersListing && !this.#events.isOutput(file))) this.#schedule(file);
  }

  #sweep(): void {
    for (const [input, stats] of this.#inputs) if (stampOf(stats) !== stampOf(statOf(input))) this.#schedule(input);
  }

  #schedule(file?: string): void {
    if (file !== undefined && !this.#inputs.get(file)?.isDirectory()) this.#changed.add(file);
    this.#waitingSince ??= performance.now();
    if (!this.#isOverdue()) this.#wait();
  }

  #wait(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#announce(), QUIET_MS);
  }

  #isOverdue(): boolean {
    return performance.now() - (this.#waitingSince ?? 0) > LONGEST_WAIT_MS;
  }

  #announce(): void {
    const files = [...this.#changed];
    // An input that is empty or gone is most likely in the middle of being saved.
    if (!this.#isOverdue() && files.some((file) => this.#inputs.has(file) && !statOf(file)?.size)) {
      this.#wait();
      return;
    }
    this.#changed.clear();
    this.#waitingSince = undefined;
    this.#events.onChange(files);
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

function identityOf(stats: Stats | undefined): string {
  return `${stats?.ino} ${stats?.birthtimeMs}`;
}

function stampOf(stats: Stats | undefined): string {
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
}
