import { type Diagnostic, warning } from '../base/diagnostics.js';
import { joinBlocks } from '../base/text.js';
import { dynamicBudget, type FittedFile, fitFiles, truncationSignature } from '../budget/files.js';
import type { SkillList } from '../budget/skills.js';
import { NO_SQUEEZE, type Squeeze, squeezedFiles, squeezeTo } from '../budget/tokens.js';
import type { Context, TurnView } from '../generated/types.js';
import type { PromptBuildResult } from '../plugin.js';
import { type SessionFile, whyNotThisTurn } from '../resolve/files.js';
import { fileViews, hostView } from './context.js';
import { droppable, type Half, planHalf } from './sections.js';
import { type Draft, isSent, type StableHalf } from './stable.js';

/** The files of one turn. */
interface TurnFiles {
  readonly dynamic: readonly FittedFile[];
  /** With the stable ones. */
  readonly all: readonly FittedFile[];
  readonly views: Context['files'];
  readonly truncated: string[];
  readonly signature: string | null;
}

export interface DynamicHalf extends Half {
  readonly files: readonly FittedFile[];
  readonly truncationSignature: string | null;
  /** What the `turn-context` template made. */
  readonly input: string;
  readonly printed: ReadonlySet<FittedFile | SkillList>;
}

export type RenderDynamic = (
  turn: TurnView,
  seen: readonly string[] | undefined,
  hooked: PromptBuildResult,
  diagnostics: Diagnostic[],
) => DynamicHalf;

/** Does once what every turn of a session has in common, and returns the renderer of its dynamic half. */
export function planDynamic(draft: Draft, stable: StableHalf): RenderDynamic {
  const { run, catalog, countTokens } = draft;
  const { maxTokens, bootstrapPromptTruncationWarning: notice } = run.settings;
  const sections = catalog.sections[run.harness].filter(({ meta }) => meta.cache === 'dynamic');
  const renderHalf = planHalf(sections, run);
  const host = hostView(draft.host);
  const candidates = draft.files.filter((file) => isSent(file) && file.group === 'dynamic');
  const pointerTo = (role: string): string | undefined =>
    draft.files.find((file) => file.isPointedTo && file.role === role)?.path;
  const pointers = { MEMORY: pointerTo('MEMORY') };
  const heartbeatPointers = { ...pointers, HEARTBEAT: pointerTo('HEARTBEAT') };

  const withFiles = (dynamic: readonly FittedFile[]): TurnFiles => {
    const all = [...stable.files, ...dynamic];
    const [views, persona, input] = (['dynamic', 'persona', 'input'] as const).map((group) =>
      fileViews(all, group, run, stable.reads),
    );
    const truncated = all.filter(({ report }) => report.status === 'truncated').map(({ file }) => file.path);
    return {
      dynamic,
      all,
      views: { ...stable.context.files, dynamic: views, persona, input },
      truncated,
      signature: truncationSignature(all, run),
    };
  };

  // The config allows few distinct sets of dynamic files, so each is cut once.
  const bySet = new Map<string, TurnFiles>();
  const filesFor = (sent: readonly SessionFile[]): TurnFiles => {
    const key = sent.map((file) => file.path).join('\0');
    const files = bySet.get(key) ?? withFiles(fitFiles(sent, dynamicBudget(run, stable.files), run, catalog.render));
    bySet.set(key, files);
    return files;
  };

  return (turn, seen, hooked, diagnostics) => {
    const sent = candidates.filter((file) => !whyNotThisTurn(file, turn, run));
    const natural = filesFor(sent);
    const provider = { ...draft.contributed.stable, dynamicSuffix: draft.contributed.suffix(turn, diagnostics) };

    const attempt = (squeeze: Squeeze): DynamicHalf => {
      const { all, views, truncated, signature } =
        squeeze.factor === 1
          ? natural
          : withFiles(
              fitFiles(sent, squeezedFiles(natural.dynamic, squeeze, 'prompt.reserveTokens'), run, catalog.render),
            );
      const context: Context = {
        ...stable.context,
        files: { ...views, pointers: turn.trigger === 'heartbeat' ? heartbeatPointers : pointers },
        provider,
        turn,
        host,
        truncation: {
          files: truncated,
          notice: signature !== null && (notice === 'always' || (notice === 'once' && !seen?.includes(signature))),
        },
      };
      // A render that threw may have left reads behind.
      stable.reads.take();
      const { text, reports, breakpoints } = renderHalf(context, squeeze.dropped);
      const input = catalog.render('turn-context', context);
      const framed = joinBlocks([hooked.prependSystemContext, hooked.systemPrompt ?? text, hooked.appendSystemContext]);
      return {
        text: framed,
        reports,
        breakpoints,
        files: all,
        truncationSignature: signature,
        input,
        printed: stable.reads.take(),
      };
    };

    const whole = attempt(NO_SQUEEZE);
    if (!countTokens || maxTokens === undefined) return whole;
    const isReplaced = hooked.systemPrompt !== undefined;
    const tokensOf = ({ text }: DynamicHalf): number =>
      isReplaced ? countTokens(text) : stable.tokens + (text ? countTokens(`\n\n${text}`) : 0);
    if (tokensOf(whole) <= maxTokens) return whole;
    // Sections go only as a last resort, and only if that is enough.
    const squeeze = isReplaced
      ? NO_SQUEEZE
      : squeezeTo(maxTokens, droppable(sections, whole), 0, (one) => tokensOf(attempt(one)));
    const fitted = attempt(squeeze);
    if (tokensOf(fitted) <= maxTokens) return fitted;
    const over = attempt({ ...NO_SQUEEZE, factor: squeeze.factor });
    const message = `The prompt has ${tokensOf(over)} tokens, over prompt.maxTokens (${maxTokens}). Text from the caller or a plugin is never cut.`;
    const hint = `Raise prompt.reserveTokens by ${tokensOf(over) - maxTokens}${turn.extra ? ', or shorten turn.extra' : ''}.`;
    diagnostics.push(warning('tokens-exceeded', message, { hint }));
    return over;
  };
}
