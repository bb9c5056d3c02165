import { decodeXML } from 'entities';
import { joinBlocks } from '../core/base/text.js';
import { SegmentIds } from '../core/segments.js';
import type { SkillInput } from '../core/skills/skill-input.js';
import type { GatewayPrompt, GatewaySection } from '../presets/openclaw/built.js';
import { BOUNDARY, cutOutFiles, type GivenFile, HEADING } from './built-files.js';

// Takes apart the prompt that OpenClaw built. Only the files and the skills are cut out: every other line is kept.

interface TakenApart extends Pick<GatewayPrompt, 'sections' | 'skills'> {
  /** The paths of the files that it printed. */
  readonly printed: ReadonlySet<string>;
  /** The tools that the model can call by name. */
  readonly toolNames: readonly string[];
  readonly model?: string;
  readonly chat?: string;
}

const SKILLS = /^<available_skills>\n(.*?)^<\/available_skills>$/ms;

/** Topics that have no heading, by their first words. */
const UNHEADED: readonly (readonly [RegExp, string])[] = [
  [/^If you need the current date/, 'current-time'],
  [/^(If exec returns approval|For task-authorized commands)/, 'approvals'],
];

/** promptc adds sections of these ids, so a heading that would give one gets another. */
const OUR_IDS = ['audience', 'prompt-updates', 'private-context', 'dynamic-context', 'truncation-notice'];

/** These hold the operator's own text, whose headings start no section. Only the ones after them do. */
const CONTEXT = /^## (Conversation|Subagent) Context$/;
const AFTER_CONTEXT = ['## Reactions', '## Watched Sessions', '## Heartbeats', '## Runtime'];

const NO_LINE = /(?!)/;

/**
 * A provider's or a plugin's text has no heading, and may end one of these sections. From the first line that does not
 * look like OpenClaw's own, the rest is taken for theirs.
 */
