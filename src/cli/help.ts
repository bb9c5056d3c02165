import type { Command } from './command.js';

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
  const rows = Object.entries(command.flags).map(([flag, { help, value, choices, short }]) => {
    const call = `${short ? `-${short}, ` : ''}--${flag}${value ? ` ${value}` : choices ? ' NAME' : ''}`;
    return [call, choices ? `${help} (${choices.join(', ')})` : help] as const;
  });
  return `${command.summary}.\n\nUsage: promptc ${callOf(name, command)} [flags]\n\n${table([...rows, ['-h, --help', 'Show this help']])}\n`;
}
