import type { Command } from './command.js';
import * as compile from './commands/compile.js';
import { COMPILE_FLAGS, PROJECT_FLAGS, SHARED_FLAGS } from './flags.js';

export const WATCH_FLAGS = {
  serve: { help: 'Show the prompt on a live page, for this machine only' },
  port: { value: 'N', help: "The page's port, or 0 for any free one. Default: 4870 if it is free" },
  ...COMPILE_FLAGS,
} as const;

const json = { help: 'Print the report as JSON' } as const;
const { facts: _, ...WITHOUT_FACTS } = SHARED_FLAGS;
const { config, openclaw, workspace, sections, harness, model } = SHARED_FLAGS;

export const EXPLAIN_FLAGS = { detail: { help: 'List every skill and tool' }, json, ...SHARED_FLAGS } as const;
export const DIFF_FLAGS = { json, ...WITHOUT_FACTS } as const;
export const SYNC_FLAGS = {
  catalog: { value: 'FILE', help: "Codex's model catalogue. Default: the one in its home folder" },
  model: { ...model, help: 'The model. Default: gpt-5.5' },
  personality: { choices: ['pragmatic', 'default', 'friendly'], help: 'Its personality. Default: pragmatic' },
  config,
} as const;
export const INIT_FLAGS = { plain: { help: 'For an agent that is not OpenClaw' } } as const;
export const EJECT_FLAGS = { config, openclaw, workspace, sections, harness } as const;

/** Every command, in the order of the help. */
export const COMMANDS: Readonly<Record<string, Command>> = {
  compile: { summary: 'Print the prompt', flags: COMPILE_FLAGS, load: async () => compile },
  watch: { summary: 'Compile again on every change', flags: WATCH_FLAGS, load: () => import('./commands/watch.js') },
  explain: {
    summary: 'Show where the tokens go, and why anything is missing',
    flags: EXPLAIN_FLAGS,
    load: () => import('./commands/explain.js'),
  },
  diff: {
    summary: 'Compare two facts files or saved JSON prompts, and find where the cache breaks',
    operands: ['A', 'B'],
    flags: DIFF_FLAGS,
    load: () => import('./commands/diff.js'),
  },
  check: {
    summary: 'Lint the project over every mode and scenario',
    flags: SHARED_FLAGS,
    load: () => import('./commands/check.js'),
  },
  'snapshot gen': {
    summary: 'Write snapshots/NAME.md for each scenarios/NAME.yaml',
    flags: PROJECT_FLAGS,
    load: () => import('./commands/snapshot-gen.js'),
  },
  'snapshot check': {
    summary: 'Find snapshots that have drifted, are missing or are left over',
    flags: PROJECT_FLAGS,
    load: () => import('./commands/snapshot-check.js'),
  },
  'snapshot sync-codex-model': {
    summary: "Pin Codex's own model prompt for the snapshots",
    flags: SYNC_FLAGS,
    load: () => import('./commands/snapshot-sync.js'),
  },
  init: {
    summary: 'Start a project',
    operands: ['[DIR]'],
    flags: INIT_FLAGS,
    load: () => import('./commands/init.js'),
  },
  eject: {
    summary: 'Copy a built-in section or template out, to edit it',
    operands: ['ID'],
    flags: EJECT_FLAGS,
    load: () => import('./commands/eject.js'),
  },
};
