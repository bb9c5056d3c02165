import { parseArgs } from 'node:util';
import { suggest } from '../core/base/nearest.js';
import { type Command, UsageError } from './command.js';
import type { Flag, FlagTable } from './flags.js';
import { usageOf } from './help.js';

export interface Arguments {
  readonly flags: Record<string, string | boolean | string[]>;
  readonly operands: readonly string[];
}

const takesValue = ({ value, choices }: Flag): boolean => value !== undefined || choices !== undefined;

export function parseArguments(name: string, command: Command, args: readonly string[]): Arguments {
  const options = Object.entries(command.flags).map(([flag, spec]) => [
    flag,
    { type: takesValue(spec) ? 'string' : 'boolean', ...(spec.short && { short: spec.short }) },
  ]);
  // Tokens are checked here rather than by `strict`, whose messages offer no nearest name.
  const { tokens, positionals } = parseArgs({
    args: [...args],
    options: Object.fromEntries(options),
    strict: false,
    tokens: true,
  });
  const flags: Arguments['flags'] = {};
  for (const token of tokens) {
    if (token.kind !== 'option') continue;
    const spec = specOf(token.name, token.rawName, command.flags);
    const value = checkValue(token.rawName, spec, token.value, token.inlineValue);
    if (takesValue(spec) && !spec.repeats && Object.hasOwn(flags, token.name)) {
      throw new UsageError(`--${token.name} is given twice, but takes one value.`, 'Remove one of them.');
    }
    flags[token.name] = spec.repeats ? [...((flags[token.name] as string[]) ?? []), String(value)] : value;
  }

  const { operands = [] } = command;
  const usage = usageOf(name, command);
  const missing = operands.slice(positionals.length).find((operand) => !operand.startsWith('['));
  if (missing !== undefined) throw new UsageError(`${name} needs ${missing}.`, usage);
  if (positionals.length > operands.length) {
    throw new UsageError(`${name} does not take "${positionals[operands.length]}".`, usage);
  }
  return { flags, operands: positionals };
}

function specOf(name: string, typed: string, table: FlagTable): Flag {
  const spec = Object.hasOwn(table, name) ? table[name] : undefined;
  if (spec) return spec;
  const known = Object.keys(table).map((flag) => `--${flag}`);
  throw new UsageError(`There is no flag ${typed} here.`, suggest(typed, known));
}

function checkValue(flag: string, spec: Flag, value: string | undefined, isInline: boolean | undefined): string | true {
  if (!takesValue(spec)) {
    if (value !== undefined) throw new UsageError(`${flag} takes no value.`);
    return true;
  }
  if (value === undefined || (value.startsWith('--') && !isInline) || (value === '' && !spec.mayBeEmpty)) {
    throw new UsageError(`${flag} needs a value.`, `Write ${flag} ${spec.value ?? spec.choices?.join('|')}.`);
  }
  if (!spec.choices) return value;
  const choice = spec.choices.find((one) => one === value.toLowerCase());
  if (choice !== undefined) return choice;
  throw new UsageError(`${flag} must be one of ${spec.choices.join(', ')}, but is "${value}".`);
}
