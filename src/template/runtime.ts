import runtime from 'handlebars/runtime.js';
import { fail, messageOf, PromptcError } from '../base/diagnostics.js';
import { once } from '../base/lazy.js';
import { formatBytes, LIMITS } from '../base/limits.js';
import { compileToJavaScript } from './compile.js';
import { type BlockOptions, HELPERS, print } from './helpers.js';
import { OUTER_CONTEXTS, type Source, type Spec, type Template, WHOLE_LINE } from './source.js';

/** Renders a template, without the blank lines at its start or the white space at its end. */
export type Render = (context: object) => string;

/** A template as Handlebars calls a partial. */
type Call = (context: unknown, options: { readonly data?: unknown }) => string;

// The runtime's own types are empty.
const Handlebars = runtime as unknown as typeof import('handlebars');

const NO_INHERITED = { whitelist: Object.create(null), defaultValue: false };
const ACCESS = { properties: NO_INHERITED, methods: NO_INHERITED };

const compiledSources = new WeakMap<Source, Spec>();

// Rendering is synchronous, so these counters serve every compiler.
let steps = 0;
let printedChars = 0;

function refusePast(chars: number): void {
  if (chars > LIMITS.promptChars) throw new RangeError(`it passes the limit of ${formatBytes(LIMITS.promptChars)}`);
}

/** Counts one loop round or partial call, so that a runaway template is refused early. */
function step(charsSoFar: number): void {
  steps++;
  if (steps > LIMITS.templateSteps) throw new RangeError(`it passes the limit of ${LIMITS.templateSteps} steps`);
  refusePast(charsSoFar);
}

function bounded(text: string): string {
  refusePast(text.length);
  return text;
}

function printCounted(value: unknown): string {
  const text = print(value);
  printedChars += text.length;
  refusePast(printedChars);
  return text;
}

/** A block helper that changes the context. Its rounds are counted, and `../` reaches the context around it. */
function entering(name: 'each' | 'with'): (this: unknown, subject: unknown, options: BlockOptions) => string {
  return function (subject, options) {
    const outer = [this, ...((options.data?.[OUTER_CONTEXTS] ?? []) as unknown[])];
    let chars = 0;
    const fn: BlockOptions['fn'] = (context, inner) => {
      const text = options.fn(context, inner);
      chars += text.length;
      step(chars);
      return text;
    };
    const data = { ...options.data, [OUTER_CONTEXTS]: outer };
    return Handlebars.helpers[name]?.call(this, subject, { ...options, fn, data });
  };
}

const helpers = {
  ...HELPERS,
  if: Handlebars.helpers.if,
  unless: Handlebars.helpers.unless,
  each: entering('each'),
  with: entering('with'),
  // Nested in themselves, these could multiply a text before any of it is printed.
  json: (value: unknown): string => bounded(HELPERS.json(value)),
  join: (list: unknown, separator: unknown): string => bounded(HELPERS.join(list, separator)),
  wrap(this: unknown, name: unknown, options: BlockOptions): string {
    return HELPERS.wrap.call(this, name, { ...options, fn: (context) => bounded(options.fn(context)) });
  },
  [WHOLE_LINE](this: unknown, indent: string, options: BlockOptions): string {
    const text = options.fn(this);
    return text && `${indent}${text}\n`;
  },
};

function specOf({ source, precompiled }: Template): Spec {
  if (precompiled) return precompiled.spec();
  const spec: Spec = compiledSources.get(source) ?? new Function(`return ${compileToJavaScript(source)}`)();
  compiledSources.set(source, spec);
  return spec;
}

/** Makes checked templates runnable with these partials. Each is compiled when it is first rendered. */
export function linker(partials: ReadonlyMap<string, Template>): (template: Template) => Render {
  const shared: Record<string, Call> = {};
  for (const [name, partial] of partials) shared[name] = asPartial(link(partial));

  function link(template: Template): Call {
    const linked = once(() => {
      const spec = specOf(template);
      const main: Spec['main'] = (container, ...rest) => {
        container.escapeExpression = printCounted;
        return spec.main(container, ...rest);
      };
      const own = template.original ? { ...shared, super: asPartial(link(template.original)) } : shared;
      return { run: Handlebars.template({ ...spec, main }) as (context: unknown, options: object) => string, own };
    });
    return (context, { data }) => {
      const { run, own } = linked();
      // Called as a partial, a template takes its helpers as they are. Otherwise each call would wrap them all again.
      const text = run(context, { partial: true, helpers, partials: own, protoAccessControl: ACCESS, data });
      step(text.length);
      return text;
    };
  }

  return (template) => {
    const call = link(template);
    return (context) => {
      steps = 0;
      printedChars = 0;
      try {
        return trimBlock(call(context, { data: { root: context } }));
      } catch (thrown) {
        if (thrown instanceof PromptcError) throw thrown;
        const isLimit = thrown instanceof RangeError;
        const message = `The template cannot be rendered: ${messageOf(thrown)}.`;
        return fail(isLimit ? 'prompt-too-large' : 'variable-unprintable', message, {
          file: template.source.file,
          hint: isLimit ? 'Look for loops or partials that multiply.' : 'Use {{#each}}, join or json.',
        });
      }
    };
  };
}

/** A partial reads the same whether or not its file ends with a line end. */
function asPartial(call: Call): Call {
  return (context, options) => {
    const text = call(context, options);
    return text.endsWith('\n') ? text.trimEnd() : text;
  };
}

function trimBlock(text: string): string {
  const trimmed = text.trimEnd();
  const firstVisible = trimmed.search(/\S/);
  return firstVisible > 0 ? trimmed.slice(trimmed.lastIndexOf('\n', firstVisible) + 1) : trimmed;
}
