import { type Diagnostic, error, PromptcError } from '../base/diagnostics.js';
import { LIMITS } from '../base/limits.js';
import { suggest } from '../base/nearest.js';
import { ANY, keysOf, type Schema } from '../data/schema.js';
import { SIGNATURES, type Signature } from './helpers.js';
import { parse } from './parse.js';
import { isContainer, itemShape, lookUp, TEXT, withKeys } from './shapes.js';
import type { Template } from './source.js';

type Call = hbs.AST.MustacheStatement | hbs.AST.BlockStatement | hbs.AST.SubExpression;

/** What names mean at one point of a template. */
interface Scope {
  /** The current context first, then those that `../` reaches. */
  readonly contexts: readonly Schema[];
  readonly blockParams: ReadonlyMap<string, Schema>;
  readonly inLoop: boolean;
  /** The template being read first, then those that included it. */
  readonly templates: readonly [Template, ...Template[]];
}

export interface Checked {
  readonly diagnostics: readonly Diagnostic[];
  readonly partials: readonly string[];
  /** The settings and facts that decide what it prints. */
  readonly settings: readonly string[];
}

const LOOP_DATA = ['index', 'key', 'first', 'last'];
const MOST_FAULTS = 50;
const MOST_NESTED_BLOCKS = 100;

