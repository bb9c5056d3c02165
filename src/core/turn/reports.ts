import type { Diagnostic } from '../base/diagnostics.js';
import { warning } from '../base/diagnostics.js';
import { leftOutReport } from '../budget/files.js';
import { whyNotThisTurn } from '../files/choose.js';
import { fileId } from '../files/quoting.js';
import type { SessionFile } from '../files/session-file.js';
import { hostPath, isMissing, omitted } from '../files/session-file.js';
import { pluginLabel } from '../plugin-calls.js';
import type { FileReport, Prompt, SectionReport } from '../prompt.js';
import type { Run } from '../run.js';
import { SKILLS_LIST } from '../session/context.js';
import type { Contributed } from '../session/contributions.js';
import { contributorsOf } from '../session/contributions.js';
import type { CompiledSession } from '../session/session.js';
import type { TurnInputs, TurnSurfaces } from './surfaces.js';
import { CALLER_TEXTS } from './surfaces.js';

// Everything that was found or given gets a status, and a reason or a warning if it is not in the prompt whole.

const UNPRINTED =
  'No section prints it. Keep the built-in that does in prompt.builtins, or print it in a section of your own.';
const REPLACED = "A plugin's before_prompt_build hook replaced the prompt.";

export type Account = Pick<Prompt, 'sections' | 'files' | 'skills'>;

export function accountForTurn(
  session: CompiledSession,
  inputs: TurnInputs,
  surfaces: TurnSurfaces,
  diagnostics: Diagnostic[],
): Account {
  const { stable, run } = session;
  const isReplaced = inputs.hooked.systemPrompt !== undefined;
  const isPrinted = (id: string): boolean => surfaces.quoted.has(id) || (!isReplaced && stable.quoted.has(id));
  const whyUnprinted = isReplaced ? REPLACED : UNPRINTED;
  const warnOfUnprinted = (code: string, subject: string, file?: string): void => {
    if (!isReplaced && run.baseMode !== 'none')
      diagnostics.push(warning(code, `${subject} is left out.`, { file, hint: UNPRINTED }));
  };

  const isListLost = stable.skills.text !== '' && !isPrinted(SKILLS_LIST);
  const skills = session.accountForSkills(isListLost ? whyUnprinted : null);
  if (isListLost) warnOfUnprinted('skills-unprinted', 'The skills list');
  diagnostics.push(...skills.diagnostics);

  const fittedOf = new Map(surfaces.files.all.map((fitted) => [fitted.file, fitted]));
  const reportOf = (file: SessionFile): FileReport | undefined => {
    const fitted = fittedOf.get(file);
    if (!fitted) {
      if (isMissing(file)) return undefined;
      const { status, reason } = file.leftOut ?? omitted(whyNotThisTurn(file, inputs.turn, run) ?? 'It is empty.');
      return leftOutReport(file, status, reason);
    }
    if ((fitted.text !== '' || isReplaced) && !isPrinted(fileId(file))) {
      warnOfUnprinted('file-unprinted', file.path, hostPath(run, file));
      return leftOutReport(file, 'omitted', whyUnprinted);
    }
    diagnostics.push(...fitted.diagnostics);
    return fitted.report;
  };
  const files = session.files.map(reportOf).filter((report) => report !== undefined);

  for (const fact of CALLER_TEXTS) {
    if (inputs.turn[fact] && !isPrinted(`turn.${fact}`)) warnOfUnprinted('text-unprinted', `turn.${fact}`);
  }
  for (const [plugin, key] of expectedTexts([...session.contributions, ...inputs.suffixes], run)) {
    if (!isPrinted(pluginLabel(plugin, key).id)) warnOfUnprinted('text-unprinted', `The ${key} of plugin "${plugin}"`);
  }

  const sections = [...stable.reports, ...surfaces.reports, ...session.otherSections];
  return {
    sections: isReplaced ? sections.map(asReplaced) : sections,
    files: [...files, ...surfaces.opening.reports],
    skills: skills.reports,
  };
}

/** The plugin and the key of each contributed text that the prompt should have. */
function expectedTexts(contributions: readonly Contributed[], { session }: Run): [string, string][] {
  if (contributions.every(({ isBuiltIn }) => isBuiltIn)) return [];
  const keys = new Set(contributions.flatMap(({ texts }) => Object.keys(texts)));
  if (session.tools.length === 0) keys.delete('tool_call_style');
  return [...keys].flatMap((key) =>
    contributorsOf(contributions, key)
      .filter(({ isBuiltIn }) => !isBuiltIn)
      .map(({ plugin }): [string, string] => [plugin, key]),
  );
}

function asReplaced(report: SectionReport): SectionReport {
  const isLost = report.status === 'included' && report.cache !== 'turn';
  return isLost ? { ...report, chars: 0, status: 'omitted', reason: REPLACED } : report;
}
