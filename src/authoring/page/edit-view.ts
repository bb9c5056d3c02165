import { type PrintedSection, sectionsOf } from '../../core/segments.js';
import { compareSections, type SectionChange } from '../changes.js';
import type { Verdict } from '../verdict.js';
import { type ConversationUpdate, conversationUpdate } from '../watch/conversation-update.js';
import { reportEdit } from '../watch/edit-report.js';
import type { Edit, Result } from '../watch/outcome.js';
import { changedRows, type DiffRow } from '../word-diff.js';
import type { ViewSetup } from './view.js';

export interface EditView {
  readonly number: number;
  readonly files: readonly string[];
  readonly verdict: Verdict;
  readonly sections: readonly (SectionChange & { readonly rows: readonly DiffRow[] })[];
  /** Unset if the prompt is the same. */
  readonly conversation?: ConversationUpdate & { readonly tokens: number };
}

export function editView(edit: Edit, after: Result, { countTokens, displayPath }: ViewSetup): EditView {
  const { verdict, changes } = reportEdit(edit, after, countTokens);
  const ofTurn = ({ prompt }: Result): PrintedSection[] =>
    sectionsOf(prompt.segments).filter(({ surface }) => surface === 'turn');
  const sections = changes
    ? [...changes.sections, ...compareSections(ofTurn(edit.before), ofTurn(after), countTokens)]
    : [];
  const update = changes && conversationUpdate(edit.before, after);
  return {
    number: edit.number,
    files: edit.saves.map(({ file }) => displayPath(file)),
    verdict,
    sections: sections.map((section) => ({ ...section, rows: changedRows(section.lines) })),
    conversation: update && { ...update, tokens: update.kind === 'update' ? countTokens(update.text) : 0 },
  };
}
