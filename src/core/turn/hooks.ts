import type { Diagnostic } from '../base/diagnostics.js';
import { warning } from '../base/diagnostics.js';
import { copyData } from '../data/copy.js';
import type { Plugin, PromptBuildResult, TurnView } from '../plugin.js';
import { callPlugin, expectKeys, expectPluginText, pluginLabel, pluginSession } from '../plugin-calls.js';
import type { Run } from '../run.js';
import type { Passage } from '../segments.js';

const HOOK_KEYS = [
  'systemPrompt',
  'prependSystemContext',
  'appendSystemContext',
  'prependContext',
  'appendContext',
] as const;

/** What the `before_prompt_build` hooks returned, by key. */
export type HookTexts = { readonly [Key in keyof PromptBuildResult]?: readonly Passage[] };

/** Runs each `before_prompt_build` hook. The first `systemPrompt` wins. */
export function beforePromptBuild(
  run: Run,
  turn: TurnView,
  plugins: readonly Plugin[],
  diagnostics: Diagnostic[],
): HookTexts {
  const hooked: { -readonly [Key in keyof PromptBuildResult]?: Passage[] } = {};
  for (const { name, hooks } of plugins) {
    if (!hooks?.before_prompt_build) continue;
    const texts = callPlugin(name, 'before_prompt_build hook', diagnostics, () => {
      const result = hooks.before_prompt_build?.({ session: pluginSession(run), turn: copyData(turn) });
      const given = expectKeys(result, 'its result', HOOK_KEYS);
      return HOOK_KEYS.map((key) => [key, expectPluginText(given[key], key)] as const);
    });
    for (const [key, text] of texts ?? []) {
      if (text === '' || (key === 'systemPrompt' && hooked.systemPrompt)) continue;
      hooked[key] = [...(hooked[key] ?? []), { ...pluginLabel(name, key), pieces: [{ text }], chars: text.length }];
      if (key === 'systemPrompt') diagnostics.push(warnOfReplacement(name));
    }
  }
  return hooked;
}

function warnOfReplacement(plugin: string): Diagnostic {
  const hint = 'Return a contribution from contribute() instead, or use appendSystemContext.';
  return warning('prompt-replaced', `Plugin "${plugin}" replaced the whole prompt, so nothing is cached.`, { hint });
}
