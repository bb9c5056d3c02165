import { sum } from '../core/base/lists.js';
import type { CountTokens } from '../core/base/tokens.js';
import type { FileReport, Prompt, SectionReport, SkillReport } from '../core/prompt.js';
import { sectionsOf } from '../core/segments.js';
import { schemaText } from '../core/session/tools.js';
import type { DiskCompiled } from '../node/store.js';
import { openclaw } from '../presets/openclaw/preset.js';
import { adviceOn } from './advice.js';
import { cacheMinimum, isLongEnoughToCache } from './cache-minimum.js';
import { type LimitUse, limitUses } from './limit-use.js';
import { formatNumber, percent } from './wording.js';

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
  /** From 0 to 1: the part of the tokens that is stable. */
  readonly stableShare: number;
  /** False if the stable half and the tools together are under `cacheMinimum`. */
  readonly isCacheable: boolean;
  /** The fewest tokens that the model caches, if that is known. */
  readonly cacheMinimum?: number;
  /** The three above, in a few words. */
  readonly cacheSummary: string;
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

const ON_OPENCLAW = "This is promptc's prompt, not the one that OpenClaw's own builder makes.";
const ON_RECORDING =
  'This is the prompt that your gateway last built for such a session, with your files as they are now.';
const ON_TOKENS = "Tokens are o200k, so they are estimates for other vendors' models.";

export function explain(compiled: DiskCompiled, countTokens: CountTokens): Explanation {
  const { prompt, session } = compiled;
  const { run, skills } = session;
  const sizeOf = (text = ''): Size => ({ chars: text.length, tokens: countTokens(text) });
  const stable = sizeOf(prompt.stable);
  const dynamic = sizeOf(prompt.dynamic);
  const isListed = prompt.skills.some(({ status }) => status === 'listed' || status === 'shortened');
  const descriptions = new Map(skills.eligible.map(({ path, name, description }) => [path, `${name} ${description}`]));
  const definitions = new Map(prompt.tools.map((tool) => [tool.name, tool]));
  const tools = run.session.tools.map(({ name }) => ({
    name,
    ...sizeOf(schemaText(definitions.get(name) ?? { name }, prompt.toolNotes[name])),
  }));
  const limits = limitUses(compiled, countTokens);

  return {
    note: isForOpenClaw(compiled) ? `${compiled.project.built ? ON_RECORDING : ON_OPENCLAW} ${ON_TOKENS}` : ON_TOKENS,
    agent: run.settings.agent,
    mode: prompt.mode,
    harness: run.harness,
    total: sizeOf(prompt.text),
    stable,
    dynamic,
    ...measureCache(prompt, stable, dynamic, countTokens),
    turnContext: sizeOf(prompt.turnContext),
    sections: measureSections(compiled, countTokens),
    files: prompt.files.map((report) => measureFile(report, compiled, countTokens)),
    skillsList: sizeOf(isListed ? session.stable.skills.text : ''),
    skills: prompt.skills.map((skill) => ({ ...skill, ...sizeOf(descriptions.get(skill.path)) })),
    toolSchemas: { chars: sum(tools.map(({ chars }) => chars)), tokens: sum(tools.map(({ tokens }) => tokens)) },
    tools,
    limits,
    advice: adviceOn(compiled, limits),
  };
}

function isForOpenClaw({ project, session }: DiskCompiled): boolean {
  return project.openclaw !== undefined || session.run.settings.product.name === openclaw.defaults.product?.name;
}

function measureCache(
  prompt: Prompt,
  stable: Size,
  dynamic: Size,
  countTokens: CountTokens,
): Pick<Explanation, 'stableShare' | 'isCacheable' | 'cacheMinimum' | 'cacheSummary'> {
  const stableShare = stable.tokens / (stable.tokens + dynamic.tokens || 1);
  const isCacheable = isLongEnoughToCache(prompt, stable.tokens, countTokens);
  const minimum = cacheMinimum(prompt);
  const cacheSummary = isCacheable
    ? `${percent(stableShare)} can be cached`
    : `too short to cache: the model needs ${formatNumber(minimum ?? 0)} tokens`;
  return { stableShare, isCacheable, cacheMinimum: minimum, cacheSummary };
}

function measureSections({ prompt, session }: DiskCompiled, countTokens: CountTokens): Explanation['sections'] {
  const { catalog, run } = session;
  const texts = new Map(sectionsOf(prompt.segments).map(({ id, text }) => [id, text]));
  const templates = new Map(
    catalog.sections[run.harness]?.map(({ id, source }) => [id, source.ejected ?? source.text]),
  );
  return prompt.sections.map((section) => {
    const raw = templates.get(section.id) ?? '';
    return {
      ...section,
      tokens: countTokens(texts.get(section.id) ?? ''),
      rawChars: raw.length,
      rawTokens: countTokens(raw),
    };
  });
}

function measureFile(
  report: FileReport,
  { files, session }: DiskCompiled,
  countTokens: CountTokens,
): Explanation['files'][number] {
  const fitted = files.find((file) => file.report === report);
  const raw = (fitted?.file ?? session.files.find(({ path }) => path === report.path))?.text ?? '';
  // Not even the size of a withheld file is given.
  return { ...report, rawTokens: report.rawChars && countTokens(raw), injectedTokens: countTokens(fitted?.text ?? '') };
}