/** Checks every path, helper and partial of a template on its syntax tree, against the shape of its context. */
export function check(
  template: Template,
  root: Schema,
  isStable: boolean,
  partials: ReadonlyMap<string, Template>,
): Checked {
  const diagnostics: Diagnostic[] = [];
  const usedPartials = new Set<string>();
  const settings = new Set<string>();
  let steps = 0;

  function report(scope: Scope, node: hbs.AST.Node, code: string, message: string, hint?: string): Schema {
    const [current] = scope.templates;
    const via = current === template ? '' : ` It is included by ${template.source.label}.`;
    diagnostics.push(error(code, message + via, { ...parse(current.source).placeOf(node.loc.start), hint }));
    if (diagnostics.length >= MOST_FAULTS || code === 'template-too-complex') throw new PromptcError(diagnostics);
    return ANY;
  }

  function checkProgram(program: hbs.AST.Program | undefined, scope: Scope, depth: number): void {
    for (const node of program?.body ?? []) {
      if (node.type === 'ContentStatement' || node.type === 'CommentStatement') continue;
      if (++steps > LIMITS.templateSteps || depth > MOST_NESTED_BLOCKS) {
        const limit = `${LIMITS.templateSteps} tags or ${MOST_NESTED_BLOCKS} nested blocks`;
        report(scope, node, 'template-too-complex', `With its partials, the template passes the limit of ${limit}.`);
      }
      if (node.type === 'MustacheStatement') checkPrintable(node as Call, checkCall(node as Call, scope), scope);
      else if (node.type === 'BlockStatement') checkBlock(node as hbs.AST.BlockStatement, scope, depth + 1);
      else if (node.type === 'PartialStatement') checkPartial(node as hbs.AST.PartialStatement, scope, depth);
      else {
        const hint = 'Put the text in a file under templates/, and include it with {{> name}}.';
        report(
          scope,
          node,
          'template-unchecked',
          'Inline partials, partial blocks and decorators cannot be checked.',
          hint,
        );
      }
    }
  }

  function checkPrintable(node: hbs.AST.Node, shape: Schema, scope: Scope): void {
    if (!isContainer(shape)) return;
    const target = 'path' in node ? (node as Call).path : node;
    const keys = keysOf(shape).join(', ');
    const kind = shape.type === 'array' ? 'a list' : 'an object';
    const hint = keys ? `Print one of its keys: ${keys}.` : 'Use {{#each}}, join or json.';
    report(
      scope,
      target,
      'variable-unprintable',
      `"${nameOf(target)}" is ${kind}, which cannot be printed as it is.`,
      hint,
    );
  }

  function checkExpression(node: hbs.AST.Expression, scope: Scope): Schema {
    if (node.type === 'SubExpression') return checkCall(node as Call, scope);
    if (node.type !== 'PathExpression') return TEXT;
    const { parts, depth, data, original } = node as hbs.AST.PathExpression;
    const [head = '', ...rest] = parts;
    if (data && head !== 'root') {
      if (scope.inLoop && LOOP_DATA.includes(head) && rest.length === 0) return TEXT;
      const hint = '@root works anywhere; @index, @key, @first and @last work inside {{#each}}.';
      return report(scope, node, 'variable-unknown', `There is no variable "${original}" here.`, hint);
    }
    const blockParam = depth === 0 && !isScoped(original) ? scope.blockParams.get(head) : undefined;
    const start = data ? root : (blockParam ?? scope.contexts[depth]);
    if (!start)
      return report(scope, node, 'variable-unknown', `"${original}" goes above the top level.`, 'Remove a "../".');
    return checkPath(node, start, data || blockParam ? rest : parts, scope);
  }

  function checkPath(node: hbs.AST.Node, start: Schema, keys: readonly string[], scope: Scope): Schema {
    const found = lookUp(start, keys, isStable);
    if (!found.fault) {
      if (found.setting) settings.add(found.setting);
      return found.shape;
    }
    const isOuter = start !== root && keysOf(root).includes(keys[0] ?? '') && !keysOf(start).includes(keys[0] ?? '');
    const hint = isOuter ? `Inside a block, write @root.${keys.join('.')}.` : found.fault.hint;
    return report(scope, node, found.fault.code, found.fault.message, hint);
  }

  function checkCall(node: Call, scope: Scope): Schema {
    const name = nameOf(node.path);
    const isParam = scope.blockParams.has(name);
    const signature = Object.hasOwn(SIGNATURES, name) && !isParam ? SIGNATURES[name] : undefined;
    if (!signature && node.type === 'MustacheStatement' && node.params.length === 0 && !node.hash) {
      // Handlebars reads {{"name"}} as a path.
      if (node.path.type === 'PathExpression') return checkExpression(node.path, scope);
      return checkPath(node.path, scope.contexts[0] ?? root, [name], scope);
    }
    if (!signature) {
      if (name === 'lookup') {
        return report(
          scope,
          node.path,
          'template-unchecked',
          '"lookup" cannot be checked.',
          'Write the path out in full.',
        );
      }
      const hint = suggest(name, Object.keys(SIGNATURES));
      return report(scope, node.path, 'helper-unknown', `There is no helper "${name}".`, hint);
    }
    const [first = ANY] = checkArguments(node, name, signature, scope);
    return signature.block ? first : name === 'or' ? ANY : TEXT;
  }

  function checkArguments(node: Call, name: string, signature: Signature, scope: Scope): Schema[] {
    const [fewest, most] = signature.arity;
    const count = node.params.length;
    if (count < fewest || count > most || (node.type === 'BlockStatement') !== (signature.block ?? false)) {
      const call = [name, ...['a', 'b'].slice(0, fewest)].join(' ');
      const usage = signature.block ? `{{#${call}}}…{{/${name}}}` : `{{${call}}} or (${call})`;
      report(scope, node.path, 'helper-misused', `"${name}" is not called in the way it needs.`, `Write ${usage}.`);
    }
    return [...node.params, ...(node.hash?.pairs.map(({ value }) => value) ?? [])].map((argument) => {
      const shape = checkExpression(argument, scope);
      if (signature.prints) checkPrintable(argument, shape, scope);
      if (name === 'join') checkPrintable(argument, shape.items ?? shape, scope);
      return shape;
    });
  }

  function checkBlock(node: hbs.AST.BlockStatement, scope: Scope, depth: number): void {
    const name = nameOf(node.path);
    const subject = checkCall(node, scope);
    let inner = scope;
    if (name === 'each' || name === 'with') {
      const context =
        (name === 'with' ? subject : itemShape(subject)) ??
        report(scope, node.path, 'helper-misused', '"each" needs a list or an object.', 'Use {{#if}} or {{#with}}.');
      const params = (node.program?.blockParams ?? []).map((param, index) => [param, index ? TEXT : context] as const);
      inner = {
        ...scope,
        contexts: [context, ...scope.contexts],
        blockParams: new Map([...scope.blockParams, ...params]),
        inLoop: scope.inLoop || name === 'each',
      };
    } else if (node.program?.blockParams) {
      report(scope, node.path, 'helper-misused', `"${name}" has no block parameters.`, 'Use {{#with}} or {{#each}}.');
    }
    checkProgram(node.program, inner, depth);
    checkProgram(node.inverse, scope, depth);
  }

  function checkPartial(node: hbs.AST.PartialStatement, scope: Scope, depth: number): undefined {
    const refuse = (code: string, message: string, hint?: string): undefined =>
      void report(scope, node, code, message, hint);
    if (node.name.type === 'SubExpression' || node.params.length > 1) {
      const hint = 'Write {{> name}} or {{> name context}}, and choose between partials with {{#if}}.';
      return refuse('template-unchecked', 'A computed partial cannot be checked.', hint);
    }
    const name = nameOf(node.name).toLowerCase();
    const partial = name === 'super' ? scope.templates[0].original : partials.get(name);
    if (!partial && name === 'super') {
      const hint = 'Give the file the name of the built-in that it should extend.';
      return refuse('partial-unknown', 'There is no built-in of this id for {{> super}} to include.', hint);
    }
    if (!partial)
      return refuse('partial-unknown', `There is no partial "${name}".`, suggest(name, [...partials.keys()]));
    if (scope.templates.includes(partial)) {
      const cycle = [partial, ...scope.templates.slice(0, scope.templates.indexOf(partial) + 1)].reverse();
      const names = cycle.map(({ source }) => source.name.replace('templates/', '')).join(' -> ');
      return refuse(
        'partial-cycle',
        `Partials include one another: ${names}.`,
        'To extend a built-in, use {{> super}}.',
      );
    }
    if (scope.templates.length > LIMITS.includeDepth) {
      return refuse(
        'partial-too-deep',
        `Partials nest past the limit of ${LIMITS.includeDepth}.`,
        'Merge some of them.',
      );
    }
    usedPartials.add(name);
    let context = node.params[0] ? checkExpression(node.params[0], scope) : (scope.contexts[0] ?? root);
    for (const { key, value } of node.hash?.pairs ?? [])
      context = withKeys(context, { [key]: checkExpression(value, scope) });
    const templates = [partial, ...scope.templates] as const;
    checkProgram(
      parse(partial.source).ast,
      { ...scope, contexts: [context], blockParams: new Map(), templates },
      depth,
    );
  }

  const scope: Scope = { contexts: [root], blockParams: new Map(), inLoop: false, templates: [template] };
  checkProgram(parse(template.source).ast, scope, 0);
  return { diagnostics, partials: [...usedPartials], settings: [...settings] };
}

function nameOf(node: hbs.AST.Node): string {
  return String((node as hbs.AST.PathExpression).original);
}

function isScoped(path: string): boolean {
  return /^(\.|this\b)/.test(path);
}
