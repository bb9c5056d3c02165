import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import type * as lsp from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Diagnostic } from '../../core/base/diagnostics.js';
import { normalizeText } from '../../core/base/text.js';
import type { CountTokens } from '../../core/base/tokens.js';
import type { Choice } from './choices.js';
import { EditorDisk } from './editor-disk.js';
import type { EditorOptions } from './open-project.js';
import { OpenProject } from './open-project.js';
import { START_OF_FILE, toCompletion, toDiagnostic, toHover, toPlainHover } from './protocol.js';
import { configAbove, isOtherFactsFile, isSamePath, templateIn } from './roles.js';
import { describeSize } from './section-size.js';
import { wordAtCursor } from './words.js';

interface OpenFile {
  readonly file: string;
  /** With `\n` for every line end, which moves no position. */
  readonly document: TextDocument;
  readonly project?: OpenProject;
}

/** The files that an editor has open, their projects, and the answers about them. */
export class Editor {
  readonly #disk = new EditorDisk();
  /** By URI. */
  readonly #files = new Map<string, OpenFile>();
  readonly #options: EditorOptions;
  readonly #countTokens: CountTokens;

  constructor(options: EditorOptions, countTokens: CountTokens) {
    this.#options = options;
    this.#countTokens = countTokens;
  }

  /** Opens or changes a file. One that is on no disk, such as an old version shown in a diff, is passed over. */
  setText(uri: string, text: string): void {
    if (!uri.startsWith('file:')) return;
    const file = fileURLToPath(uri);
    const project = this.#files.get(uri)?.project ?? this.#projectOf(file);
    this.#disk.setText(file, text);
    this.#files.set(uri, { file, document: TextDocument.create(uri, '', 0, normalizeText(text)), project });
  }

  isOpen(uri: string): boolean {
    return this.#files.has(uri);
  }

  close(uri: string): void {
    const open = this.#files.get(uri);
    if (open) this.#disk.setText(open.file);
    this.#files.delete(uri);
  }

  /** Other programs use Handlebars and YAML too, so a file under no config belongs to no project. */
  #projectOf(file: string): OpenProject | undefined {
    const { config: named, sections } = this.#options;
    const config = named === undefined ? configAbove(file) : path.resolve(named);
    if (config === undefined && sections === undefined) return undefined;
    const known = this.#projects().find((project) => project.config === config);
    return known ?? new OpenProject({ ...this.#options, config }, this.#disk, this.#countTokens);
  }

  #projects(): OpenProject[] {
    return [...new Set([...this.#files.values()].flatMap(({ project }) => project ?? []))];
  }

  /** Compiles and lints every project. */
  async check(): Promise<void> {
    for (const open of this.#projects()) {
      const { project } = open.draft();
      const factsFiles = [...this.#files.values()].filter(
        ({ file, document, project: owner }) =>
          owner === open && project && isOtherFactsFile(project, file, document.getText()),
      );
      await open.check(factsFiles.map(({ file }) => file));
    }
  }

  /** By URI, for every file that has any, open or not. */
  diagnostics(): Map<string, lsp.Diagnostic[]> {
    const byUri = new Map<string, lsp.Diagnostic[]>();
    for (const project of this.#projects()) {
      for (const diagnostic of project.diagnostics()) {
        const shown = this.#inAFile(diagnostic, project);
        if (shown.file === undefined) continue;
        const uri = this.#openAt(shown.file)?.document.uri ?? pathToFileURL(shown.file).href;
        byUri.set(uri, [...(byUri.get(uri) ?? []), toDiagnostic(shown)]);
      }
    }
    return byUri;
  }

  /** An editor shows diagnostics only in files, so one about a folder, or about no place, goes to the config. */
  #inAFile(diagnostic: Diagnostic, { config }: OpenProject): Diagnostic {
    const { file, code, severity, message, hint } = diagnostic;
    if (file !== undefined && (this.#openAt(file) || (fs.existsSync(file) && fs.statSync(file).isFile())))
      return diagnostic;
    return { file: config, code, severity, message: file === undefined ? message : `${file}: ${message}`, hint };
  }

  #openAt(file: string): OpenFile | undefined {
    return [...this.#files.values()].find((open) => isSamePath(open.file, file));
  }

  complete(at: lsp.TextDocumentPositionParams): lsp.CompletionItem[] {
    const current = this.#wordAt(at);
    return current?.choices.filter(({ isHidden }) => !isHidden).map((one) => toCompletion(one, current.range)) ?? [];
  }

  /** Not every editor shows a code lens, so a section's first line has its tokens too. */
  hover(at: lsp.TextDocumentPositionParams): lsp.Hover | null {
    const current = this.#wordAt(at);
    if (current?.written) return toHover(current.written, current.range);
    const size = at.position.line === 0 ? this.#sizeOf(at.textDocument.uri) : undefined;
    return size === undefined ? null : toPlainHover(size);
  }

  definition(at: lsp.TextDocumentPositionParams): lsp.Location | null {
    const file = this.#wordAt(at)?.written?.file;
    return file === undefined ? null : { uri: pathToFileURL(file).href, range: START_OF_FILE };
  }

  lenses(uri: string): lsp.CodeLens[] {
    const title = this.#sizeOf(uri);
    return title === undefined ? [] : [{ range: START_OF_FILE, command: { title, command: '' } }];
  }

  #sizeOf(uri: string): string | undefined {
    const open = this.#files.get(uri);
    const project = open?.project?.draft().project;
    const template = project && templateIn(project, open.file);
    return template && describeSize(template, open.project?.cases ?? [], this.#countTokens);
  }

  #wordAt({
    textDocument,
    position,
  }: lsp.TextDocumentPositionParams): { range: lsp.Range; choices: readonly Choice[]; written?: Choice } | undefined {
    const open = this.#files.get(textDocument.uri);
    const project = open?.project?.draft().project;
    if (!project) return undefined;
    const { file, document } = open;
    const text = document.getText();
    const current = wordAtCursor(
      { file, text, offset: document.offsetAt(position) },
      project,
      open.project?.cases ?? [],
    );
    if (!current) return undefined;
    const { start, end, choices } = current;
    const typed = text.slice(start, end);
    // A partial may be named in any letter case.
    const written = choices.find((one) => one.word === (one.kind === 'partial' ? typed.toLowerCase() : typed));
    return { range: { start: document.positionAt(start), end: document.positionAt(end) }, choices, written };
  }
}
