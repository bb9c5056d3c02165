import path from 'node:path';
import { isInside, relativePath } from '../base/paths.js';
import { byCodePoint, oneLine } from '../base/text.js';
import { valueAt } from '../data/tree.js';
import { configuredVariable, type FullConfig } from '../load/config.js';
import type { SkillRoot } from '../load/skill-roots.js';
import type { FoundSkill, ScannedRoot } from '../load/skills.js';
import type { SkillReport } from '../prompt.js';
import { type Run, shownPath, whyNotPrivate } from './run.js';

/** What skill gates are checked against. */
export interface Platform {
  readonly os?: string;
  readonly bins: ReadonlySet<string>;
  readonly env: ReadonlySet<string>;
}

/** A skill that may be listed. */
export interface Skill {
  readonly name: string;
  readonly description: string;
  readonly version?: string;
  /** The path of its SKILL.md that the model can open. */
  readonly location: string;
  /** The folder under which the compact list gives it. */
  readonly root: string;
  /** Its path in reports. */
  readonly path: string;
  /** A higher rank is dropped later. */
  readonly rank: number;
}

export interface SkillChoice {
  readonly eligible: readonly Skill[];
  readonly others: readonly SkillReport[];
}

/** The strongest eligible skill of its name. */
interface Winner extends Pick<Skill, 'rank' | 'path'> {
  readonly found: FoundSkill;
  readonly root: SkillRoot;
}

const ON_UNLESS_SET = ['browser.enabled', 'browser.evaluateEnabled'];

/** Checks each skill's gates, then lets the strongest eligible skill of each name win. */
export function chooseSkills(
  roots: readonly ScannedRoot[],
  config: FullConfig,
  platform: Platform,
  privateIds: ReadonlySet<string | undefined>,
  run: Run,
): SkillChoice {
  const winners = new Map<string, Winner>();
  const others: SkillReport[] = [];
  const allowed = run.settings.skills.allow && new Set(run.settings.skills.allow);
  const notPrivate = whyNotPrivate(run);
  for (const [rank, { root, skills }] of [...roots.entries()].reverse()) {
    for (const found of skills.toReversed()) {
      const file = shownPath(run, found.file);
      const isWithheld = notPrivate !== undefined && privateIds.has(found.id);
      // Even the name that a private file gives itself is private.
      const name = isWithheld ? folderName(file) : found.name;
      const leaveOut = (status: SkillReport['status'], reason: string): number =>
        others.push({ name, path: file, status, reason });
      const unmet = whyIneligible(found, root, config, platform, allowed);
      const winner = winners.get(name);
      if (isWithheld) leaveOut('omitted', `It is a private file, and ${notPrivate}.`);
      else if (found.invalid) leaveOut('invalid', found.invalid);
      else if (unmet) leaveOut('ineligible', unmet);
      else if (!winner) winners.set(name, { found, root, rank, path: file });
      else leaveOut('shadowed', `${winner.path} has the same name and is stronger. Rename one to list both.`);
    }
  }
  const copies = new Map<string, number>();
  const eligible = [...winners.values()]
    .sort((a, b) => byCodePoint(a.found.name, b.found.name))
    .map((winner): Skill => {
      const { name, description, version } = winner.found;
      const [location, root] = locate(winner, run, copies);
      const place = { location: oneLine(location), root: oneLine(root), path: winner.path };
      return { name, description, version, rank: winner.rank, ...place };
    });
  return { eligible, others };
}

/** Why a run gets no skills at all, if so. */
export function whyNoSkills({ mode, harness, session }: Run): string | undefined {
  if (mode === 'none') return 'The mode is none.';
  return harness === 'codex' && session.kind === 'cron' && session.lightweight
    ? 'session.lightweight is true.'
    : undefined;
}

function whyIneligible(
  { name, slug, gates }: FoundSkill,
  root: SkillRoot,
  config: FullConfig,
  { os, bins, env }: Platform,
  allowed: ReadonlySet<string> | undefined,
): string | undefined {
  const key = gates.skillKey ?? slug ?? name;
  const { entries, allowBundled } = config.skills;
  const entry = Object.hasOwn(entries, key) ? entries[key] : undefined;
  if (entry?.enabled === false) return `skills.entries.${key}.enabled is false.`;
  if (
    root.tier === 'bundled' &&
    allowBundled.length > 0 &&
    !allowBundled.includes(key) &&
    !allowBundled.includes(name)
  ) {
    return 'It is bundled, and skills.allowBundled does not list it.';
  }
  if (gates.os.length > 0 && !gates.os.includes(os ?? '')) {
    return `It needs ${gates.os.join(' or ')}, and host.os is ${os ?? 'not set'}.`;
  }

  if (!gates.always) {
    const noBin = gates.bins.filter((bin) => !bins.has(bin));
    if (noBin.length > 0) return `It needs ${noBin.join(' and ')} on PATH (host.bins).`;
    if (gates.anyBins.length > 0 && !gates.anyBins.some((bin) => bins.has(bin))) {
      return `It needs ${gates.anyBins.join(' or ')} on PATH (host.bins).`;
    }
    const isSet = (variable: string): unknown =>
      env.has(variable) ||
      configuredVariable(config, variable) ||
      isOn(valueAt(entry, ['env', variable])) ||
      (variable === gates.primaryEnv && isOn(entry?.apiKey));
    const noEnv = gates.env.filter((variable) => !isSet(variable));
    if (noEnv.length > 0) {
      return `It needs ${noEnv.join(' and ')} in the environment (host.env) or in skills.entries.${key}.env.`;
    }
    const off = gates.config.filter(
      (dotted) => !isOn(valueAt(config, dotted.split('.')) ?? ON_UNLESS_SET.includes(dotted)),
    );
    if (off.length > 0) return `It needs ${off.join(' and ')} in the config.`;
  }
  if (allowed && !allowed.has(name)) {
    return "The agent's allowlist (agents.defaults.skills, or its own skills) does not name it.";
  }
  return gates.hidden ? 'Its front matter has disable-model-invocation: true.' : undefined;
}

function isOn(value: unknown): boolean {
  return typeof value === 'string' ? value.trim() !== '' : Boolean(value);
}

function folderName(file: string): string {
  return path.basename(path.dirname(file));
}

/** Where the model finds a skill's file, and its root. `copies` counts the folder names taken in the sandbox. */
function locate({ found, root, path: shown }: Winner, run: Run, copies: Map<string, number>): [string, string] {
  const { workspace, session } = run;
  const { sandbox } = session;
  if (!sandbox) return [shown, shownPath(run, root.dir)];
  const isMounted = sandbox.access === 'rw';
  if (isMounted && workspace !== undefined && isInside(workspace, root.dir)) {
    const mounted = (hostPath: string): string => path.posix.join(sandbox.workdir, relativePath(workspace, hostPath));
    return [mounted(found.file), mounted(root.dir)];
  }
  // Skills that the sandbox cannot reach are copied into it side by side, and numbered if their folders share a name.
  const mirror = path.posix.join(sandbox.workdir, isMounted ? '.openclaw/sandbox-skills/skills' : 'skills');
  const base = folderName(found.file);
  let folder = base;
  let count = copies.get(base) ?? 1;
  while (copies.has(folder)) folder = `${base}-${++count}`;
  copies.set(folder, 1).set(base, count);
  return [`${mirror}/${folder}/${path.basename(found.file)}`, mirror];
}
