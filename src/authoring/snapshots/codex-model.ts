import os from 'node:os';
import path from 'node:path';
import { fail } from '../../core/base/diagnostics.js';
import { suggest } from '../../core/base/nearest.js';
import { formatJson, normalizeText } from '../../core/base/text.js';
import { valueAt } from '../../core/data/tree.js';
import type { Disk } from '../../node/disk.js';
import { readWhole } from '../read.js';

// Codex puts a prompt of its own before ours. A copy is pinned beside the config, so that snapshots show the whole stack.

const PERSONALITIES = ['pragmatic', 'default', 'friendly'] as const;

type Personality = (typeof PERSONALITIES)[number];

interface Catalogue {
  readonly file: string;
  /** Names it without a path of this machine. */
  readonly label: string;
}

const WHICH_FILE = "Give Codex's models_cache.json or models.json.";
const FOLDER = 'codex-model';
const DEFAULT_MODEL = 'gpt-5.5';

/** `openai/gpt-5.5` is `gpt-5.5` to Codex. */
export function slugOf(model = DEFAULT_MODEL): string {
  return model.replace(/.*[\\/]/, '');
}

/** The pinned prompt of a model, if there is one. */
export function pinnedPrompt(
  disk: Disk,
  root: string,
  model: string | undefined,
): { name: string; text: string } | undefined {
  for (const personality of PERSONALITIES) {
    const name = `${FOLDER}/${slugOf(model)}.${personality}.instructions.md`;
    const { text } = readWhole(disk, path.join(root, name));
    if (text !== undefined) return { name, text: text.trimEnd() };
  }
  return undefined;
}

/** The first of Codex's usual catalogues that exists. */
export function findCatalogue(disk: Disk): Catalogue | undefined {
  const places = [
    ['$CODEX_HOME', disk.env('CODEX_HOME'), 'models_cache.json'],
    ['~', os.homedir(), '.codex/models_cache.json'],
    ['~', os.homedir(), 'code/codex/codex-rs/models-manager/models.json'],
  ] as const;
  return places
    .flatMap(([label, base, file]) => (base ? { file: path.resolve(base, file), label: `${label}/${file}` } : []))
    .find(({ file }) => disk.realPath(file));
}

/** The files to pin for one model of a catalogue, by their paths from the config's folder. */
export function pinnedFiles(
  disk: Disk,
  { file, label }: Catalogue,
  slug: string,
  personality: Personality = PERSONALITIES[0],
): Record<string, string> {
  const refuse = (message: string, hint?: string): never => fail('catalog-invalid', message, { file, hint });
  const { text, problem } = readWhole(disk, file);
  if (problem) return refuse(`The catalogue cannot be read: ${problem.cause}.`, problem.hint);
  let models: unknown;
  try {
    models = valueAt(JSON.parse(text), ['models']);
  } catch {
    refuse('The catalogue is not valid JSON.', WHICH_FILE);
  }
  if (!Array.isArray(models)) return refuse('The catalogue has no "models" list.', WHICH_FILE);
  const slugs = models.map((model) => String(valueAt(model, ['slug'])));
  const model: unknown =
    models[slugs.indexOf(slug)] ?? refuse(`The catalogue has no model "${slug}".`, suggest(slug, slugs));

  const textAt = (field: string): string => {
    const value = valueAt(model, field.split('.'));
    return typeof value === 'string' ? value : '';
  };
  const field =
    ['model_messages.instructions_template', 'base_instructions'].find((candidate) => textAt(candidate).trim()) ??
    refuse(`The model "${slug}" has no prompt.`, 'It needs model_messages.instructions_template or base_instructions.');
  // The placeholder looks like Handlebars, but this text is data.
  const variable = textAt(`model_messages.instructions_variables.personality_${personality}`);
  const prompt =
    field === 'base_instructions' ? textAt(field) : textAt(field).replaceAll('{{ personality }}', () => variable);
  const catalogKind = path.basename(file) === 'models.json' ? 'checked_in_catalog' : 'models_cache';
  const source = { model: slug, personality, source: { catalogPath: label, catalogKind, field } };
  return {
    [`${FOLDER}/${slug}.${personality}.instructions.md`]: `${normalizeText(prompt).trimEnd()}\n`,
    [`${FOLDER}/${slug}.${personality}.source.json`]: formatJson(source),
  };
}
