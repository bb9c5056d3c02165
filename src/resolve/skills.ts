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

const ON_UNLESS_SET = ['browser.enabled', 'browser.evaluateEnabled'];

/** Checks each skill's gates, then lets the strongest eligible skill of each name win. */
export function chooseSkills(
  roots: readonly ScannedRoot[],
  config: FullConfig,
  platform: Platform,
  privateIds: ReadonlySet<string | undefined>,
  run: Run,
): SkillChoice {
  const winners = new Map<string, Skill>();
  const others: SkillReport[] = [];
  const allowed = run.settings.skills.allow && new Set(run.settings.skills.allow);
  for (const [rank, { root, skills }] of [...roots.entries()].reverse()) {
    for (const found of skills.toReversed()) {
      const { name, description, version } = found;
      const file = shownPath(run, found.file);
      const leaveOut = (status: SkillReport['status'], reason: string): number =>
        others.push({ name, path: file, status, reason });
      const unmet = found.invalid ? undefined : whyIneligible(found, root, config, platform, allowed);
      const winner = winners.get(name);
      if (privateIds.has(found.id) && whyNotPrivate(run)) {
        others.push({
          name: path.basename(path.dirname(file)),
          path: file,
          status: 'omitted',
          reason: `It is a private file, and ${whyNotPrivate(run)}.`,
        });
      } else if (found.invalid) leaveOut('invalid', found.invalid);
      else if (unmet) leaveOut('ineligible', unmet);
      else if (winner)
        leaveOut('shadowed', `${winner.path} has the same name and is stronger. Rename one to list both.`);
      else winners.set(name, { name, description, version, rank, path: file, ...locate(found, root, run) });
    }
  }
  return { eligible: [...winners.values()].sort((a, b) => byCodePoint(a.name, b.name)), others };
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
  if (gates.os.length > 0 && !gates.os.includes(os ?? ''))
    return `It needs ${gates.os.join(' or ')}, and host.os is ${os ?? 'not set'}.`;

  if (!gates.always) {
    const noBin = gates.bins.filter((bin) => !bins.has(bin));
    if (noBin.length > 0) return `It needs ${noBin.join(' and ')} on PATH (host.bins).`;
    if (gates.anyBins.length > 0 && !gates.anyBins.some((bin) => bins.has(bin)))
      return `It needs ${gates.anyBins.join(' or ')} on PATH (host.bins).`;
    const isSet = (variable: string): unknown =>
      env.has(variable) ||
      configuredVariable(config, variable) ||
      isOn(valueAt(entry, ['env', variable])) ||
      (variable === gates.primaryEnv && isOn(entry?.apiKey));
    const noEnv = gates.env.filter((variable) => !isSet(variable));
    if (noEnv.length > 0)
      return `It needs ${noEnv.join(' and ')} in the environment (host.env) or in skills.entries.${key}.env.`;
    const off = gates.config.filter(
      (dotted) => !isOn(valueAt(config, dotted.split('.')) ?? ON_UNLESS_SET.includes(dotted)),
    );
    if (off.length > 0) return `It needs ${off.join(' and ')} in the config.`;
  }
  if (allowed && !allowed.has(name))
    return "The agent's allowlist (agents.defaults.skills, or its own skills) does not name it.";
  return gates.hidden ? 'Its front matter has disable-model-invocation: true.' : undefined;
}

function isOn(value: unknown): boolean {
  return typeof value === 'string' ? value.trim() !== '' : Boolean(value);
}

function locate({ file }: FoundSkill, { dir }: SkillRoot, run: Run): Pick<Skill, 'location' | 'root'> {
  const { sandbox } = run.session;
  const at = (location: string, root: string): Pick<Skill, 'location' | 'root'> => ({
    location: oneLine(location),
    root: oneLine(root),
  });
  if (!sandbox) return at(shownPath(run, file), shownPath(run, dir));
  const { workspace } = run;
  if (sandbox.access === 'rw' && workspace !== undefined && isInside(workspace, dir)) {
    const mounted = (hostPath: string): string => path.posix.join(sandbox.workdir, relativePath(workspace, hostPath));
    return at(mounted(file), mounted(dir));
  }
  // Skills that the sandbox cannot reach are copied into it, side by side.
  const mirror = path.posix.join(
    sandbox.workdir,
    sandbox.access === 'rw' ? '.openclaw/sandbox-skills/skills' : 'skills',
  );
  return at(`${mirror}/${path.basename(path.dirname(file))}/${path.basename(file)}`, mirror);
}
