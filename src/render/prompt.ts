import path from 'node:path';
import { type Diagnostic, warning } from '../base/diagnostics.js';
import { once } from '../base/lazy.js';
import { relativePath } from '../base/paths.js';
import { joinBlocks, sha256 } from '../base/text.js';
import { type FittedFile, leftOutReport } from '../budget/files.js';
import { compactionRefresh } from '../budget/refresh.js';
import { reportSkills, warnOfLostSkills } from '../budget/skills.js';
import { startupMemory } from '../budget/startup.js';
import type { Turn, TurnView } from '../generated/types.js';
import type { WorkspaceFile } from '../load/workspace.js';
import type { FileReport, Prompt, SectionReport, SkillReport } from '../prompt.js';
import { hostPath, isMissing, type SessionFile, whyNotThisTurn } from '../resolve/files.js';
import { beforePromptBuild } from '../resolve/plugins.js';
import { hasTool, type Run } from '../resolve/run.js';
import { whyNoSkills } from '../resolve/skills.js';
import { resolveTurn } from '../resolve/turn.js';
import { type DynamicHalf, planDynamic } from './dynamic.js';
import { leftOutSection, refuseIfTooLarge } from './sections.js';
import { type Draft, renderStable, type StableHalf } from './stable.js';

/** A prompt, with the files and notes that went into it. */
export interface Rendered {
  readonly prompt: Prompt;
  readonly files: readonly FittedFile<WorkspaceFile>[];
}

/** A session whose stable half is rendered. */
export interface Session {
  readonly draft: Draft;
  readonly stable: StableHalf;
  /** `turn` has been checked. `notes` are the workspace's daily notes. */
  readonly render: (turn: Turn, notes: readonly WorkspaceFile[]) => Rendered;
}

const UNPRINTED =
  'No section prints it. Keep the built-in that does in prompt.builtins, or print it in a section of your own.';
const REPLACED = "A plugin's before_prompt_build hook replaced the prompt.";

export function renderSession(draft: Draft): Session {
  const { run, catalog, plugins } = draft;
  const stable = renderStable(draft);
  const renderDynamic = planDynamic(draft, stable);
  const hasPlanTool = run.settings.planTool || hasTool(run, 'update_plan');
  const toolNotes = Object.freeze(
    hasPlanTool ? { update_plan: catalog.render('update-plan-note', {}) } : {},
  ) as Prompt['toolNotes'];
  const elsewhere = otherHarnessSections(draft);
  // Every prompt of the session shares these.
  const sessionDiagnostics = draft.diagnostics.map((diagnostic) => Object.freeze(anchored(diagnostic, run)));

  const skillsWhen = (whyOmitted: string | undefined, ...warnings: Diagnostic[]) =>
    once((): { reports: readonly SkillReport[]; diagnostics: Diagnostic[] } => {
      const reports = reportSkills(draft.skills, stable.skills, run.settings.skills, whyOmitted);
      return { reports, diagnostics: [...warnings, ...warnOfLostSkills(reports)] };
    });
  const printedSkills = skillsWhen(whyNoSkills(run));
  const unprintedSkills = skillsWhen(
    UNPRINTED,
    warning('skills-unprinted', 'The skills list is left out.', { hint: UNPRINTED }),
  );
  const replacedSkills = skillsWhen(REPLACED);

  const render = (given: Turn, notes: readonly WorkspaceFile[]): Rendered => {
    const turn = resolveTurn(given, run);
    const diagnostics: Diagnostic[] = [];
    const hooked = beforePromptBuild(run, turn, plugins, diagnostics);
    const half = renderDynamic(turn, given.seenTruncations, hooked, diagnostics);
    const isReplaced = hooked.systemPrompt !== undefined;
    const files = reportFiles(draft, stable, half, turn, isReplaced, diagnostics);
    const startup = startupMemory(notes, draft.files, turn, run, catalog.render, diagnostics);
    const refresh = compactionRefresh(draft.files, turn, run, catalog.render, diagnostics);
    const isListed = stable.skills.text === '' || stable.printed.has(stable.skills) || half.printed.has(stable.skills);
    const skills = isReplaced ? replacedSkills() : isListed ? printedSkills() : unprintedSkills();
    const sections = [...stable.reports, ...half.reports, ...elsewhere];

    const stableText = isReplaced ? '' : stable.text;
    const dynamic = half.text;
    const turnContext = joinBlocks([hooked.prependContext, startup.text, refresh, half.input, hooked.appendContext]);
    refuseIfTooLarge(stableText.length + dynamic.length + turnContext.length);
    const prompt: Prompt = {
      mode: run.mode,
      text: joinBlocks([stableText, dynamic]),
      stable: stableText,
      dynamic,
      stableHash: isReplaced ? sha256('') : stable.hash,
      dynamicHash: sha256(dynamic),
      breakpoints: isReplaced ? [] : stable.breakpoints,
      turnContext,
      toolNotes,
      truncationSignature: isReplaced ? null : half.truncationSignature,
      sections: isReplaced ? sections.map(asReplaced) : sections,
      files: [...files, ...startup.reports],
      skills: skills.reports,
      diagnostics: [
        ...sessionDiagnostics,
        ...skills.diagnostics,
        ...diagnostics.map((diagnostic) => anchored(diagnostic, run)),
      ],
    };
    return { prompt, files: [...half.files, ...startup.notes] };
  };
  return { draft, stable, render };
}

