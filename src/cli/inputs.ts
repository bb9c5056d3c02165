import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { fail, messageOf } from '../core/base/diagnostics.js';
import { merge } from '../core/data/tree.js';
import type { Plugin } from '../core/plugin.js';
import type { Facts } from '../generated/types.js';
import type { CompilerOptions } from '../node/compiler-options.js';
import { Disk } from '../node/disk.js';
import { readFacts } from '../node/documents.js';
import { STDIN } from '../node/pipes.js';
import { writtenPath } from '../node/written-paths.js';
import { refuseBoth, UsageError } from './command.js';
import type { OutputFlags, SharedFlags } from './flags.js';

// From flags to what the pipeline takes.

/** The facts of `file`, with the flags over them. A file's facts remember their lines, for messages. */
export function factsFrom(flags: SharedFlags & OutputFlags, file = flags.facts, disk = new Disk()): Facts {
  if (flags.format === 'codex' && flags.harness === 'default') {
    throw new UsageError('--format codex needs the codex harness.');
  }
  refuseBoth(flags, 'owner', 'guest');
  const session = {
    model: flags.model,
    chat: flags.chat,
    owner: flags.guest ? false : flags.owner,
    tools: flags.tools
      ?.join()
      .split(/[\s,]+/)
      .filter(Boolean),
    vars: flags.var && variablesFrom(flags.var),
  };
  const fromFlags = {
    mode: flags.mode,
    agent: flags.agent,
    harness: flags.format === 'codex' ? 'codex' : flags.harness,
    workspace: flags.workspace && path.resolve(flags.workspace),
    session: Object.values(session).some((value) => value !== undefined) ? session : undefined,
    turn: (flags.channel ?? flags.path) === undefined ? undefined : { channel: flags.channel, paths: flags.path },
  };
  const fromFile = file === undefined ? {} : readFacts(disk, file === '-' ? STDIN : path.resolve(file));
  return merge(fromFile, fromFlags) as Facts;
}

function variablesFrom(pairs: readonly string[]): Record<string, string> {
  const variables = new Map<string, string>();
  for (const [name, value] of pairs.map(splitVariable)) {
    if (variables.has(name)) throw new UsageError(`--var sets ${name} twice.`, 'Remove one. Write a list as NAME=A,B.');
    variables.set(name, value);
  }
  return Object.fromEntries(variables);
}

function splitVariable(pair: string): [string, string] {
  const equals = pair.indexOf('=');
  if (equals < 1) throw new UsageError('--var needs a name and a value.', 'Write --var NAME=VALUE.');
  return [pair.slice(0, equals), pair.slice(equals + 1)];
}

/** A workspace that `facts` names counts as named by a flag, so no config is picked up from it. */
export async function optionsFrom(flags: SharedFlags, facts: Facts = {}): Promise<CompilerOptions> {
  const maxTokens = flags['max-tokens'];
  if (maxTokens !== undefined && !/^[1-9]\d*$/.test(maxTokens)) {
    throw new UsageError(`--max-tokens must be a whole number from 1 up, but is "${maxTokens}".`);
  }
  const plugins: Plugin[] = [];
  for (const file of flags.plugin ?? []) plugins.push(await loadPlugin(path.resolve(file)));
  return {
    cwd: process.cwd(),
    config: flags.config,
    workspace: flags.workspace ?? writtenPath(new Disk(), facts, 'workspace'),
    sections: flags.sections,
    openclaw: flags.openclaw,
    hermetic: flags.hermetic,
    maxTokens: maxTokens === undefined ? undefined : Number(maxTokens),
    plugins,
  };
}

async function loadPlugin(file: string): Promise<Plugin> {
  const hint = 'The file must be a JavaScript module with a default export of { name, skills?, contribute?, hooks? }.';
  const module = await import(pathToFileURL(file).href).catch((thrown: unknown) =>
    fail('plugin-unreadable', `The plugin cannot be loaded: ${messageOf(thrown).replace(/ imported from .*/, '')}`, {
      file,
      hint,
    }),
  );
  const plugin: Plugin | undefined = module.default;
  if (typeof plugin?.name !== 'string' || typeof plugin !== 'object') {
    return fail('plugin-invalid', 'The module exports no plugin.', { file, hint });
  }
  // Its skill folders start at its own file.
  const skills = [plugin.skills ?? []]
    .flat()
    .map((dir) => (typeof dir === 'string' ? path.resolve(path.dirname(file), dir) : dir));
  return { ...plugin, name: plugin.name, skills, hooks: plugin.hooks, contribute: plugin.contribute?.bind(plugin) };
}