const OWN_LINE: Readonly<Record<string, RegExp>> = {
  identity: /^You are /,
  tooling:
    /^(- |###|$|Tools? |Available |Policy-approved|Use tool_|\S*\s?(AGENTS|TOOLS)\.md|(For l|L)ong wait|Larger? work|`sessions_spawn`|Default to sub|Same job|Promote|Never loop|Do not poll|Asked about)/,
  'tool-call-style': /^(Routine|Narrate|First-class)|\/approve|allow-once/,
  'execution-bias': /^- /,
  'promised-work': /^- /,
  'memory-recall': /^(Before answering|For session hits|Session search|Report partial|Citations)/,
  // Whatever else stands here may be memory.
  'project-memory': /^(?!Discord ACP|ACP thread|Current elevated level)/,
  messaging: /^(- |###)/,
  reactions: /^(- |Never routine|Only important|Guideline)|react/i,
  'conversation-context': NO_LINE,
  'subagent-context': NO_LINE,
};

/** Throws if the text is not laid out as expected. */
export function takeApart(prompt: string, files: readonly GivenFile[]): TakenApart {
  const { kept: lines, printed } = cutOutFiles(prompt.split('\n'), files);
  const boundary = lines.indexOf(BOUNDARY);
  if (boundary < 0 || boundary !== lines.lastIndexOf(BOUNDARY)) throw new Error('it does not have one cache boundary');
  const ids = new SegmentIds();
  for (const id of OUR_IDS) ids.next(id);
  const all = [
    ...sectionsIn(lines.slice(0, boundary), 'stable', ids).flatMap(withMemoryNoteApart),
    ...sectionsIn(lines.slice(boundary + 1), 'dynamic', ids),
  ];
  const textOf = (id: string): string => all.find((section) => section.id === id)?.text ?? '';
  const [toolList = ''] = textOf('tooling').split('\n###');
  const list = SKILLS.exec(textOf('skills'));
  const skills = list && skillsIn(list[1] ?? '');
  return {
    sections: all.map((section) => (list && skills && section.id === 'skills' ? withoutList(section, list) : section)),
    skills: skills ?? [],
    printed,
    toolNames: [...toolList.matchAll(/^- ([\w.-]+)(?::|$)/gm)].map(([, name = '']) => name),
    model: /^Runtime: .*\bmodel=(\S+)/m.exec(textOf('runtime'))?.[1],
    chat: /"chat_type": "(\w+)"/.exec(textOf('conversation-context'))?.[1],
  };
}

function sectionsIn(lines: readonly string[], cache: GatewaySection['cache'], ids: SegmentIds): GatewaySection[] {
  const groups: { name: string; lines: string[] }[] = [];
  const afterContext = new Set(AFTER_CONTEXT.map((heading) => lines.lastIndexOf(heading)));
  // A skill's description may have lines that look like headings.
  const [listStart, listEnd] = [lines.indexOf('<available_skills>'), lines.indexOf('</available_skills>')];
  let isInContext = false;
  for (const [at, line] of lines.entries()) {
    if (afterContext.has(at)) isInContext = false;
    const isInList = listStart >= 0 && listStart < at && at < listEnd;
    const name = isInContext || isInList ? undefined : nameStartedBy(line);
    isInContext ||= !isInList && CONTEXT.test(line);
    if (name !== undefined || groups.length === 0)
      groups.push({ name: name ?? (cache === 'stable' ? 'identity' : 'preamble'), lines: [] });
    groups.at(-1)?.lines.push(line);
  }
  return groups.flatMap(({ name, lines: own }) => {
    const text = own.join('\n').trim();
    if (text === '') return [];
    // With no stable file, the dynamic ones come under the usual heading.
    const id = name === 'project-context' && cache === 'dynamic' ? 'dynamic-project-context' : name;
    return { id: ids.next(id).replace('#', '-'), cache, text, divided: ownAndForeign(id, text) };
  });
}

/** One line above the files is there only with MEMORY.md, and would keep a group from sharing the owner's cache. */
function withMemoryNoteApart(section: GatewaySection): GatewaySection[] {
  const [note] = (section.id === 'project-context' && /\nMEMORY\.md: .*/.exec(section.text)) || [];
  if (note === undefined) return [section];
  return [
    { ...section, text: section.text.replace(note, '') },
    { id: 'memory-note', cache: 'stable', text: note.trim() },
  ];
}

function nameStartedBy(line: string): string | undefined {
  if (!HEADING.test(line)) return UNHEADED.find(([start]) => start.test(line))?.[1];
  const words = line
    .replace(/\(.*/, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return words?.join('-').slice(0, 60) ?? 'untitled';
}

function ownAndForeign(id: string, text: string): GatewaySection['divided'] {
  const ownLine = Object.hasOwn(OWN_LINE, id) ? OWN_LINE[id] : undefined;
  const lines = text.split('\n');
  const first = lines.findIndex((line, at) => ownLine && at > 0 && !ownLine.test(line));
  if (first < 0) return undefined;
  return { own: lines.slice(0, first).join('\n').trim(), foreign: lines.slice(first).join('\n').trim() };
}

function withoutList(section: GatewaySection, { 0: list, index }: RegExpExecArray): GatewaySection {
  return {
    ...section,
    text: joinBlocks([section.text.slice(0, index).trim(), section.text.slice(index + list.length).trim()]),
  };
}

/** Undefined if the list says anything that ours could not, and so has to stay as it is. */
function skillsIn(list: string): SkillInput[] | undefined {
  const skills: SkillInput[] = [];
  const unread = list.replace(/<skill>(.*?)<\/skill>/gs, (_, entry: string) => {
    const fields: Record<string, string> = {};
    const rest = entry.replace(/<(name|description|location|location_note|version)>([^<]*)<\/\1>/g, (__, tag, text) => {
      fields[tag] = decodeXML(text);
      return '';
    });
    const { name = '', description, location = '', location_note: note, version } = fields;
    skills.push({ name, description: [description, note].filter(Boolean).join(' '), location, version });
    return name && location.endsWith('/SKILL.md') ? rest : entry;
  });
  return unread.trim() === '' ? skills : undefined;
}
