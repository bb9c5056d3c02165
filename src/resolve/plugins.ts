import { type Diagnostic, messageOf, warning } from '../base/diagnostics.js';
import { suggest } from '../base/nearest.js';
import { cleanText, joinBlocks } from '../base/text.js';
import { isTree } from '../data/tree.js';
import type { ProviderView, TurnView } from '../generated/types.js';
import type { Contribution, Plugin, PluginSession, PromptBuildResult } from '../plugin.js';
import type { RenderTemplate } from '../template/catalog.js';
import { gpt5Contribution } from './gpt5.js';
import type { Run } from './run.js';

/** All contributions, merged. */
export interface Contributed {
  readonly stable: ProviderView;
  readonly suffix: (turn: TurnView, diagnostics: Diagnostic[]) => string;
}

const SLOTS = ['interaction_style', 'tool_call_style', 'execution_bias'] as const;
const CONTEXTS = ['prependSystemContext', 'appendSystemContext', 'prependContext', 'appendContext'] as const;

/** A copy, so that a plugin cannot change the run. */
export function pluginSession({ session, settings, mode, model, harness }: Run): PluginSession {
  const tools = session.tools.map((tool) => ({ ...tool }));
  return {
    ...session,
    tools,
    sandbox: session.sandbox && { ...session.sandbox },
    agent: settings.agent,
    mode,
    model,
    harness,
  };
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
function expectKeys<T>(result: T | undefined, keys: readonly string[]): Partial<T> {
  refusePromise(result);
  if (result === undefined || result === null) return {};
  if (!isTree(result)) throw new TypeError(`it must return an object with any of ${keys.join(', ')}.`);
  const unknown = Object.keys(result).find((key) => !keys.includes(key));
  if (unknown !== undefined) throw new TypeError(`"${unknown}" is not a known key. ${suggest(unknown, keys)}`);
  return result;
}

function expectText(value: unknown, name: string): string {
  refusePromise(value);
  if (value !== undefined && value !== null && typeof value !== 'string') throw new TypeError(`${name} must be text.`);
  return cleanText(value ?? '').trim();
}

function joinDistinct(texts: readonly (string | undefined)[]): string {
  return joinBlocks([...new Set(texts)]);
}

function readContribution(name: string, given: Contribution | undefined) {
  const { stablePrefix, sectionOverrides, dynamicSuffix } = expectKeys(given, [
    'stablePrefix',
    'sectionOverrides',
    'dynamicSuffix',
  ]);
  const overrides = expectKeys(sectionOverrides, SLOTS);
  const fixed = typeof dynamicSuffix === 'function' ? undefined : expectText(dynamicSuffix, 'dynamicSuffix');
  return {
    name,
    prefix: expectText(stablePrefix, 'stablePrefix'),
    slots: SLOTS.map((slot) => [slot, expectText(overrides[slot], slot)] as const).filter(([, text]) => text !== ''),
    suffix: (turn: TurnView): string =>
      fixed ?? expectText((dynamicSuffix as (turn: TurnView) => unknown)(copyTurn(turn)), 'dynamicSuffix'),
  };
}

function copyTurn(turn: TurnView): TurnView {
  return { ...turn, capabilities: [...turn.capabilities], owners: [...turn.owners], vars: { ...turn.vars } };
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
  const parts = [...(overlay ? [{ name: 'gpt5', contribute: () => overlay }] : []), ...plugins].flatMap(
    (plugin) =>
      attempt(plugin.name, 'contribute()', diagnostics, () =>
        readContribution(plugin.name, plugin.contribute?.(pluginSession(run))),
      ) ?? [],
  );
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
      const keys = ['systemPrompt', ...CONTEXTS] as const;
      const result = expectKeys(
        hooks.before_prompt_build?.({ session: pluginSession(run), turn: copyTurn(turn) }),
        keys,
      );
      return Object.fromEntries(keys.map((key) => [key, expectText(result[key], key)]));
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
