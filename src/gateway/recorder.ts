import path from 'node:path';
import { sha256 } from '#digest';
import { formatJson } from '../core/base/text.js';
import type { Facts } from '../generated/types.js';
import { recordingName, recordingsFolder, toRecording } from '../node/openclaw/recordings.js';
import { OWNER_ONLY, replaceFile } from '../node/replace-file.js';
import type { GatewayPrompt, GatewaySection } from '../presets/openclaw/built.js';
import type { ModelInput } from './api.js';

/** One run's prompt, as OpenClaw built it and as promptc wrote it. */
export interface Rewrite {
  readonly facts: Facts;
  readonly built: GatewayPrompt;
  readonly systemPrompt: string;
  /** The text of the run's private files. */
  readonly privateTexts: readonly string[];
}

/** These sections quote memory. Only their headings are recorded. */
const QUOTES_MEMORY = /^project-memory|-(user|memory)-md$/;
/** A shorter line of a private file may as well be a heading or a fence of OpenClaw's. */
const SHORTEST_PRIVATE_LINE = 24;

/** Writes what OpenClaw built for each kind of session. */
export class Recorder {
  readonly #stateDir: string;
  /** By file. */
  readonly #hashes = new Map<string, string>();

  constructor(stateDir: string) {
    this.#stateDir = stateDir;
  }

  /** `sent` is what reached the model, if the gateway says so: with other plugins' text, and the tools' definitions. */
  record({ facts, built, systemPrompt, privateTexts }: Rewrite, sent?: ModelInput): void {
    const privateLines = new Set(privateTexts.flatMap((text) => text.split('\n').map((line) => line.trim())));
    const isPrivate = (line: string): boolean => line.length >= SHORTEST_PRIVATE_LINE && privateLines.has(line.trim());
    const withoutPrivateLines = (id: string, text: string): string =>
      text
        .split('\n')
        .filter((line, at) => (QUOTES_MEMORY.test(id) ? at === 0 : !isPrivate(line)))
        .join('\n');
    const sections = [...built.sections, ...addedTo(systemPrompt, sent?.systemPrompt)].map(
      ({ id, cache, text, divided }): GatewaySection => ({
        id,
        cache,
        text: withoutPrivateLines(id, text),
        divided: divided && {
          own: withoutPrivateLines(id, divided.own),
          foreign: withoutPrivateLines('', divided.foreign),
        },
      }),
    );
    const tools = built.tools.map((name) => {
      const { description, parameters } = sent?.tools?.find((tool) => tool.name === name) ?? {};
      return typeof name === 'string' && parameters ? { name, description, parameters } : name;
    });

    const file = path.join(recordingsFolder(this.#stateDir, facts.agent ?? ''), `${recordingName(facts)}.json`);
    const text = formatJson(toRecording({ ...built, sections, tools }));
    const hash = sha256(text);
    if (this.#hashes.get(file) === hash) return;
    replaceFile(file, text, OWNER_ONLY);
    this.#hashes.set(file, hash);
  }
}

/** What other plugins put around our prompt, after it had left our hands. */
function addedTo(ours: string, sent = ''): GatewaySection[] {
  const lines = new Set(ours.split('\n'));
  const text = sent
    .split('\n')
    .filter((line) => !lines.has(line) && !line.startsWith('<!--'))
    .join('\n');
  return text === '' ? [] : [{ id: 'other-plugins', cache: 'dynamic', text }];
}
