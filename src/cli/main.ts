import { error, PromptcError } from '../base/diagnostics.js';
import { suggest } from '../base/nearest.js';
import { version } from '../generated/version.js';
import { parseArguments } from './arguments.js';
import { UsageError } from './command.js';
import { COMMANDS } from './commands.js';
import { commandHelp, overview } from './help.js';
import { conclude, writeDiagnostics, writeResult, writeStyled } from './terminal.js';

async function dispatch(args: readonly string[]): Promise<number> {
  const wantsHelp = args[0] === 'help' || args.includes('--help') || args.includes('-h');
  const words = args[0] === 'help' ? args.slice(1) : args;
  const names = Object.keys(COMMANDS);
  // A name may be two words, as in `snapshot gen`.
  const name = names.find((candidate) => candidate.split(' ').every((word, index) => word === words[index]));
  const command = name === undefined ? undefined : COMMANDS[name];

  if (name !== undefined && command && !wantsHelp) {
    const { flags, operands } = parseArguments(name, command, words.slice(name.split(' ').length));
    return (await command.load()).run(flags as never, operands);
  }
  if (wantsHelp) writeResult(name !== undefined && command ? commandHelp(name, command) : overview(COMMANDS));
  else if (args[0] === '--version' || args[0] === '-v') writeResult(`${version}\n`);
  else if (args[0] === undefined) {
    writeStyled(overview(COMMANDS), process.stderr);
    return 2;
  } else {
    const family = names.filter((candidate) => candidate.startsWith(`${args[0]} `));
    const typed = args.slice(0, family.length > 0 ? 2 : 1).join(' ');
    throw new UsageError(`There is no command "${typed}".`, suggest(typed, family.length > 0 ? family : names));
  }
  return 0;
}

function exitCodeFor(thrown: unknown): number {
  if (thrown instanceof PromptcError) return conclude(thrown.diagnostics);
  // Anything else is a fault of promptc's own, and its stack is what a report needs.
  if (!(thrown instanceof UsageError)) throw thrown;
  writeDiagnostics([error('usage-invalid', thrown.message, { hint: thrown.hint ?? 'Add --help to see the flags.' })]);
  return 2;
}

dispatch(process.argv.slice(2))
  .catch(exitCodeFor)
  .then((exitCode) => {
    process.exitCode = exitCode;
  });
