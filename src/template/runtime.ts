import runtime from 'handlebars/runtime.js';
import { fail, messageOf, PromptcError } from '../base/diagnostics.js';
import { once } from '../base/lazy.js';
import { formatBytes, LIMITS } from '../base/limits.js';
import { compileToJavaScript } from './compile.js';
import { type BlockOptions, HELPERS, print } from './helpers.js';
import { type Source, type Spec, type Template, WHOLE_LINE } from './source.js';

/** Renders a template, without the blank lines at its start or the white space at its end. */
export type Render = (context: object) => string;

type Call = (context: unknown, options: { readonly data?: unknown }) => string;

// The runtime's own types are empty.
const Handlebars = runtime as unknown as typeof import('handlebars');

const NO_INHERITED = { whitelist: Object.create(null), defaultValue: false };
const ACCESS = { properties: NO_INHERITED, methods: NO_INHERITED };

const compiledSources = new WeakMap<Source, Spec>();

// Rendering is synchronous, so one counter serves every compiler.
let steps = 0;

/** Counts one loop round or partial call, so that a runaway template is refused early. */
function step(charsSoFar: number): void {
  if (++steps > LIMITS.templateSteps) throw new RangeError(`it passes the limit of ${LIMITS.templateSteps} steps`);
  if (charsSoFar > LIMITS.promptChars)
    throw new RangeError(`it passes the limit of ${formatBytes(LIMITS.promptChars)}`);
}

const helpers = {
  ...Handlebars.helpers,
  ...HELPERS,
  each(this: unknown, items: unknown, options: BlockOptions): string {
    let chars = 0;
    const fn: BlockOptions['fn'] = (item, itemOptions) => {
      const text = options.fn(item, itemOptions);
      chars += text.length;
      step(chars);
      return text;
    };
    return Handlebars.helpers.each?.call(this, items, { ...options, fn });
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
  for (const [name, partial] of partials) Object.assign(shared, asPartial(name, link(partial)));

  function link(template: Template): Call {
    const linked = once(() => {
      const spec = specOf(template);
      const main: Spec['main'] = (container, ...rest) => {
        container.escapeExpression = print;
        return spec.main(container, ...rest);
      };
      const own = template.original ? { ...shared, ...asPartial('super', link(template.original)) } : shared;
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
function asPartial(name: string, call: Call): Record<string, Call> {
  const inline: Call = (context, options) => {
    const text = call(context, options);
    return text.endsWith('\n') ? text.trimEnd() : text;
  };
  const wholeLine: Call = (context, options) => {
    const text = inline(context, options);
    return text && `${text}\n`;
  };
  return { [name]: inline, [name + WHOLE_LINE]: wholeLine };
}

function trimBlock(text: string): string {
  const trimmed = text.trimEnd();
  const firstVisible = trimmed.search(/\S/);
  return firstVisible > 0 ? trimmed.slice(trimmed.lastIndexOf('\n', firstVisible) + 1) : trimmed;
}
