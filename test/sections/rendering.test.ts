import { expect, test } from 'vitest';
import { faultsIn, render } from '../support/sections.js';

const vars = {
  a: 1,
  b: 2,
  zero: 0,
  yes: true,
  blank: '',
  unset: null,
  html: `<b>"q" & 'r'</b>`,
  code: '{{vars.a}} $& $1',
  lines: 'one\ntwo',
  list: ['x', 'y'],
  none: [],
  team: { lead: 'L', people: [{ name: 'P', log: 'kept', 'use-this': 'U' }] },
};

test.each([
  ['{{vars.a}}{{vars.b}}', '12'],
  ['{{{vars.a}}}{{{vars.b}}}{{&vars.a}}', '121'],
  ['{{#if vars.yes}}{{vars.yes}}{{vars.yes}}{{/if}}', 'truetrue'],
  ['[{{vars.zero}}|{{vars.unset}}|{{model}}]', '[0||]'],
  ['{{vars.html}}', vars.html],
  ['{{vars.code}}', vars.code],
  ['\\{{vars.a}} {{{{raw}}}}{{nope}}{{{{/raw}}}}{{! gone }}', '{{vars.a}} {{nope}}'],
  ['{{vars.list.length}} {{vars.list.[1]}} {{vars.lines.length}}', '2 y 7'],
])('a value prints as it is: %s', async (body, text) => {
  expect(await render(body, { vars })).toBe(text);
});

test.each([
  ['{{eq vars.a 1}} {{eq vars.a "1"}} {{ne vars.a 2}} {{gt vars.b 1}} {{lt vars.b 1}}', 'true false true true false'],
  ['{{and vars.a vars.list}} {{and vars.a vars.none}} {{not vars.none}} {{not vars.a}}', 'true false true false'],
  ['{{or vars.blank "fallback"}} [{{or vars.unset model}}] {{or vars.unset 0}}', 'fallback [] 0'],
  ['{{#each (or vars.none vars.list)}}{{this}}{{/each}}', 'xy'],
  ['{{includes vars.list "y"}} {{includes vars.list "z"}} {{includes model "z"}}', 'true false false'],
  ['{{join vars.list}} {{join vars.list "/"}}', 'x, y x/y'],
  ['{{xml vars.html}}', '&lt;b&gt;&quot;q&quot; &amp; &apos;r&apos;&lt;/b&gt;'],
  ['{{xmlText vars.html}}', `&lt;b&gt;"q" &amp; 'r'&lt;/b&gt;`],
  ['{{json vars.list}} {{json vars.lines}} {{json model}}', '["x","y"] "one\\ntwo" null'],
  ['{{#wrap "b" n=vars.a q="<"}}{{vars.html}}{{/wrap}}', `<b-2 n="1" q="&lt;">${vars.html}</b-2>`],
  ['{{#if vars.zero includeZero=true}}zero{{/if}}', 'zero'],
])('helpers: %s', async (body, text) => {
  expect(await render(body, { vars })).toBe(text);
});

test.each([
  ['{{#each vars.list}}{{@index}}{{this}}{{../agent}}{{#unless @last}},{{/unless}}{{/each}}', '0xmain,1ymain'],
  ['{{#each vars.list}}{{#if this}}{{../agent}}{{/if}}{{/each}}', 'mainmain'],
  ['{{#each vars.none}}{{else}}{{agent}}{{/each}}', 'main'],
  [
    '{{#with vars.team}}{{#each people}}{{name}}{{../lead}}{{../../agent}}{{@root.mode}}{{/each}}{{/with}}',
    'PLmainfull',
  ],
  [
    '{{#each vars.list}}{{#each ../vars.list}}{{../this}}{{this}}{{../../vars.a}} {{/each}}{{/each}}',
    'xx1 xy1 yx1 yy1',
  ],
  ['{{#with this}}{{../agent}}{{/with}}', 'main'],
  [
    '{{#each vars.list}}{{#with @root}}{{#each vars.list}}{{@../index}}{{@index}} {{/each}}{{/with}}{{/each}}',
    '00 01 10 11',
  ],
  ['{{#each vars.list as |item i|}}{{i}}{{item}}{{"item"}}{{/each}}', '0xx1yy'],
  ['{{#with vars.team as |lead|}}{{lead.lead}}{{this.lead}}{{./lead}}{{/with}}', 'LLL'],
  ['{{#with vars as |root|}}{{@root.agent}}{{root.a}}{{/with}}', 'main1'],
  ['{{#with vars as |outer|}}{{../agent}}{{/with}}', 'main'],
  ['{{#each vars.team.people as |one|}}{{#with @root}}{{one.use-this}}{{/with}}{{/each}}', 'U'],
  ['{{#each vars.team.people}}{{log}}{{/each}}', 'kept'],
  ['{{#each vars.list as |json|}}{{json}}{{/each}}', 'xy'],
])('a path means to the renderer what it means to the check: %s', async (body, text) => {
  expect(await render(body, { vars })).toBe(text);
});

