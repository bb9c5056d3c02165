import path from 'node:path';
import { createCompiler } from 'promptc';
import { folder, section } from './project.js';

/** A section that puts the JSON of one template value in the prompt. */
export const showing = (value, cache = 'stable') => ({
  'sections/show.hbs': section(`@@{{json ${value}}}@@`, `cache: ${cache}`),
});

/** The value that `showing` put in a prompt. */
export const shown = ({ text }) => JSON.parse(/@@(.*)@@/.exec(text)[1]);

/** Compiles hermetically with the first of `files` as the config. */
export async function compileConfig(files, facts = {}) {
  const config = path.join(folder({ ...files, ...showing('settings') }), Object.keys(files)[0]);
  return (await createCompiler({ config, hermetic: true })).compile(facts);
}

/** The resolved settings of a promptc.yaml. */
export const settingsOf = async (yaml, facts) => shown(await compileConfig({ 'promptc.yaml': yaml }, facts));
