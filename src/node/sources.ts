import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { originalOf } from '../core/base/copies.js';
import { collecting, type Diagnostic, error, warning } from '../core/base/diagnostics.js';
import { once } from '../core/base/lazy.js';
import type { Preset } from '../core/preset.js';
import { embeddedSources } from '../core/project/sources.js';
import { harnessFolders } from '../core/template/layers.js';
import { builtinLabel, createSource, type Source } from '../core/template/source.js';
import { Disk } from './disk.js';
import { readSourceFile } from './documents.js';
import { DANGLING, UNLISTABLE } from './folder.js';
import { isPackage } from './json-files.js';
import { entryPath } from './paths.js';

export const TEMPLATE_ENDING = /\.(hbs|handlebars)$/i;

/** What editors and people keep beside templates. */
const NOT_A_TEMPLATE = /^[.#]|~$|\.(sw[px]|tmp|bak|orig)$|^\d+$|^(readme(\.\w+)?|thumbs\.db|desktop\.ini)$/i;

/** The folder that promptc is installed in. Undefined once it is bundled into another program. */
export function packageRoot(disk: Disk): string | undefined {
  // A CommonJS bundle has no import.meta, and in any bundle the folder above is the app's own.
  const root = import.meta.url ? path.resolve(fileURLToPath(import.meta.url), '..', '..') : undefined;
  return root !== undefined && isPackage(disk, root, 'promptc') ? root : undefined;
}

/** How one tree of `.hbs` files is read. */
interface FolderRules {
  readonly labelOf: (name: string) => string;
  /** Whether the folder of this name, such as `sections/codex`, has more of them. */
  readonly enters: (name: string) => boolean;
  /** The name of a folder that is left out without a warning. */
  readonly passesOver?: string;
  readonly diagnostics: Diagnostic[];
}

export function readBuiltins(disk: Disk, diagnostics: Diagnostic[]): readonly Source[] {
  const root = packageRoot(disk);
  // The starter projects are copied by `init`, not rendered.
  const rules: FolderRules = {
    labelOf: builtinLabel,
    enters: () => true,
    passesOver: 'templates/starters',
    diagnostics,
  };
  const read = (kind: string): Source[] =>
    root === undefined ? [] : readFolder(disk, path.join(root, kind), kind, rules);
  const sources = [...read('sections'), ...read('templates')];
  return sources.length > 0 ? sources : embeddedSources();
}

const installed = once(() => {
  const faults: Diagnostic[] = [];
  return { sources: readBuiltins(new Disk(), faults), faults };
});

/** The built-ins as this process first read them. Like promptc's code, they are not looked at again. */
export function installedBuiltins(diagnostics: Diagnostic[]): readonly Source[] {
  diagnostics.push(...installed().faults);
  return installed().sources;
}

/** A user's `sections/` or `templates/`. */
export function readOwnSources(
  disk: Disk,
  folder: string,
  kind: 'sections' | 'templates',
  preset: Preset,
  diagnostics: Diagnostic[],
): Source[] {
  const harnesses = harnessFolders(preset).map((name) => `sections/${name}`);
  const enters = (name: string): boolean => kind === 'templates' || harnesses.includes(name);
  return readFolder(disk, folder, kind, { labelOf: (name) => `${name}.hbs`, enters, diagnostics });
}

function readSource(disk: Disk, name: string, file: string, label: string): Source {
  const text = readSourceFile(disk, file, 'template');
  disk.retain(text);
  return createSource({ name, file, text, label });
}

/** Names are in lower case. */
function readFolder(disk: Disk, folder: string, prefix: string, rules: FolderRules): Source[] {
  const { labelOf, enters, passesOver, diagnostics } = rules;
  const real = disk.realPath(folder);
  const entries = real === undefined ? undefined : disk.list(real);
  if (!entries && disk.exists(folder)) {
    const { cause, hint } = real === undefined ? DANGLING : UNLISTABLE;
    diagnostics.push(
      error('template-unreadable', `No template in this folder is read: ${cause}.`, { file: folder, hint }),
    );
  }
  const sources = new Map<string, Source>();
  for (const [entry, kind] of entries ?? []) {
    const file = entryPath(folder, entry);
    const name = `${prefix}/${entry.toLowerCase().replace(TEMPLATE_ENDING, '')}`;
    if (NOT_A_TEMPLATE.test(entry) || name === passesOver) continue;
    const original = originalOf(entry);
    if (original !== undefined && entries?.has(original)) {
      const hint = `Merge it into ${original} and remove it, or give it a name of its own.`;
      diagnostics.push(
        warning('template-ignored', `${entry} is a copy of ${original}, so it is not used.`, { file, hint }),
      );
    } else if (TEMPLATE_ENDING.test(entry)) {
      const twin = sources.get(name);
      const source = collecting(diagnostics, () => disk.memo(readSource, name, file, labelOf(name)));
      if (source) sources.set(name, source);
      if (twin) {
        const message = `${entry} and ${path.basename(twin.file)} have the same id.`;
        diagnostics.push(error('template-duplicate', message, { file, hint: 'Rename or remove one of them.' }));
      }
    } else if (enters(name) && (kind === 'folder' || (kind === 'link' && prefix === 'sections'))) {
      for (const source of readFolder(disk, file, name, rules)) sources.set(source.name, source);
    } else {
      const hint = kind === 'folder' ? 'Move its files one level up.' : 'Give it the ending .hbs.';
      diagnostics.push(warning('template-ignored', `${entry} is not a .hbs file, so it is not used.`, { file, hint }));
    }
  }
  return [...sources.values()];
}
