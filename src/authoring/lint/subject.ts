import type { Diagnostic, Place } from '../../core/base/diagnostics.js';
import { groupBy } from '../../core/base/lists.js';
import type { CountTokens } from '../../core/base/tokens.js';
import { placeOf } from '../../core/data/tree.js';
import type { Candidate } from '../../core/files/session-file.js';
import { hostPath } from '../../core/files/session-file.js';
import { writtenTools } from '../../core/session/tools.js';
import type { Skill } from '../../core/skills/choose.js';
import type { Section } from '../../core/template/sections.js';
import type { Source } from '../../core/template/source.js';
import { isBuiltinLabel } from '../../core/template/source.js';
import type { DiskProject } from '../../node/project.js';
import type { Case } from '../scenarios.js';

/** What the rules look at. */
export interface Subject {
  readonly project: DiskProject;
  readonly cases: readonly Case[];
  readonly countTokens: CountTokens;
}

/** A workspace file with its whole text, of which the prompt may have only a part. */
interface SentFile extends Candidate {
  readonly text: string;
  readonly hostPath: string;
}

/** One check of `promptc check`. All are listed in lint.ts. */
export type Rule = (subject: Subject) => Diagnostic[];

/** The sections of every harness that some run may have. */
export function liveSections({ catalog }: DiskProject): Section[] {
  return Object.values(catalog.sections)
    .flat()
    .filter(({ disabled }) => !disabled);
}

/** The sections and templates that the user wrote. */
export function ownSources({ catalog }: DiskProject): Source[] {
  return [...catalog.templates.values()].map(({ source }) => source).filter(({ label }) => !isBuiltinLabel(label));
}

/** Each workspace file that some case sends, once. */
export function sentFiles({ cases }: Subject): SentFile[] {
  const sent = cases.flatMap(({ compiled }) =>
    compiled.files
      .filter(({ text }) => text !== '')
      .map(
        ({ file }): SentFile => ({ ...file, text: file.text ?? '', hostPath: hostPath(compiled.session.run, file) }),
      ),
  );
  return [...groupBy(sent, (file) => file.hostPath).values()].flatMap((same) =>
    same.filter((file, index) => same.findIndex(({ text }) => text === file.text) === index),
  );
}

/** Each skill that some case may list, once. */
export function eligibleSkills({ cases }: Subject): Skill[] {
  const skills = cases.flatMap(({ compiled }) => compiled.session.skills.eligible);
  return [...new Map(skills.map((skill) => [skill.file ?? skill.path, skill])).values()];
}

/** The summary and the description of each tool that some case gives. `title` names one in a message. */
export function toolTexts({ cases }: Subject): { title: string; text: string; place: () => Place }[] {
  return cases
    .flatMap(({ facts }) => writtenTools(facts.session?.tools ?? []))
    .flatMap(({ name, fields }) =>
      (['summary', 'description'] as const).map((key) => ({
        title: `The ${key} of the tool "${name}"`,
        text: String(fields[key] ?? ''),
        place: () => placeOf(fields, [key]),
      })),
    );
}

/** The tools that the config or any case has. */
export function toolsInUse({ project, cases }: Pick<Subject, 'project' | 'cases'>): Set<string> {
  const ofCases = cases.flatMap(({ compiled }) => Object.keys(compiled.session.stable.context.tools));
  return new Set([...project.config.prompt.tools, ...ofCases]);
}