function reportFiles(
  { files, run }: Draft,
  stable: StableHalf,
  half: DynamicHalf,
  turn: TurnView,
  isReplaced: boolean,
  diagnostics: Diagnostic[],
): FileReport[] {
  const fittedOf = new Map<SessionFile, FittedFile>(half.files.map((fitted) => [fitted.file, fitted]));
  const reportOf = (file: SessionFile): FileReport | undefined => {
    const fitted = fittedOf.get(file);
    if (!fitted) {
      if (isMissing(file)) return undefined;
      const { status, reason } = file.leftOut ?? {
        status: 'omitted',
        reason: whyNotThisTurn(file, turn, run) ?? 'It is empty.',
      };
      return leftOutReport(file, status, reason);
    }
    if (isReplaced && file.group !== 'input') return leftOutReport(file, 'omitted', REPLACED);
    if (file.text !== undefined && !stable.printed.has(fitted) && !half.printed.has(fitted)) {
      diagnostics.push(
        warning('file-unprinted', `${file.path} is left out.`, { file: hostPath(run, file), hint: UNPRINTED }),
      );
      return leftOutReport(file, 'omitted', UNPRINTED);
    }
    if (fitted.diagnostic) diagnostics.push(fitted.diagnostic);
    return fitted.report;
  };
  return files.map(reportOf).filter((report) => report !== undefined);
}

/** A user's section for the other harness was found too, so it gets a status. */
function otherHarnessSections({ catalog, run }: Draft): SectionReport[] {
  const isCodex = run.harness === 'codex';
  const reason = `The harness is ${run.harness}, whose sections are in ${isCodex ? 'sections/codex/' : 'sections/'}.`;
  const taken = new Set(catalog.sections[run.harness].map(({ id }) => id));
  return catalog.sections[isCodex ? 'default' : 'codex']
    .filter(({ origin }) => origin !== 'builtin')
    .map((section) =>
      leftOutSection(
        { ...section, id: taken.has(section.id) ? `${section.harness}/${section.id}` : section.id },
        reason,
      ),
    );
}

function asReplaced(report: SectionReport): SectionReport {
  return report.status === 'included' ? { ...report, chars: 0, status: 'omitted', reason: REPLACED } : report;
}

/** A hermetic prompt names no folder of the machine, not even in a warning. */
function anchored(diagnostic: Diagnostic, { anchor }: Run): Diagnostic {
  const { file } = diagnostic;
  if (anchor === undefined || file === undefined || !path.isAbsolute(file)) return diagnostic;
  return Object.freeze({ ...diagnostic, file: relativePath(anchor, file) || '.' });
}
