import { Pipeline } from '../compiler.js';
import type { Facts, Turn } from '../generated/types.js';
import type { CompilerOptions } from '../options.js';
import type { Prompt } from '../prompt.js';

/** A session, frozen as it was on disk when it was prepared. */
export interface Prepared {
  /** The prompt for one turn: synchronous, with no I/O. Without `turn`, the one given to `prepare`. */
  render(turn?: Turn): Prompt;
}

/** Serves any number of workspaces and concurrent calls. Bad input rejects with a `PromptcError`. */
export interface Compiler {
  /** The prompt for one run. Every input on disk is checked again, so it is never stale. */
  compile(facts?: Facts): Promise<Prompt>;
  /** Renders the stable half once, and reads whatever any turn could need. */
  prepare(facts?: Facts): Promise<Prepared>;
}

/** Makes a compiler. It reads the config and templates at once, so a fault in them rejects here, not on the first turn. */
export async function createCompiler(options: CompilerOptions = {}): Promise<Compiler> {
  const pipeline = new Pipeline(options);
  pipeline.project();
  return {
    compile: async (facts = {}) => (await pipeline.compile(facts)).prompt,
    prepare: async (facts = {}) => ({ render: await pipeline.prepare(facts) }),
  };
}
