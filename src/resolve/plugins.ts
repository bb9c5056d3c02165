import { type Diagnostic, messageOf, warning } from '../base/diagnostics.js';
import { suggest } from '../base/nearest.js';
import { cleanText, joinBlocks } from '../base/text.js';
import { copyData } from '../data/copy.js';
import { isTree } from '../data/tree.js';
import type { ProviderView, TurnView } from '../generated/types.js';
import type { Plugin, PluginSession, PromptBuildResult } from '../plugin.js';
import type { RenderTemplate } from '../template/catalog.js';
import { gpt5Contribution } from './gpt5.js';
import type { Run } from './run.js';

/** All contributions, merged. */
export interface Contributed {
  readonly stable: ProviderView;
  readonly suffix: (turn: TurnView, diagnostics: Diagnostic[]) => string;
}

/** One contribution, checked. */
interface Part {
  readonly name: string;
  readonly prefix: string;
  readonly slots: readonly (readonly [slot: string, text: string])[];
  readonly suffix: (turn: TurnView) => string;
}

const SLOTS = ['interaction_style', 'tool_call_style', 'execution_bias'] as const;
const CONTRIBUTION_KEYS = ['stablePrefix', 'sectionOverrides', 'dynamicSuffix'] as const;
const CONTEXTS = ['prependSystemContext', 'appendSystemContext', 'prependContext', 'appendContext'] as const;
const HOOK_KEYS = ['systemPrompt', ...CONTEXTS] as const;

/** A copy, so that a plugin cannot change the run. */
export function pluginSession({ session, settings, mode, model, harness, vars }: Run): PluginSession {
  return copyData({ ...session, agent: settings.agent, mode, model, harness, vars });
}

export function pluginFailure(plugin: string, part: string, thrown: unknown): Diagnostic {
  const message = `The ${part} of plugin "${plugin}" failed, so it changed nothing: ${messageOf(thrown)}`;
  return warning('plugin-failed', message, { hint: 'Mend the plugin, or remove it.' });
}

function attempt<T>(plugin: string, part: string, diagnostics: Diagnostic[], run: () => T): T | undefined {
  try {
    return run();
  } catch (thrown) {
    diagnostics.push(pluginFailure(plugin, part, thrown));
    return undefined;
  }
}

function refusePromise(value: unknown): void {
  if (!(value instanceof Promise)) return;
  // Left alone, its rejection would end the process.
  value.catch(() => undefined);
  throw new TypeError('it must not be async.');
}

/** A plugin is plain JavaScript to many, and text under a misspelt key would be lost without a word. */
function expectKeys<Key extends string>(value: unknown, name: string, keys: readonly Key[]): { [K in Key]?: unknown } {
  refusePromise(value);
  if (value === undefined || value === null) return {};
  if (!isTree(value)) throw new TypeError(`${name} must be an object with any of ${keys.join(', ')}.`);
  const unknown = Object.keys(value).find((key) => !keys.includes(key as Key));
  if (unknown !== undefined) throw new TypeError(`"${unknown}" is not a known key. ${suggest(unknown, keys)}`);
  return value as { [K in Key]?: unknown };
}

function expectText(value: unknown, name: string): string {
  refusePromise(value);
  if (value !== undefined && value !== null && typeof value !== 'string') throw new TypeError(`${name} must be text.`);
  return cleanText(value ?? '').trim();
}

function joinDistinct(texts: readonly (string | undefined)[]): string {
  return joinBlocks([...new Set(texts)]);
}

function readContribution(name: string, given: unknown): Part {
  const { stablePrefix, sectionOverrides, dynamicSuffix } = expectKeys(given, 'its result', CONTRIBUTION_KEYS);
  const overrides = expectKeys(sectionOverrides, 'sectionOverrides', SLOTS);
  const isComputed = typeof dynamicSuffix === 'function';
  const fixed = isComputed ? '' : expectText(dynamicSuffix, 'dynamicSuffix');
  return {
    name,
    prefix: expectText(stablePrefix, 'stablePrefix'),
    slots: SLOTS.map((slot) => [slot, expectText(overrides[slot], slot)] as const).filter(([, text]) => text !== ''),
    suffix: (turn) => (isComputed ? expectText(dynamicSuffix(copyData(turn)), 'dynamicSuffix') : fixed),
  };
}

/** The GPT-5 overlay first, then each plugin's contribution. Texts are joined; of overrides, the last wins. */
export function contribute(
  run: Run,
  plugins: readonly Plugin[],
  render: RenderTemplate,
  diagnostics: Diagnostic[],
): Contributed {
  // Codex brings its own contract and style.
  const overlay =
    run.harness === 'codex' ? undefined : gpt5Contribution(run.model, run.settings.personality !== 'off', render);
  const contributors = [...(overlay ? [{ name: 'gpt5', contribute: () => overlay }] : []), ...plugins];
  const parts = contributors.flatMap((plugin) => {
    if (!plugin.contribute) return [];
    const read = (): Part => readContribution(plugin.name, plugin.contribute?.(pluginSession(run)));
    return attempt(plugin.name, 'contribute()', diagnostics, read) ?? [];
  });
  return {
    stable: {
      stablePrefix: joinDistinct(parts.map(({ prefix }) => prefix)),
      ...Object.fromEntries(parts.flatMap(({ slots }) => slots)),
    },
    suffix: (turn, faults) =>
      joinDistinct(parts.map(({ name, suffix }) => attempt(name, 'dynamicSuffix', faults, () => suffix(turn)))),
  };
}

/** Runs each `before_prompt_build` hook. Contexts are joined; the first `systemPrompt` wins. */
export function beforePromptBuild(
  run: Run,
  turn: TurnView,
  plugins: readonly Plugin[],
  diagnostics: Diagnostic[],
): PromptBuildResult {
  const merged: Partial<Record<keyof PromptBuildResult, string>> = {};
  for (const { name, hooks } of plugins) {
    if (!hooks?.before_prompt_build) continue;
    const texts = attempt(name, 'before_prompt_build hook', diagnostics, () => {
      const result = hooks.before_prompt_build?.({ session: pluginSession(run), turn: copyData(turn) });
      const given = expectKeys(result, 'its result', HOOK_KEYS);
      return Object.fromEntries(HOOK_KEYS.map((key) => [key, expectText(given[key], key)]));
    });
    for (const key of CONTEXTS) merged[key] = joinBlocks([merged[key], texts?.[key]]);
    if (texts?.systemPrompt && merged.systemPrompt === undefined) {
      merged.systemPrompt = texts.systemPrompt;
      const hint = 'Return a contribution from contribute() instead, or use appendSystemContext.';
      diagnostics.push(
        warning('prompt-replaced', `Plugin "${name}" replaced the whole prompt, so nothing is cached.`, { hint }),
      );
    }
  }
  return merged;
}
