import type { CountTokens } from '../../core/base/tokens.js';
import { areAlike, type Changes, comparable, comparePrompts } from '../changes.js';
import { type Verdict, verdictOf, verdictOfNoChange } from '../verdict.js';
import type { Edit, Result } from './outcome.js';
import { whyUnchanged } from './why-unchanged.js';

/** What an edit did, for the terminal and the page alike. */
interface EditReport {
  readonly verdict: Verdict;
  /** Unset if the prompt is the same. */
  readonly changes?: Changes;
}

export function reportEdit({ before, saves }: Edit, after: Result, countTokens: CountTokens): EditReport {
  if (areAlike(before.prompt, after.prompt)) return { verdict: verdictOfNoChange(whyUnchanged(saves, before, after)) };
  const changes = comparePrompts(comparable(before), comparable(after), countTokens);
  return { verdict: verdictOf(changes.cacheBreak), changes };
}
