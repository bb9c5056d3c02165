import { factsContract } from '../../generated/contracts.js';
import type { Facts } from '../../generated/types.js';
import { parseInstant } from '../base/dates.js';
import { type Diagnostic, error, fail, throwIfErrors } from '../base/diagnostics.js';
import { modeNames } from '../base/modes.js';
import { asTree, isTree, merge, placeOf, type Tree } from '../data/tree.js';
import { unlikeSchema, validate } from '../data/validate.js';
import { normalizePath } from '../files/table.js';
import type { Project } from '../project/project.js';
import { checkTurnVars, resolveVars } from './vars.js';

const GROUPS = ['session', 'turn', 'files', 'host'] as const;

/** Throws with every fault of the facts. Without any, gives the session's variables. */
export function checkFacts(
  facts: Facts,
  { preset: { harnesses }, declared }: Pick<Project, 'preset' | 'declared'>,
): Tree {
  refuseHiddenKeys(facts, 'The facts');
  for (const key of GROUPS) refuseHiddenKeys(facts?.[key], key);
  refuseHiddenKeys(facts?.session?.tools, 'session.tools');
  const diagnostics: Diagnostic[] = validate(factsContract, withoutUnsetFiles(facts));
  const { harness, mode } = facts ?? {};
  const modes = modeNames(declared.modes);
  if (typeof mode === 'string' && !modes.includes(mode)) {
    diagnostics.push(unlikeSchema('facts', facts, ['mode'], { type: 'string', enum: modes }));
  }
  if (typeof harness === 'string' && !Object.hasOwn(harnesses, harness)) {
    diagnostics.push(unlikeSchema('facts', facts, ['harness'], { type: 'string', enum: Object.keys(harnesses) }));
  }
  const { channel, now } = facts?.turn ?? {};
  if (channel !== undefined && facts.session?.chat === undefined) {
    const message = 'turn.channel needs session.chat, since that decides whether private files are sent.';
    const hint = 'Set session.chat (--chat) to direct, group or channel.';
    diagnostics.push(error('facts-chat-missing', message, { ...placeOf(facts, ['turn', 'channel']), hint }));
  }
  if (typeof now === 'string' && parseInstant(now) === undefined) {
    diagnostics.push(
      error('facts-invalid', `turn.now must be a time with its offset, but is ${JSON.stringify(now.slice(0, 40))}.`, {
        ...placeOf(facts, ['turn', 'now']),
        hint: 'Write it as 2027-01-02T09:00:00Z or 2027-01-02T10:00:00+01:00.',
      }),
    );
  }
  const vars = resolveVars(declared, asTree(facts?.session?.vars), diagnostics);
  diagnostics.push(...checkTurnVars(declared, facts?.turn?.vars), ...findRepeatedFiles(facts?.files));
  throwIfErrors(diagnostics);
  return vars;
}

function findRepeatedFiles(files: Facts['files']): Diagnostic[] {
  const seen = new Set<string>();
  return (Array.isArray(files) ? files : []).flatMap((file, index) => {
    const path = typeof file?.path === 'string' ? normalizePath(file.path) : '';
    const isRepeated = path !== '' && seen.has(path);
    seen.add(path);
    const details = { ...placeOf(files, [String(index), 'path']), hint: 'Join the two texts, or rename one.' };
    return isRepeated ? error('facts-invalid', `files[${index}] has the path of an earlier file.`, details) : [];
  });
}

/** To the schema, a promise or a Map is an object with no keys, and a session with no keys is the owner's. */
export function hidesKeys(value: unknown): boolean {
  return isTree(value) && (typeof value.then === 'function' || Symbol.iterator in value);
}

function refuseHiddenKeys(value: unknown, name: string): void {
  if (!hidesKeys(value)) return;
  const hint = 'Await a promise, and turn a Map into an object with Object.fromEntries.';
  fail('facts-invalid', `${name} must be a plain object.`, { hint });
}

/** As with every other fact, a file that is `undefined` is left out. */
function withoutUnsetFiles(facts: Facts): unknown {
  const hasUnset = isTree(facts?.files) && Object.values<unknown>(facts.files).includes(undefined);
  return hasUnset ? { ...facts, files: merge({}, facts.files) } : facts;
}
