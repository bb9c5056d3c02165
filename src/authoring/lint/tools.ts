import { warning } from '../../core/base/diagnostics.js';
import { KNOWN_TOOLS } from '../../presets/openclaw/tools.js';
import { proseOf } from './prose.js';
import { liveSections, type Rule, toolsInUse, toolTexts } from './subject.js';

/** A name in backticks, before the word "tool", or with an underscore. A bare `read` is just a word. */
const TOOL_MENTION = /(?<=`)[\w-]+(?=[` (])|\b[\w-]+(?= tool\b)|(?<![\w.-])[a-z]+(?:_[a-z]+)+(?![\w-]|\.\w)/g;

/** In lower case, the last three are ordinary words. */
const CHANNEL_NAMES = [
  /\b(telegram|discord|whatsapp|imessage|webchat|googlechat|google chat|msteams|mattermost|qqbot)\b/i,
  /(?<!^|\. )\b(Slack|Signal|Matrix)\b/,
];

export const toolWithoutCondition: Rule = (subject) => {
  const tools = new Set([...toolsInUse(subject), ...KNOWN_TOOLS]);
  return liveSections(subject.project)
    .flatMap((section) => proseOf(section, subject.project.catalog))
    .flatMap(({ text, guards, placeOf }) =>
      [...text.matchAll(TOOL_MENTION)]
        .filter(([tool]) => tools.has(tool) && !guards.has(`tools.${tool}`))
        .map(({ 0: tool, index }) =>
          warning('tool-unguarded', `The tool "${tool}" is named even when a run does not have it.`, {
            ...placeOf(index),
            hint: `Put the line inside {{#if tools.${tool}}}…{{/if}}, or add tools.${tool} to the section's "when".`,
          }),
        ),
    );
};

export const channelInToolDescription: Rule = (subject) => {
  const channels = new Set(subject.cases.flatMap(({ facts }) => facts.turn?.channel?.toLowerCase() ?? []));
  const channelIn = (text: string): string | undefined =>
    CHANNEL_NAMES.map((pattern) => pattern.exec(text)?.[0]).find(Boolean) ??
    text.match(/[\w-]+/g)?.find((word) => channels.has(word.toLowerCase()));
  return toolTexts(subject).flatMap(({ title, text, place }) => {
    const channel = channelIn(text);
    if (channel === undefined) return [];
    const message = `${title} names the channel ${channel}. If it differs by channel, each switch breaks the whole cache.`;
    const hint = 'Tools come first in the cache. Keep them the same everywhere, and give the channel as turn.channel.';
    return warning('tool-names-channel', message, { ...place(), hint });
  });
};
