import { findTurnedPrivate, updateBetween } from '../../core/conversation/changes.js';
import { standingUnits, type Unit } from '../../core/conversation/units.js';
import type { Compiled } from '../../core/pipeline.js';
import { breakBeforePrompt } from '../cache-break.js';

/** What a conversation that was opened before an edit does at its next request. */
export type ConversationUpdate =
  | { readonly kind: 'update'; readonly text: string }
  | { readonly kind: 'restart'; readonly cause: string }
  | { readonly kind: 'nothing' };

export function conversationUpdate(before: Compiled, after: Compiled): ConversationUpdate {
  const known = standingUnits(before);
  const cause = breakBeforePrompt(before.prompt, after.prompt) ?? changeOfPrivacy(before, after, known);
  if (cause) return { kind: 'restart', cause };
  const update = updateBetween(known, standingUnits(after), after.session.catalog.render);
  return update ? { kind: 'update', text: update.text } : { kind: 'nothing' };
}

/** Private text cannot be taken back by an update, and each audience has a system prompt of its own. */
function changeOfPrivacy(before: Compiled, after: Compiled, known: ReadonlyMap<string, Unit>): string | undefined {
  if (before.session.run.session.restricted !== after.session.run.session.restricted) return 'who is listening';
  return findTurnedPrivate(after.prompt, (id) => known.has(id), []) && 'which files are private';
}
