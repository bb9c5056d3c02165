import { sha256 } from '#digest';
import { sum } from '../core/base/lists.js';
import { joinBlocks } from '../core/base/text.js';
import type { Units, Update } from '../core/conversation/changes.js';
import { applyUpdates, findTurnedPrivate, updateBetween } from '../core/conversation/changes.js';
import { defuse } from '../core/conversation/tag.js';
import type { Prompt } from '../core/prompt.js';
import type { RenderTemplate } from '../core/template/render-template.js';

// One session's conversation, for one audience, model and set of tools. OpenClaw keeps the history, and shows it only as
// a run of bare texts. So an update is anchored to the text of its message, and to which occurrence of that text it is.

interface Anchor {
  readonly hash: string;
  /** How many earlier messages have the same text. */
  readonly occurrence: number;
}

interface AnchoredUpdate extends Update {
  readonly anchor: Anchor;
}

/** The newest prompt of a thread, and how to tell it. */
export interface FreshPrompt {
  readonly units: Units;
  readonly render: RenderTemplate;
  /** Stands at the end of the newest message, and nowhere else. */
  readonly marker: string;
}

export class GatewayThread {
  /** As the first turn fixed it. */
  readonly systemPrompt: string;
  readonly #opening: Units;
  #updates: readonly AnchoredUpdate[] = [];
  /** Its newest marker came back, so the next update will have a place too. */
  isAnchored = false;

  constructor(systemPrompt: string, opening: Units) {
    this.systemPrompt = systemPrompt;
    this.#opening = opening;
  }

  /** Updates that outweigh the prompt cost more than building it afresh. */
  get isOvergrown(): boolean {
    return sum(this.#updates.map(({ text }) => text.length)) > this.systemPrompt.length;
  }

  /** Whether the model has read a file that `prompt` withholds. */
  hasReadWithheldFile(prompt: Prompt): boolean {
    return findTurnedPrivate(prompt, (id) => this.#opening.has(id), this.#updates) !== undefined;
  }

  /** Returns what puts the updates into the texts of one request, which it must be given in order. */
  weaver({ units, render, marker }: FreshPrompt): (text: string) => string {
    const seen = new Map<string, number>();
    const placed: AnchoredUpdate[] = [];
    return (given) => {
      const isNewest = given.includes(marker);
      const own = isNewest ? given.replace(`\n\n${marker}`, '').replace(marker, '') : given;
      const hash = sha256(own);
      const occurrence = seen.get(hash) ?? 0;
      seen.set(hash, occurrence + 1);

      const start = placed.length;
      const isHere = ({ anchor }: AnchoredUpdate): boolean => anchor.hash === hash && anchor.occurrence === occurrence;
      // An update builds on those before it, so one that has lost its message takes the later ones with it.
      for (let next = this.#updates[start]; next && isHere(next); next = this.#updates[placed.length])
        placed.push(next);
      if (isNewest) {
        const update = updateBetween(applyUpdates(this.#opening, placed), units, render);
        if (update) placed.push({ ...update, anchor: { hash, occurrence } });
        this.#updates = [...placed];
        this.isAnchored = true;
      }
      return joinBlocks([defuse(own), ...placed.slice(start).map((update) => update.text)]);
    };
  }
}
