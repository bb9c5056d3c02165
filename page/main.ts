import type { View } from '../src/authoring/page/view.js';
import { byId, el, update } from './dom.js';
import { counted } from './format.js';
import { hasPanes } from './panel.js';
import { problem } from './problem.js';
import { outline, promptText } from './prompt.js';
import { report } from './report.js';
import { size } from './size.js';
import { onSwitch, showSwitches } from './switches.js';
import './page.css';

let shownEdit = '';
let connection: { readonly query: string; readonly events: EventSource } | undefined;

function connect(): void {
  const query = location.search;
  if (query === connection?.query) return;
  connection?.events.close();
  const events = new EventSource(`/events${query}`);
  events.addEventListener('message', ({ data }) => show(JSON.parse(data)));
  events.addEventListener('error', () => showStatus('warning', 'Not connected. Run "promptc watch --serve".'));
  connection = { query, events };
}

function show(view: View): void {
  const { prompt, errors } = view;
  showSwitches(view);
  if (errors.length === 0) showStatus('good', 'Live');
  else showStatus('error', prompt ? 'Does not compile. This is the last good prompt.' : 'Does not compile.');
  const summary = errors.length > 0 || !prompt ? 'Error' : counted(prompt.total.tokens, 'token');
  document.title = `${summary} · promptc`;

  update(byId('errors'), errors.map(problem));
  update(byId('size'), prompt && size(prompt));
  update(byId('outline'), prompt && outline(prompt));
  update(byId('report'), prompt && report(prompt));
  update(
    byId('prompt'),
    prompt ? promptText(prompt) : el('p.empty', {}, 'The prompt will show here once it compiles.'),
  );
  followEdit(view);
}

/** While the author is in their editor, the prompt scrolls to each edit. While they read the page, it stays put. */
function followEdit(view: View): void {
  const edit = JSON.stringify(view.prompt?.lastEdit ?? '');
  if (edit !== shownEdit && hasPanes() && !document.hasFocus()) {
    const edited = document.querySelector('.part mark') ?? document.querySelector('.part .tag.good');
    edited?.scrollIntoView({ block: 'nearest' });
  }
  shownEdit = edit;
}

function showStatus(tone: 'good' | 'warning' | 'error', text: string): void {
  byId('status').className = tone;
  update(byId('status'), text);
  document.body.classList.toggle('stale', tone !== 'good');
}

onSwitch(connect);
connect();
