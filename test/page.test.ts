import fs from 'node:fs';
import path from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { chromium } from 'playwright-core';
import { createCompiler } from 'promptc';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { compileJson, promptc, section, skill } from './support/project.js';
import { project, soon, watching } from './watch/support.js';

const executablePath =
  process.env.CHROMIUM ||
  ['chromium', 'chromium-browser', 'google-chrome']
    .flatMap((name) => (process.env.PATH ?? '').split(path.delimiter).map((dir) => path.join(dir, name)))
    .find((file) => fs.existsSync(file));
const OFFLINE = ['--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'];

if (!executablePath) {
  process.stderr.write('The tests of the live page are skipped: put chromium on PATH, or its path in CHROMIUM.\n');
}

describe.skipIf(!executablePath)('the live page', () => {
  let browser = null;
  // One tab serves every test, since a new one takes a process of its own.
  let page = null;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', ...OFFLINE] });
    const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'] });
    page = await context.newPage();
  }, 60_000);
  afterAll(() => browser?.close(), 60_000);

  /** Opens the page of a new project. A script error, a policy violation or a request elsewhere fails the test. */
  async function open(files, args = [], width = 1400) {
    const watch = await watching(project(files), ['--serve', '--port', '0', ...args]);
    await page.setViewportSize({ width, height: 800 });
    const faults = [];
    page.on('pageerror', (fault) => faults.push(fault.message));
    page.on('console', (message) => /Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
    page.on(
      'request',
      (request) => request.url().startsWith(new URL('/', watch.url).href) || faults.push(request.url()),
    );
    onTestFinished(async () => {
      await page.removeAllListeners();
      for (const tab of page.context().pages()) if (tab !== page) await tab.close();
      // A later test may get the same port.
      await page.evaluate(() => sessionStorage.clear());
      await page.goto('about:blank');
      expect(faults).toEqual([]);
    });
    await page.goto(watch.url);
    const text = (selector) => soon(async () => (await page.locator(selector).allTextContents()).join('\n'));
    await text('#status').not.toBe('Connecting');
    /** By rename, so that no half-written file is compiled as an edit of its own. */
    const edit = (name, content) => {
      watch.save({ '.draft': content });
      watch.rename('.draft', name);
    };
    /** Whether the element can be seen without scrolling. */
    const inView = (selector) =>
      soon(() =>
        page.evaluate((wanted) => {
          const element = document.querySelector(wanted);
          const [box] = element?.getClientRects() ?? [];
          return Boolean(box) && element.contains(document.elementFromPoint(box.left + 4, box.top + 4));
        }, selector),
      );
    const clipboard = () => soon(() => page.evaluate(() => navigator.clipboard.readText()));
    return { watch, text, edit, inView, clipboard };
  }

  test('shows each section with its source, the cache boundary, cuts, and what was left out', async () => {
    const { text } = await open({
      'sections/tone.hbs': section('Be brief.'),
      'workspace/MEMORY.md': 'A long memory.\n'.repeat(2000),
    });
    await text('#section-tone').toMatch(/sections\/tone\.hbs.*Be brief\./s);
    await text('#section-safety').toContain('promptc/sections/safety.hbs');
    await text('#boundary ~ .part').toContain('sections/runtime.hbs');
    await text('#boundary ~ .part').not.toContain('Be brief.');
    await text('#cut').toMatch(/MEMORY\.md.*bootstrapMaxChars/s);
    await text('#advice').toContain('memory/');
    await text('#left-out').toMatch(/sandbox.*session\.sandbox/s);
    const width = async (id) => (await page.locator(`.bar [href="#section-${id}"]`).boundingBox()).width;
    expect(await width('private-context')).toBeGreaterThan(10 * (await width('safety')));
  });

  test('follows a save, and shows what it changed', async () => {
    const { text, edit } = await open({ 'sections/aside.hbs': section('Now.', 'cache: turn') });
    edit('sections/aside.hbs', section('Later.', 'cache: turn'));
    await text('#section-aside mark').toBe('Later.');
    edit('workspace/AGENTS.md', 'Second rule.');
    await text('#section-project-context mark').toBe('Second rule.\n');
    await text('#last-edit del').toBe('- First rule.');
    await text('#last-edit ins').toBe('+ Second rule.');
  });

  test('a switch says whether it follows edits, and a reload keeps it', async () => {
    const { text, edit, inView } = await open();
    edit('workspace/AGENTS.md', 'Second rule.');
    await inView('#prompt mark').toBe(true);

    await page.getByLabel('Follow edits').uncheck();
    await page.reload();
    await inView('#section-identity').toBe(true);
    edit('workspace/AGENTS.md', 'Third rule.');
    await text('#prompt mark').toContain('Third rule.');
    await inView('#section-identity').toBe(true);
    await inView('#prompt mark').toBe(false);
  });

  test('finds any of 1,000 skills, a file or a section, with its status and reason', async () => {
    const names = Array.from({ length: 1000 }, (_, index) => `skill-${String(index).padStart(3, '0')}`);
    const { text } = await open(
      Object.fromEntries(names.map((name) => [`workspace/skills/${name}/SKILL.md`, skill(name, 'Does a thing.')])),
    );
    const search = (query) => page.getByLabel('Search').fill(query);
    await search('SKILL-999');
    await text('#matches li').toMatch(/^skill-999skill dropped.*skills\.limits/);
    await search('agents');
    await text('#matches li').toContain('AGENTS.mdfile included');
    await search('sandbox');
    await text('#matches li').toMatch(/section omitted.*session\.sandbox/);
    await search('skill-');
    await page.getByRole('button', { name: 'Show all 1,000' }).click();
    expect(await page.locator('#matches li').count()).toBe(1000);

    await search('');
    await page.locator('#left-out .more', { hasText: 'skill-999' }).locator('summary').click();
    expect(await page.locator('#left-out').innerText()).toContain('skill-999');
  });

  test('copies the prompt or a section exactly as compile prints it, by keyboard', async () => {
    const files = { 'workspace/AGENTS.md': 'A \u2067rule\u2069 \u001b.', 'facts.yaml': 'turn: { context: Rain. }' };
    const { watch, text, clipboard } = await open(files, ['--facts', 'facts.yaml']);
    const printed = promptc(watch.dir, ['compile', '--facts', 'facts.yaml']).stdout;
    for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await clipboard().toBe(printed);

    await page.locator('#section-safety summary').focus();
    for (const key of ['Tab', 'Tab', 'Space']) await page.keyboard.press(key);
    await clipboard().toBe(/## Safety\n.*/.exec(printed)[0]);
    expect(await page.locator('#section-safety pre').isVisible()).toBe(true);

    await page.evaluate(() => getSelection().selectAllChildren(document.getElementById('prompt')));
    await page.keyboard.press('ControlOrMeta+C');
    await clipboard().toBe(printed.trimEnd());
    await text('#section-project-context pre').toContain('A \u2067rule\u2069');
  });

  test('at 700 px, scrolled down, the cost, an error and the connection stay in view', async () => {
    const { watch, text, edit, inView } = await open({ 'sections/tone.hbs': section('Be brief.') }, [], 700);
    await page.getByLabel('Follow edits').uncheck();
    await page.locator('#section-runtime').scrollIntoViewIfNeeded();
    edit('sections/tone.hbs', section('Be kind.'));
    await text('#cost').toContain('must be paid for again');
    await inView('#cost .headline').toBe(true);

    const look = () =>
      page.evaluate(() =>
        ['status', 'below']
          .map((id) => getComputedStyle(document.getElementById(id)))
          .flatMap(({ color, filter }) => [color, filter])
          .join(),
      );
    edit('sections/tone.hbs', section('Be {{nope}}.'));
    await inView('#errors .problem').toBe(true);
    await inView('#status').toBe(true);
    const broken = await look();
    watch.child.kill();
    await text('#status').toContain('Not connected');
    await inView('#status').toBe(true);
    expect(await look()).not.toBe(broken);
    await inView('#section-identity').toBe(false);
  });

  test.each([700, 1400])('at %i px, Tab goes through the parts in the order in which they stand', async (width) => {
    await open({}, [], width);
    const parts = await page.evaluate(() =>
      [...document.querySelectorAll('.top, #switches, .panes > *')]
        .filter((part) => part.checkVisibility())
        .map((part) => ({ id: part.id, top: part.offsetTop, left: part.offsetLeft })),
    );
    expect(parts.length).toBeGreaterThan(3);
    expect(parts).toEqual(parts.toSorted((a, b) => a.top - b.top || a.left - b.left));
  });

  test('picking a scenario drops the switches, and keeps --var', async () => {
    const files = {
      'promptc.yaml': 'agents: { defaults: { workspace: workspace } }\nprompt: { vars: { motto: Old } }',
      'sections/motto.hbs': section('{{vars.motto}}'),
      'workspace/MEMORY.md': 'A private note.',
      'scenarios/group.yaml': 'session: { chat: group }',
    };
    const { text } = await open(files, ['--var', 'motto=New', '--owner']);
    await page.getByLabel('Chat').selectOption('direct');
    await page.getByLabel('Scenario').selectOption('group');
    await text('[name=chat] option:checked').toBe('(group)');
    await text('body').not.toContain('A private note.');
    await text('#section-motto pre').toBe('New');
  });

  test('a save that does not reach the prompt is "the same", with the reason', async () => {
    const files = {
      'workspace/MEMORY.md': 'Old.',
      'sections/tone.hbs': section('Be brief.'),
    };
    const { text, edit } = await open(files);
    await page.getByLabel('Chat').selectOption('group');
    await text('#left-out').toContain('withheld');
    edit('workspace/AGENTS.md', 'Second rule.');
    await text('.verdict').toContain('The cache breaks');
    edit('workspace/MEMORY.md', 'A private note.');
    await text('.verdict').toMatch(/^The prompt is the same\.It is withheld\..*group/);
    await text('#prompt mark').toBe('');
    edit('sections/tone.hbs', section('{{! A note. }}Be brief.'));
    await text('.verdict').toMatch(/the same.*comment/);
  });

  test('a change of model loses the whole cache, in the words of diff and of the terminal', async () => {
    const files = { 'old.yaml': 'session: { model: a/one }', 'facts.yaml': 'session: { model: a/one }' };
    const { watch, text, edit } = await open(files, ['--facts', 'facts.yaml']);
    edit('facts.yaml', 'session: { model: a/two }');
    await text('.verdict').toMatch(/change of the model\.0 tokens stay cached/);
    const { stdout } = promptc(watch.dir, ['diff', 'old.yaml', 'facts.yaml']);
    for (const sentence of await page.locator('.verdict > *').allTextContents()) {
      expect(stdout).toContain(sentence);
      await soon(watch.stderr).toContain(sentence);
    }
  });

  test('during an error, another switch, a scenario or a reload gives its own last good prompt', async () => {
    const { text, edit } = await open({
      'sections/tone.hbs': section('Be brief.'),
      'workspace/MEMORY.md': 'A private note.',
      'scenarios/late.yaml': 'turn: { extra: It is late. }',
    });
    edit('sections/tone.hbs', section('Be {{nope}}.'));
    await text('#status').toContain('last good prompt');
    await page.getByLabel('Chat').selectOption('group');
    await text('#prompt').not.toContain('A private note.');
    await text('#section-tone').toContain('Be brief.');
    await page.reload();
    await text('#section-tone').toContain('Be brief.');
    await page.getByLabel('Scenario').selectOption('late');
    await text('#prompt').toMatch(/Be brief\..*It is late\./s);
    await text('#errors').toContain('nope');

    edit('sections/tone.hbs', section('Be kind.'));
    await text('#last-edit ins').toBe('+ Be kind.');
  });

  test('names the file and line of an edit, and counts only the tokens that were cached', async () => {
    const tone = (last) => section(`## Tone\n{{! Why. }}\n${last}`);
    const { watch, text, edit } = await open({
      'sections/tone.hbs': tone('Be brief.'),
      'workspace/AGENTS.md': 'A.\nB.\nC.',
    });
    const cached = countTokens(compileJson(watch.dir).stable).toLocaleString('en-US');
    edit('sections/tone.hbs', tone('Be kind.'));
    await text('.verdict').toContain(`at sections/tone.hbs, line 8.0 tokens stay cached. ${cached} cached tokens`);
    await text('.diff ins b').toBe('kind');
    edit('workspace/AGENTS.md', 'A.\nB.\nD.');
    await text('.verdict').toContain('at AGENTS.md, line 3.');
  });

  test("a Codex section's eject command works", async () => {
    const { watch, text, clipboard } = await open({}, ['--harness', 'codex']);
    const title = await page.locator('#section-safety code').getAttribute('title');
    expect(title).toBe('To edit it: promptc eject codex/safety');
    await page.locator('#section-safety').getByText('Eject').click();
    await clipboard().toBe('promptc eject codex/safety');
    expect(promptc(watch.dir, title.split(' ').slice(4)).status).toBe(0);
    await text('#section-safety summary').toContain('sections/codex/safety.hbsyours');
  });

  test("shows check's findings, and warns of a scenario that is over its expect", async () => {
    const { text, edit, inView } = await open({
      'sections/': '',
      'scenarios/tight.yaml': 'expect: { maxTokens: 10 }',
    });
    await text('#check').toMatch(/tight\.yaml:1.*expect-unmet/);
    await page.getByLabel('Scenario').selectOption('tight');
    await text('#warnings').toContain('expect.maxTokens is 10');
    await inView('#cost [href="#warnings"]').toBe(true);
    await text('#check').toContain('nothing more');
    edit('sections/news.hbs', section('Today is 2027-01-02.'));
    await text('#check').toMatch(/news\.hbs:6.*stable-date/);
  });

  test('shows the very update that an open conversation is sent, or that it starts afresh', async () => {
    const { watch, text, edit } = await open({ 'facts.yaml': '{}' }, ['--facts', 'facts.yaml']);
    const conversation = (await createCompiler({ config: path.join(watch.dir, 'promptc.yaml') })).conversation();
    const ask = (...texts) => {
      const messages = texts.map((content, index) => ({ role: index % 2 ? 'assistant' : 'user', content }));
      return conversation.request('anthropic', { model: 'claude-opus-5', max_tokens: 10, messages });
    };
    await ask('Hello.');
    edit('workspace/AGENTS.md', 'Second rule.');
    await text('#conversation pre').toContain('Second rule.');
    const shown = await page.locator('#conversation pre').textContent();
    expect(JSON.stringify((await ask('Hello.', 'Hi.', 'Again.')).messages)).toContain(JSON.stringify(shown));

    edit('facts.yaml', 'session: { model: claude-haiku-4-5 }');
    await text('#conversation').toContain('new system prompt, at a change of the model');
    await text('#size').toContain('too short to cache: the model needs 4,096 tokens');
  });

  test('with --strict, shows the prompt and the warning that keeps it from being written', async () => {
    const { watch, text } = await open({ 'workspace/AGENTS.md': 'A long rule.\n'.repeat(3000) }, [
      '--strict',
      '--out',
      'out.txt',
    ]);
    await text('#errors').toContain('file-truncated');
    await text('#status').toContain('not written');
    await text('#prompt').toContain('A long rule.');
    expect(watch.out()).toBe('');
  });

  test('a link opens a folded section, and a reload returns to it', async () => {
    const { inView } = await open();
    await page.locator('#section-runtime summary b').click();
    expect(await page.locator('#section-runtime pre').isVisible()).toBe(false);
    await page.locator('#outline [href="#section-runtime"]').click();
    await inView('#section-runtime pre').toBe(true);
    await page.reload();
    await inView('#section-runtime pre').toBe(true);
  });

  test('eight tabs all follow a save', async () => {
    const { watch, edit } = await open();
    const tabs = [page];
    while (tabs.length < 8) {
      tabs.push(await page.context().newPage());
      await tabs.at(-1).goto(watch.url);
    }
    edit('workspace/AGENTS.md', 'Second rule.');
    for (const tab of tabs) await soon(() => tab.locator('#prompt').textContent()).toContain('Second rule.');
  });

  test('shows an error with its code frame above the last good prompt, and recovers', async () => {
    const { text, edit } = await open({ 'sections/tone.hbs': section('Be brief.') });
    edit('sections/tone.hbs', section('Be {{product.nmae}}.'));
    await text('[role=alert]').toMatch(/sections.tone\.hbs:6:\d+.*6 \| Be \{\{product\.nmae}}\./s);
    await page.reload();
    await text('#status').toContain('last good prompt');
    await text('#section-tone').toContain('Be brief.');

    edit('sections/tone.hbs', section('Be kind.'));
    await text('#section-tone').toContain('Be kind.');
    await text('[role=alert]').toBe('');
    await text('#status').toBe('Live');
  });

  test('a switch changes the page alone, survives a reload, and still follows saves', async () => {
    const { watch, text, edit } = await open({ 'workspace/MEMORY.md': 'A private note.' }, ['--out', 'out.txt']);
    await text('#prompt').toContain('A private note.');
    await page.getByLabel('Chat').selectOption('group');
    await text('#left-out').toMatch(/MEMORY\.md.*withheld.*session\.chat is group/s);
    await text('body').not.toContain('A private note.');

    await page.reload();
    await soon(() => page.getByLabel('Chat').inputValue()).toBe('group');
    edit('workspace/AGENTS.md', 'Second rule.');
    await text('#last-edit').toContain('+ Second rule.');
    expect(watch.out()).toMatch(/Second rule\..*A private note\./s);

    await page.goBack();
    await text('#prompt').toContain('A private note.');
  });

  test('has switches for mode, harness, channel and scenario', async () => {
    const { watch, text } = await open();
    const control = (name) => page.locator(`#switches [name=${name}]`);
    await control('channel').fill('telegram');
    await control('channel').press('Enter');
    await text('#section-runtime').toContain('channel=telegram');
    await text('[name=chat] option:checked').toBe('(direct)');
    await text('[name=sender] option:checked').toBe('(owner)');

    await control('harness').selectOption('codex');
    await text('#prompt').toContain('sections/codex/');
    await control('harness').selectOption('');
    await control('mode').selectOption('none');
    await text('#outline a > :first-child').toBe('identity');
    await control('mode').selectOption('');

    watch.save({ 'scenarios/late.yaml': 'turn: { extra: It is late. }' });
    await control('scenario').selectOption('late');
    await text('#prompt').toContain('It is late.');
    expect(page.url()).toBe(`${watch.url}&scenario=late`);
    await text('#prompt').not.toContain(watch.dir);
    watch.save({ 'scenarios/late.yaml': 'turn: { extra: It is early. }' });
    await text('#prompt').toContain('It is early.');
  });

  test('shows <script> in a workspace file, a diff and an error as text', async () => {
    const markup = '<script>document.title = "ran"</script><img src=x onerror="document.title = \'ran\'">';
    const { text, edit } = await open({ 'sections/tone.hbs': section('Be brief.') });
    edit('workspace/AGENTS.md', `${markup}\n\ndata: {}\n\n\u202e`);
    await text('#prompt').toContain(`${markup}\n\ndata: {}\n\n\u202e`);
    expect(await page.locator('#prompt .hidden-character').getAttribute('data-code')).toBe('202e');
    await text('#last-edit').toContain(markup);
    edit('sections/tone.hbs', section(`${markup} {{nope}}`));
    await text('[role=alert]').toContain(markup);
    expect(await page.locator('body script, img[src=x]').count()).toBe(0);
    expect(await page.title()).toBe('Error · promptc');
  });

  test('works by keyboard, and an update keeps the focus and what is folded', async () => {
    const { text, edit } = await open();
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await press('Tab', 'Enter', 'Tab', 'Enter');
    await soon(() => page.locator('#section-identity pre').isVisible()).toBe(false);

    edit('workspace/AGENTS.md', 'Second rule.');
    await text('#prompt').toContain('Second rule.');
    await text(':focus').toMatch(/^identity/);
    expect(await page.locator('#section-identity pre').isVisible()).toBe(false);

    await page.locator('[name=mode]').focus();
    await press('ArrowDown', 'ArrowDown');
    await text('#outline').not.toContain('silent-replies');
    expect(page.url()).toContain('&mode=minimal');
  });

  test('fits a narrow window', async () => {
    await open({ 'workspace/AGENTS.md': 'x'.repeat(500) });
    await page.setViewportSize({ width: 340, height: 700 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(340);
  });

  test('has a switch for owner or guest', async () => {
    const { text } = await open({ 'workspace/MEMORY.md': 'A private note.' }, ['--chat', 'direct', '--guest']);
    await text('[name=sender] option:checked').toBe('(guest)');
    await text('body').not.toContain('A private note.');
    await page.getByLabel('Sender').selectOption('owner');
    await text('#prompt').toContain('A private note.');
    await page.getByLabel('Sender').selectOption('guest');
    await text('#left-out').toMatch(/MEMORY\.md.*withheld/s);
  });

  test('says when the command has stopped, and reconnects when it starts again', async () => {
    const { watch, text } = await open();
    watch.child.kill();
    await text('#status').toContain('Not connected');
    await text('#prompt').toContain('First rule.');

    await watch.closed;
    watch.save({ 'workspace/AGENTS.md': 'Second rule.' });
    await watching(watch.dir, ['--serve', '--port', new URL(watch.url).port]);
    await text('#prompt').toContain('Second rule.');
  });
});