test.each([
  ['{{> p vars.team}}', '{{lead}}{{@root.agent}}', 'Lmain'],
  ['{{> p who=vars.team.lead agent="other"}}', '{{who}} {{agent}} {{mode}}', 'L other full'],
  ['{{> p who=vars.team who="second"}}', '{{who.lead}}', 'L'],
  ['{{#each vars.list}}{{> p}}{{/each}}', '{{@index}}{{this}}', '0x1y'],
  ['{{#with vars}}{{> p team}}{{/with}}', '{{#each people}}{{../lead}}{{/each}}', 'L'],
  ['{{> P}} {{> "p"}}', 'x', 'x x'],
])('a partial gets its context: %s', async (body, p, text) => {
  expect(await render(body, { vars, templates: { p } })).toBe(text);
});

test.each([
  ['a\n{{> p}}\nz', 'P', 'a\nP\nz'],
  ['a\n{{> p}}\nz', 'P\n\n', 'a\nP\nz'],
  ['a {{> p}} z', 'P\n', 'a P z'],
  ['a\n{{> p}}\n{{> p}}\n\nz', 'P\n', 'a\nP\nP\n\nz'],
  ['a\n{{> p~}}\nz', 'P\n', 'a\nPz'],
  ['a\n{{> p}}\nz', '{{#if model}}\nP\n{{/if}}\n', 'a\nz'],
  ['a\n    {{> p}}\nz', '{{model}}\n', 'a\nz'],
  ['a\n  {{> p}}\nz', '{{vars.lines}}\n', 'a\n  one\ntwo\nz'],
  ['{{#each vars.list}}\n  {{> p}}\n{{/each}}\nz', '- {{this}}', '  - x\n  - y\nz'],
  ['a\n  {{#if model}}\nb\n  {{else if agent}}\nc\n  {{/if}}\n{{! note }}\n\n\nz', '', 'a\nc\n\n\nz'],
  ['  {{#if model}}\n  {{else if model}}\n  {{else}}\n  {{> p}}\n  {{/if}}\nz', 'P', '  P\nz'],
  ['a\r\n{{#if agent}}\r\n{{> p}}\r\n{{/if}}\r\nz', '\uFEFFP\r\n', 'a\nP\nz'],
])('white space: %j with the partial %j', async (body, p, text) => {
  expect(await render(body, { vars, templates: { p } })).toBe(text);
});

test('turn.vars is open, and a group in it is refused when it would be printed', async () => {
  const options = { cache: 'dynamic', facts: { turn: { vars: { user: { name: 'N' } } } } };
  expect(await render('{{turn.vars.user.name}}[{{turn.vars.no.such}}{{turn.vars.constructor}}]', options)).toBe('N[]');
  expect(await faultsIn('{{turn.vars.user}}', options)).toMatchObject([
    { code: 'variable-unprintable', file: 'sections/mine.hbs' },
  ]);
});

test('an empty default leaves the inside of a variable open', async () => {
  const facts = { session: { vars: { user: { name: 'N' }, rows: [{ id: 7 }] } } };
  const body = '{{vars.user.name}}{{#each vars.rows}}{{id}}{{/each}}';
  expect(await render(body, { vars: { user: {}, rows: [] }, facts })).toBe('N7');
});
