import type { TextFile } from '../base/frame.js';
import type { SectionMeta } from '../generated/types.js';

/** One `.hbs` file, a built-in or a user's. */
export interface Source extends TextFile {
  /** Its folder and id: `sections/safety`, `sections/codex/persona`, `templates/file`. */
  readonly name: string;
  /** What reports call it. This does not depend on where promptc or the project is installed. */
  readonly label: string;
}

/** What Handlebars compiles a template to. */
export interface Spec {
  readonly main: (container: { escapeExpression: unknown }, ...rest: unknown[]) => string;
}

/** A built-in, as the build parsed, checked and compiled it. */
export interface Precompiled {
  readonly text: string;
  readonly meta: Partial<SectionMeta>;
  /** The names of the partials that it uses, at any depth. */
  readonly partials: readonly string[];
  /** The settings and facts that decide what it prints. */
  readonly settings: readonly string[];
  readonly spec: () => Spec;
}

/** A source, with the built-in that it replaces. */
export interface Template {
  readonly source: Source;
  /** What `{{> super}}` includes. */
  readonly original?: Template;
  /** Set when the source is the one that the build saw. */
  readonly precompiled?: Precompiled;
}

// Compiled templates use these two names. No template can write them.

/** The block helper around a partial that stands alone on its line. */
export const WHOLE_LINE = '\0wholeLine';
/** The loop datum that `../` reads: the contexts around the current one, nearest first. */
export const OUTER_CONTEXTS = 'outer';

const BUILTIN_PREFIX = 'promptc/';

export function builtinLabel(name: string): string {
  return `${BUILTIN_PREFIX}${name}.hbs`;
}

export function isBuiltinLabel(label: string): boolean {
  return label.startsWith(BUILTIN_PREFIX);
}

/** The built-in that a template is, or replaces. */
export function builtinOf({ source, original }: Template): Source | undefined {
  return original?.source ?? (isBuiltinLabel(source.label) ? source : undefined);
}

export function isSection({ name }: Source): boolean {
  return name.startsWith('sections/');
}
