import { sum } from '../base/lists.js';
import type { CountTokens } from '../base/tokens.js';
import type { Compiled } from '../compiler.js';
import type { Facts } from '../generated/types.js';
import type { FileReport, Prompt, SectionReport, SkillReport } from '../prompt.js';
import { isNear, type LimitUse, limitUses } from './limit-use.js';
import { partsOf } from './parts.js';

export interface Size {
  readonly chars: number;
  readonly tokens: number;
}

/** Where a prompt's characters and tokens go, and why anything is missing. It holds no text of any file. */
export interface Explanation {
  readonly note: string;
  readonly agent: string;
  readonly mode: Prompt['mode'];
  readonly harness: string;
  readonly total: Size;
  readonly stable: Size;
  readonly dynamic: Size;
  /** From 0 to 1: the part of the tokens that can be cached. */
  readonly stableShare: number;
  readonly turnContext: Size;
  /** `rawChars` and `rawTokens` measure the template. */
  readonly sections: readonly (SectionReport & {
    readonly tokens: number;
    readonly rawChars: number;
    readonly rawTokens: number;
  })[];
  readonly files: readonly (FileReport & { readonly rawTokens: number; readonly injectedTokens: number })[];
  readonly skillsList: Size;
  /** Each size is that of the name and the whole description. */
  readonly skills: readonly (SkillReport & Size)[];
  /** The tools' definitions, which are sent beside the prompt. A tool given by name alone has none. */
  readonly toolSchemas: Size;
  readonly tools: readonly (Size & { readonly name: string })[];
  readonly limits: readonly LimitUse[];
  readonly advice: readonly string[];
}

const NOTE =
  "This is promptc's prompt, not the one that OpenClaw's own builder makes. Tokens are o200k, so they are estimates for other vendors' models.";

/** `facts` gives the tools' definitions, which a prompt does not keep. */
export function explain(compiled: Compiled, countTokens: CountTokens, facts: Facts = {}): Explanation {
  const { prompt, session } = compiled;
  const { run, catalog, skills } = session.draft;
  const sizeOf = (text = ''): Size => ({ chars: text.length, tokens: countTokens(text) });
  const [total, stable, dynamic] = [sizeOf(prompt.text), sizeOf(prompt.stable), sizeOf(prompt.dynamic)];
  const texts = new Map(partsOf(prompt).map(({ id, text }) => [id, text]));
  const templates = new Map(catalog.sections[run.harness].map(({ id, source }) => [id, source.text]));
  const descriptions = new Map(skills.eligible.map(({ path, name, description }) => [path, `${name} ${description}`]));
  const definitions = new Map(
    facts.session?.tools?.flatMap((tool) => (typeof tool === 'string' ? [] : [[tool.name, tool]])),
  );
  const tools = run.session.tools.map(({ name }) => {
    const { description, parameters } = definitions.get(name) ?? {};
    const described =
      [description, prompt.toolNotes[name]].filter((text) => typeof text === 'string').join('\n\n') || undefined;
    return {
      name,
      ...sizeOf(
        (described ?? parameters) === undefined ? '' : JSON.stringify({ name, description: described, parameters }),
      ),
    };
  });
  const limits = limitUses(compiled, countTokens);

  return {
    note: NOTE,
    agent: run.settings.agent,
    mode: prompt.mode,
    harness: run.harness,
    total,
    stable,
    dynamic,
    stableShare: stable.tokens / (stable.tokens + dynamic.tokens || 1),
    turnContext: sizeOf(prompt.turnContext),
    sections: prompt.sections.map((section) => {
      const raw = sizeOf(templates.get(section.id));
      // Beside a hook's text a section cannot be told apart, so it gets its share of the half.
      const text = texts.get(section.id);
      const tokens = text === undefined ? shareOf(dynamic, section.chars) : countTokens(text);
      return { ...section, tokens, rawChars: raw.chars, rawTokens: raw.tokens };
    }),
    files: prompt.files.map((report) => measureFile(report, compiled, countTokens)),
    skillsList: sizeOf(
      prompt.skills.some(({ status }) => status === 'listed' || status === 'shortened')
        ? session.stable.skills.text
        : '',
    ),
    skills: prompt.skills.map((skill) => ({ ...skill, ...sizeOf(descriptions.get(skill.path)) })),
    toolSchemas: { chars: sum(tools.map(({ chars }) => chars)), tokens: sum(tools.map(({ tokens }) => tokens)) },
    tools,
    limits,
    advice: limits
      .filter((use) => use.kind === 'file' && isNear(use))
      .flatMap(adviceFor)
      .concat(memoryAdvice(prompt, limits)),
  };
}

function shareOf({ chars, tokens }: Size, part: number): number {
  return Math.round((tokens * part) / (chars || 1));
}

function measureFile(
  report: FileReport,
  { files, session }: Compiled,
  countTokens: CountTokens,
): Explanation['files'][number] {
  const fitted = files.find((file) => file.report === report);
  const raw = (fitted?.file ?? session.draft.files.find(({ path }) => path === report.path))?.text ?? '';
  // Not even the size of a withheld file is given.
  return { ...report, rawTokens: report.rawChars && countTokens(raw), injectedTokens: countTokens(fitted?.text ?? '') };
}

function isMemory(path: string): boolean {
  return path.toLowerCase() === 'memory.md';
}

function adviceFor({ subject, used, max, setting }: LimitUse): string[] {
  return isMemory(subject) || used > max
    ? []
    : [`${subject} is near its cap. Shorten it, or raise ${setting}, before it is cut.`];
}

function memoryAdvice({ files }: Prompt, limits: readonly LimitUse[]): string[] {
  const isCut = files.some(({ path, status }) => isMemory(path) && status === 'truncated');
  if (!isCut && !limits.some((use) => isMemory(use.subject) && isNear(use))) return [];
  return [
    `MEMORY.md is ${isCut ? 'too large' : 'near its cap'}. Keep it a short summary, and move detail into notes under memory/, which the agent searches when it needs them.`,
  ];
}
