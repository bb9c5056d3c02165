import { createCompiler } from 'promptc';
import { faultsOf, section } from './project.js';

/** Compiles these sections alone, with no built-in and no workspace. */
export async function compileSections(sections, { facts, vars, templates } = {}) {
  const config = { prompt: { builtins: [], vars } };
  return (await createCompiler({ hermetic: true, config, sections, templates })).compile(facts);
}

/** What one section with this body prints. */
export async function render(body, { cache = 'stable', ...options } = {}) {
  return (await compileSections({ mine: section(body, `cache: ${cache}`) }, options)).text;
}

/** The faults of one section with this body, which starts on line 6. */
export const faultsIn = (body, options) => faultsOf(render(body, options));
