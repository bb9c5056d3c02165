import type { Command } from './command.js';
import { OUTPUT_FLAGS, SHARED_FLAGS } from './flags.js';

export const COMPILE_FLAGS = { ...OUTPUT_FLAGS, ...SHARED_FLAGS } as const;

/** Every command, in the order of the help. */
export const COMMANDS: Readonly<Record<string, Command>> = {
  compile: { summary: 'Print the prompt', flags: COMPILE_FLAGS, load: () => import('./commands/compile.js') },
};
