import type { Command } from './command.js';
import type { Flag } from './flags.js';

function table(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, text]) => `  ${name.padEnd(width)}  ${text}`).join('\n');
}

function callOf(name: string, { operands = [] }: Command): string {
  return [name, ...operands].join(' ');
}

export function overview(commands: Readonly<Record<string, Command>>): string {
  const rows = Object.entries(commands).map(([name, command]) => [callOf(name, command), command.summary] as const);
  return `promptc compiles the system prompt of an AI agent.

Usage: promptc COMMAND [flags]

${table(rows)}

Run "promptc COMMAND --help" for its flags, or "promptc --version".
Exit codes: 0 done; 1 bad input, findings or drift; 2 bad usage.
`;
}

export function commandHelp(name: string, command: Command): string {
  const rows = Object.entries(command.flags).map(([flag, spec]) => flagRow(flag, spec));
  return `${command.summary}.\n\n${usageOf(name, command)}\n\n${table([...rows, ['-h, --help', 'Show this help']])}\n`;
}

export function usageOf(name: string, command: Command): string {
  return `Usage: promptc ${callOf(name, command)} [flags]`;
}

function flagRow(name: string, { help, value, choices, short }: Flag): [string, string] {
  const flag = short ? `-${short}, --${name}` : `--${name}`;
  if (choices) return [`${flag} NAME`, `${help} (${choices.join(', ')})`];
  return [value ? `${flag} ${value}` : flag, help];
}
