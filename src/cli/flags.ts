import { HARNESS_NAMES } from '../presets/presets.js';
import { FORMAT_NAMES } from '../requests/formats.js';

export interface Flag {
  readonly help: string;
  /** What it takes, as the help shows it. Without this or `choices`, it is a switch. */
  readonly value?: string;
  readonly choices?: readonly string[];
  readonly repeats?: boolean;
  readonly mayBeEmpty?: boolean;
  readonly short?: string;
}

export type FlagTable = Readonly<Record<string, Flag>>;

type ValueOf<F extends Flag> = F extends { repeats: true }
  ? readonly string[]
  : F extends { choices: readonly (infer Choice)[] }
    ? Choice
    : F extends { value: string }
      ? string
      : boolean;

export type FlagValues<Table extends FlagTable> = { readonly [Name in keyof Table]?: ValueOf<Table[Name]> };

/** What to compile from. */
export const PROJECT_FLAGS = {
  config: { value: 'FILE', help: 'The config. Default: promptc.{yaml,yml,json,json5} in this folder' },
  openclaw: { help: 'Read your OpenClaw config, agents, workspaces and skills' },
  workspace: { value: 'DIR', help: "The workspace. Default: the config's, else its folder, else this one" },
  sections: { value: 'DIR', help: 'Your sections. Default: sections/ beside the config' },
  plugin: { value: 'FILE', repeats: true, help: 'Run the plugin that this module exports by default' },
  'max-tokens': { value: 'N', help: 'Fit the prompt to this many o200k tokens' },
  hermetic: { help: 'Use nothing of this machine, and show the workspace as /workspace' },
  strict: { help: 'Fail on warnings' },
} as const satisfies FlagTable;

/** The facts of the run. Each wins over the facts file. */
export const FACT_FLAGS = {
  facts: { value: 'FILE', help: 'The facts of the run, as YAML or JSON, or - for standard input. Flags win over it' },
  mode: { value: 'NAME', help: 'The prompt mode: full, minimal, none or one of prompt.modes' },
  agent: { value: 'ID', help: "The agent. Default: the config's default agent" },
  tools: { value: 'A,B', repeats: true, mayBeEmpty: true, help: 'The tools of the run. "" for none' },
  model: { value: 'PROVIDER/ID', help: 'The model' },
  chat: { choices: ['direct', 'group', 'channel'], help: 'The kind of chat, which decides privacy' },
  owner: { help: 'The sender is the owner, whose direct chat gets private files' },
  guest: { help: 'The sender is not the owner, so private files are withheld' },
  channel: { value: 'NAME', help: 'The channel, such as telegram. Needs --chat' },
  path: { value: 'FILE', repeats: true, help: 'A file that the agent has touched, which brings in the rules for it' },
  harness: { choices: HARNESS_NAMES, help: 'The harness' },
  var: { value: 'NAME=VALUE', repeats: true, help: 'Set a variable that prompt.vars declares' },
} as const satisfies FlagTable;

const SHARED_FLAGS = { ...FACT_FLAGS, ...PROJECT_FLAGS } as const;

const OUTPUT_FLAGS = {
  format: { choices: FORMAT_NAMES, help: 'What to print. Default: text' },
  out: { value: 'FILE', short: 'o', help: 'Write to this file, atomically' },
  'cache-marks': { choices: ['on', 'off'], help: "A payload's cache marks. Default: as its model needs" },
  ttl: {
    choices: ['5m', '1h', '30m', '12h'],
    help: "The cache's lifetime: 5m or 1h; 30m for OpenAI, or 12h on Responses",
  },
} as const satisfies FlagTable;

const CONVERSATION_FLAGS = {
  request: { value: 'FILE', help: "Complete this JSON request of the --format's SDK, or - for standard input" },
  conversation: { value: 'FILE', help: 'Keep the state of its conversation in this file, which is for you alone' },
  restart: { help: "Build the conversation's system prompt afresh" },
} as const satisfies FlagTable;

export const COMPILE_FLAGS = { ...OUTPUT_FLAGS, ...CONVERSATION_FLAGS, ...SHARED_FLAGS } as const;

export const WATCH_FLAGS = {
  serve: { help: 'Show the prompt on a live page, for your account only' },
  port: { value: 'N', help: "The page's port, or 0 for any free one. Default: 4870 if it is free" },
  ...OUTPUT_FLAGS,
  ...SHARED_FLAGS,
} as const;

const json = { help: 'Print the report as JSON' } as const;
const { facts: _, ...WITHOUT_FACTS } = SHARED_FLAGS;
const { config, openclaw, workspace, sections, harness, model } = SHARED_FLAGS;

export const EXPLAIN_FLAGS = { detail: { help: 'List every skill and tool' }, json, ...SHARED_FLAGS } as const;
export const DIFF_FLAGS = {
  base: { value: 'REF', help: 'Compare every scenario at this git revision and now, in place of A and B' },
  markdown: { help: 'Print the report of --base as Markdown, for a pull request' },
  json,
  ...WITHOUT_FACTS,
} as const;
export const CHECK_FLAGS = { json, ...SHARED_FLAGS } as const;
export const LSP_FLAGS = {
  stdio: { help: 'Talk over standard input and output, as it does by default' },
  clientProcessId: { value: 'N', help: "The editor's process. The server ends when it does" },
  config: { ...config, help: 'The config. Default: the nearest one above each open file' },
  openclaw,
  workspace,
  sections,
} as const;
export const SYNC_FLAGS = {
  catalog: { value: 'FILE', help: "Codex's model catalogue. Default: the one in its home folder" },
  model: { ...model, help: 'The model. Default: gpt-5.5' },
  personality: { choices: ['pragmatic', 'default', 'friendly'], help: 'Its personality. Default: pragmatic' },
  config,
} as const;
export const INIT_FLAGS = {
  plain: { help: 'For an agent that is not OpenClaw' },
  coding: { help: 'For an agent that works in a repository' },
} as const;
export const TYPES_FLAGS = { out: OUTPUT_FLAGS.out, config, openclaw, sections } as const;
export const BUILD_FLAGS = {
  out: { ...OUTPUT_FLAGS.out, help: 'The module to write, or - for standard output' },
  config,
  openclaw,
  workspace,
  sections,
  'max-tokens': PROJECT_FLAGS['max-tokens'],
  strict: PROJECT_FLAGS.strict,
} as const;
export const EJECT_FLAGS = { config, openclaw, workspace, sections, harness } as const;

export type SharedFlags = FlagValues<typeof SHARED_FLAGS>;
export type OutputFlags = FlagValues<typeof OUTPUT_FLAGS>;
