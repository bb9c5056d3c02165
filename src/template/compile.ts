import { handlebarsCompiler } from '../base/lazy.js';
import { SIGNATURES } from './helpers.js';
import { parse } from './parse.js';
import { type Source, WHOLE_LINE } from './source.js';

/** A checked template as the JavaScript of its `Spec`. The build embeds this text; a user's template evaluates it. */
export function compileToJavaScript(source: Source): string {
  const Handlebars = handlebarsCompiler();
  const ast = Handlebars.parse(parse(source).body);
  adjust(ast);
  return Handlebars.precompile(ast, {
    knownHelpers: Object.fromEntries(Object.keys(SIGNATURES).map((name) => [name, true])),
    knownHelpersOnly: true,
    preventIndent: true,
    // Parsing has already removed standalone lines; a second pass would join some.
    ignoreStandalone: true,
  }) as string;
}

function adjust(program: hbs.AST.Program | undefined): void {
  for (const [index, statement] of program?.body.entries() ?? []) {
    if (statement.type === 'MustacheStatement') {
      // Every value goes through `print`. Unescaped, Handlebars would add {{a}}{{b}} as numbers.
      (statement as hbs.AST.MustacheStatement).escaped = true;
    } else if (statement.type === 'BlockStatement') {
      adjust((statement as hbs.AST.BlockStatement).program);
      adjust((statement as hbs.AST.BlockStatement).inverse);
    } else if (statement.type === 'PartialStatement') {
      const { name, strip } = statement as hbs.AST.PartialStatement;
      const next = program?.body[index + 1] as { rightStripped?: boolean } | undefined;
      const partial = name as hbs.AST.PathExpression;
      partial.original =
        String(partial.original).toLowerCase() + (next?.rightStripped && !strip.close ? WHOLE_LINE : '');
    }
  }
}
