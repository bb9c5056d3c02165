import path from 'node:path';
import { type Diagnostic, error, warning } from '../../base/diagnostics.js';
import { globMatcher, isGlob } from '../../base/globs.js';
import { suggest } from '../../base/nearest.js';
import { isInside } from '../../base/paths.js';
import { placeOf } from '../../data/tree.js';
import { Disk } from '../../load/disk.js';
import { normalizePath } from '../../load/file-table.js';
import { isNear, limitUses } from '../limit-use.js';
import type { Rule } from './subject.js';

/** In lower case, the last three are ordinary words. */
const CHANNEL_NAMES = [
  /\b(telegram|discord|whatsapp|imessage|webchat|googlechat|google chat|msteams|mattermost|qqbot)\b/i,
  /(?<!^|\. )\b(Slack|Signal|Matrix)\b/,
];

export const channelInToolDescription: Rule = ({ trials }) => {
  const channels = new Set(trials.flatMap(({ facts }) => facts.turn?.channel?.toLowerCase() ?? []));
  const channelIn = (text: string): string | undefined =>
    CHANNEL_NAMES.map((pattern) => pattern.exec(text)?.[0]).find(Boolean) ??
    text.match(/[\w-]+/g)?.find((word) => channels.has(word.toLowerCase()));
  return trials.flatMap(({ facts }) =>
    (facts.session?.tools ?? []).flatMap((tool) => {
      if (typeof tool === 'string') return [];
      return (['summary', 'description'] as const).flatMap((key) => {
        const channel = channelIn(tool[key] ?? '');
        if (channel === undefined) return [];
        const message = `The ${key} of the tool "${tool.name}" names the channel ${channel}. If it differs by channel, each switch breaks the whole cache.`;
        const hint =
          'Tools come first in the cache. Keep them the same everywhere, and give the channel as turn.channel.';
        return warning('tool-names-channel', message, { ...placeOf(tool, [key]), hint });
      });
    }),
  );
};

export const fileNearItsCap: Rule = ({ trials, countTokens }) =>
  trials.flatMap(({ compiled }) => {
    const { workspace = '' } = compiled.session.draft.run;
    // What is already cut has a warning of its own.
    const cut = new Set(compiled.prompt.files.filter(({ status }) => status === 'truncated').map((file) => file.path));
    return limitUses(compiled, countTokens)
      .filter(
        (use) => isNear(use) && (use.kind === 'file' ? !cut.has(use.subject) : use.kind === 'files' && cut.size === 0),
      )
      .map(({ subject, kind, used, max, setting }) => {
        const [file, what] =
          kind === 'file'
            ? [path.resolve(workspace, subject), `${subject} has`]
            : [workspace, 'The files together have'];
        const message = `${what} ${used} of the ${max} characters allowed.`;
        return warning('file-near-cap', message, { file, hint: `Shorten it, or raise ${setting}, before it is cut.` });
      });
  });

export const configInsideWorkspace: Rule = ({ project, trials }) => {
  const disk = new Disk();
  const workspaces = trials.flatMap(({ compiled }) => disk.realPath(compiled.session.draft.run.workspace ?? '') ?? []);
  return [project.configFile, project.folders.sections, project.folders.templates].flatMap((file) => {
    const real = file && disk.realPath(file);
    if (!real || !workspaces.some((workspace) => isInside(workspace, real))) return [];
    return warning(
      'config-in-workspace',
      `${path.basename(file)} lies inside the workspace, where the agent can rewrite its own prompt.`,
      {
        file,
        hint: 'Move the workspace files to a folder of their own, and name it in agents.defaults.workspace.',
      },
    );
  });
};

export const unmetExpectation: Rule = ({ trials, countTokens }) =>
  trials.flatMap(({ name, facts, compiled: { prompt } }) => {
    const { maxTokens, stableHash } = facts.expect ?? {};
    const faults: Diagnostic[] = [];
    const tokens = maxTokens === undefined ? 0 : countTokens(prompt.text);
    if (maxTokens !== undefined && tokens > maxTokens) {
      const details = {
        ...placeOf(facts, ['expect', 'maxTokens'], [String(maxTokens)]),
        hint: '"promptc explain" shows where they go.',
      };
      faults.push(
        error(
          'expect-unmet',
          `The prompt of ${name} has ${tokens} tokens, but expect.maxTokens is ${maxTokens}.`,
          details,
        ),
      );
    }
    if (stableHash !== undefined && stableHash.trim().toLowerCase() !== prompt.stableHash) {
      const details = {
        ...placeOf(facts, ['expect', 'stableHash']),
        hint: `If the change is meant, set it to ${prompt.stableHash}.`,
      };
      faults.push(
        error(
          'expect-unmet',
          `The stable half of ${name} does not have expect.stableHash, so its cache would start anew.`,
          details,
        ),
      );
    }
    return faults;
  });

export const nameThatMatchesNothing: Rule = ({ project, trials }) => {
  const drafts = trials.map(({ compiled }) => compiled.session.draft);
  const paths = drafts.flatMap(({ files }) => files.map((file) => file.path));
  const skills = [...new Set(trials.flatMap(({ compiled }) => compiled.prompt.skills.map(({ name }) => name)))];
  const globs = project.config.prompt.files.filter(
    (entry) => isGlob(entry.path) && !entry.optional && !entry.path.startsWith('!'),
  );
  const allowed = new Set(drafts.flatMap(({ run }) => run.settings.skills.allow ?? []));
  const file = project.configFile ?? project.openclaw?.configFile;
  return [
    ...globs
      .filter((entry) => trials.length > 0 && !paths.some(globMatcher(normalizePath(entry.path))))
      .map((entry) =>
        warning('name-unmatched', `No file matches "${entry.path}" of prompt.files.`, {
          ...placeOf(entry, ['path'], [entry.path]),
          hint: 'Check the glob, or mark it optional.',
        }),
      ),
    ...[...allowed]
      .filter((name) => !skills.includes(name))
      .map((name) =>
        warning('name-unmatched', `An agent's skills list names "${name}", but there is no such skill.`, {
          file,
          hint: suggest(name, skills),
        }),
      ),
  ];
};
