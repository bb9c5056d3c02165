import type { PluginApi } from './api.js';

// All that depends on what OpenClaw does not promise. A seam is any place at which it calls a plugin.
//
// A text transform is the only seam that sees the built prompt and the messages. Its `to` is declared as a string, but
// goes to `String.replace`, so a function works. It is told nothing of the run; but each attempt at a run has a trace
// span of its own, which is active in every seam of that attempt.

type SpanSource = { createDiagnosticTraceContextFromActiveScope(): { traceId: string; parentSpanId?: string } };

/** OpenClaw transforms texts in batches: a system prompt alone, or all messages in order. `isFirst` starts a batch. */
export type Transform = (text: string, isFirst: boolean) => string;

const SDK = 'openclaw/plugin-sdk/diagnostic-runtime';

export class Seam {
  #spans: SpanSource | undefined;
  /** Settles once `attemptId` can be asked. Rejects if this release does not tell attempts apart. */
  readonly ready: Promise<void> = import(SDK).then((sdk: SpanSource) => {
    sdk.createDiagnosticTraceContextFromActiveScope();
    this.#spans = sdk;
  });

  /** The same in every seam of one attempt, and in no other. Undefined outside any. */
  attemptId(): string | undefined {
    return this.#spans?.createDiagnosticTraceContextFromActiveScope().parentSpanId;
  }

  /** The same in all that one incoming message sets off. Undefined for a run that a timer started, until its attempt. */
  traceId(): string | undefined {
    const { traceId, parentSpanId } = this.#spans?.createDiagnosticTraceContextFromActiveScope() ?? {};
    return parentSpanId && traceId;
  }

  /** `transformOf` is asked once for each batch, and may leave its texts as they are. */
  register(api: PluginApi, transformOf: (attemptId: string) => Transform | undefined): void {
    let current: { readonly id: string; readonly transform: Transform | undefined } | undefined;
    const replace = (text: string): string => {
      const id = this.attemptId();
      if (id === undefined) return text;
      const isFirst = current?.id !== id;
      if (isFirst) {
        current = { id, transform: transformOf(id) };
        queueMicrotask(() => {
          current = undefined;
        });
      }
      return current?.transform?.(text, isFirst) ?? text;
    };
    // A release that turns `to` into text must not put this function's source in place of the prompt.
    const to = Object.assign(replace, { toString: (): string => '$&' }) as unknown as string;
    api.registerTextTransforms?.({ input: [{ from: /^[\s\S]+$/, to }] });
  }
}
