import { error, PromptcError } from '../core/base/diagnostics.js';
import { suggest } from '../core/base/nearest.js';
import { version } from '../generated/version.js';
import { parseArguments } from './arguments.js';
import { UsageError } from './command.js';
import { COMMANDS } from './commands.js';
import { commandHelp, overview } from './help.js';
import { noteConfigAbove } from './notes.js';
import { conclude, writeResult, writeStyled } from './terminal.js';

async function dispatch(args: readonly string[]): Promise<number> {
  const wantsHelp = args[0] === 'help' || args.includes('--help') || args.includes('-h');
  const words = args[0] === 'help' ? args.slice(1) : args;
  // A name may be two words, as in `snapshot gen`.
  const found = Object.entries(COMMANDS).find(([name]) =>
    name.split(' ').every((word, index) => word === words[index]),
  );
  if (wantsHelp) {
    writeResult(found ? commandHelp(...found) : overview(COMMANDS));
    return 0;
  }
  if (!found) return withoutCommand(args);
  const [name, command] = found;
  const { flags, operands } = parseArguments(name, command, words.slice(name.split(' ').length));
  if ('workspace' in command.flags) noteConfigAbove(flags);
  return (await command.load()).run(flags as never, operands);
}

function withoutCommand(args: readonly string[]): number {
  const [first] = args;
  if (first === '--version' || first === '-v') {
    writeResult(`${version}\n`);
    return 0;
  }
  if (first === undefined) {
    writeStyled(overview(COMMANDS), process.stderr);
    return 2;
  }
  const names = Object.keys(COMMANDS);
  const family = names.filter((name) => name.startsWith(`${first} `));
  const typed = family.length > 0 ? args.slice(0, 2).join(' ') : first;
  throw new UsageError(`There is no command "${typed}".`, suggest(typed, family.length > 0 ? family : names));
}

function exitCodeFor(thrown: unknown): number {
  if (thrown instanceof PromptcError) return conclude(thrown.diagnostics);
  // Anything else is a fault of promptc's own, and its stack is what a report needs.
  if (!(thrown instanceof UsageError)) throw thrown;
  conclude([error('usage-invalid', thrown.message, { hint: thrown.hint ?? 'Add --help to see the flags.' })]);
  return 2;
}

dispatch(process.argv.slice(2))
  .catch(exitCodeFor)
  .then((exitCode) => {
    process.exitCode = exitCode;
  });
