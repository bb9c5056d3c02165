import { type Diagnostic, type Place, warning } from '../../core/base/diagnostics.js';
import { lineAt, lineStart } from '../../core/base/text.js';
import { eligibleSkills, ownSources, type Rule, sentFiles, toolTexts } from './subject.js';

/** The flags of England, Scotland and Wales are spelt in tag characters, and are matched first to pass them over. */
const INVISIBLE =
  /\u{1F3F4}\u{E0067}\u{E0062}[\u{E0061}-\u{E007A}]{3}\u{E007F}|([\u{E0000}-\u{E007F}])|([\u202D\u202E])|([\u202A\u202B\u2066-\u2068])/gu;
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

export const invisibleCharacters: Rule = (subject) => {
  const inFile = (file: string, text: string): Diagnostic[] =>
    // There is no frame, since the file may be private.
    warnOfInvisible('The text', text, (offset) => ({
      file,
      line: lineAt(text, offset),
      column: offset - lineStart(text, offset) + 1,
    }));
  return [
    ...ownSources(subject.project).flatMap(({ file, text }) => inFile(file, text)),
    ...sentFiles(subject).flatMap(({ hostPath, text }) => inFile(hostPath, text)),
    ...eligibleSkills(subject).flatMap(({ file, name, description }) =>
      warnOfInvisible("The skill's name or description", `${name}\n${description}`, () => ({ file })),
    ),
    ...toolTexts(subject).flatMap(({ title, text, place }) => warnOfInvisible(title, text, place)),
  ];
};

/** Only the first is reported: hidden words are one character for each letter. */
function warnOfInvisible(what: string, text: string, placeAt: (offset: number) => Place): Diagnostic[] {
  let mayEmbed: boolean | undefined;
  for (const { 1: tag, 2: override, 3: embedding, index } of text.matchAll(INVISIBLE)) {
    // Text that mixes both directions has a use for embeddings and isolates.
    if (embedding) mayEmbed ??= RIGHT_TO_LEFT.test(text);
    const character = tag ?? override ?? (mayEmbed ? undefined : embedding);
    if (character === undefined) continue;
    const code = `U+${character.codePointAt(0)?.toString(16).toUpperCase()}`;
    const effect = tag
      ? `an invisible tag character, ${code}. The model can read words in these that you cannot see`
      : `an invisible direction character, ${code}. You may see its words in another order than the model does`;
    const hint = 'Remove every such character, and find out where the text came from.';
    return [warning('text-invisible', `${what} has ${effect}.`, { ...placeAt(index), hint })];
  }
  return [];
}
