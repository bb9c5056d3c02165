import { sha256 } from '#digest';
import type { Turn } from '../../generated/types.js';
import type { Diagnostic } from '../base/diagnostics.js';
import { joinBlocks } from '../base/text.js';
import type { FittedFile } from '../budget/files.js';
import type { Mode } from '../declared.js';
import type { Candidate } from '../files/session-file.js';
import type { WorkspaceFile } from '../files/workspace.js';
import type { Plugin } from '../plugin.js';
import type { Prompt, ToolDefinition } from '../prompt.js';
import type { Joined } from '../segments.js';
import type { Contributions } from '../session/contributions.js';
import { refuseIfTooLarge } from '../session/sections.js';
import type { CompiledSession } from '../session/session.js';
import { anchored } from '../session/session.js';
import { beforePromptBuild } from './hooks.js';
import { accountForTurn } from './reports.js';
import type { TurnInputs } from './surfaces.js';
import { renderSurfaces } from './surfaces.js';
import { resolveTurn } from './view.js';

/** What belongs to one call, and so is never kept with its session. */
export interface CallInputs {
  readonly tools: readonly ToolDefinition[];
  readonly plugins: readonly Plugin[];
  readonly contributions: Contributions;
  /** The workspace's daily notes. */
  readonly notes: readonly WorkspaceFile[];
  readonly diagnostics: readonly Diagnostic[];
}

/** A prompt, with the files and notes that went into it. */
export interface Rendered {
  readonly prompt: Prompt;
  readonly files: readonly FittedFile<Candidate>[];
}

const NO_HALF: Joined = { text: '', segments: [], breakpoints: [] };

/** The prompt of one turn, which has been checked. This is the pipeline's last step. */
export function renderTurn(session: CompiledSession, given: Turn, call: CallInputs): Rendered {
  const { run } = session;
  const diagnostics = [...call.diagnostics];
  const turn = resolveTurn(given, session, diagnostics);
  const hooked = beforePromptBuild(run, turn, call.plugins, diagnostics);
  const suffixes = call.contributions.forTurn(turn, diagnostics);
  const inputs: TurnInputs = { turn, seenTruncations: given.seenTruncations, suffixes, hooked, notes: call.notes };
  const surfaces = renderSurfaces(session, inputs);
  const { sections, files, skills } = accountForTurn(session, inputs, surfaces, diagnostics);
  diagnostics.push(...surfaces.diagnostics);

  const isReplaced = hooked.systemPrompt !== undefined;
  const stable = isReplaced ? NO_HALF : session.stable;
  const { dynamic, turn: ofTurn } = surfaces;
  refuseIfTooLarge(stable.text.length + dynamic.text.length + ofTurn.text.length);
  const prompt: Prompt = {
    mode: run.mode as Mode,
    model: run.model,
    modelTraits: session.modelTraits,
    text: joinBlocks([stable.text, dynamic.text]),
    stable: stable.text,
    dynamic: dynamic.text,
    stableHash: isReplaced ? sha256('') : session.stableHash,
    dynamicHash: sha256(dynamic.text),
    sourceHash: session.sourceHash,
    breakpoints: stable.breakpoints,
    turnContext: ofTurn.text,
    segments: stable.segments.concat(dynamic.segments, ofTurn.segments),
    tools: call.tools,
    toolNotes: session.toolNotes,
    truncationSignature: isReplaced ? null : surfaces.files.signature,
    sections,
    files,
    skills,
    diagnostics: [...session.diagnostics, ...diagnostics.map((diagnostic) => anchored(diagnostic, run))],
  };
  return { prompt, files: [...surfaces.files.all, ...surfaces.opening.notes] };
}
