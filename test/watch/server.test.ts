import { on, once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { promptc } from '../support/project.js';
import { project, watching } from './support.js';

const serving = (files) => watching(project(files), ['--serve', '--port', '0']);

/** Asks the server that the test started. `path` and `headers` go out as they are. */
async function ask({ url }, path, options = {}) {
  const [response] = await once(http.request(url, { path, agent: false, ...options }).end(), 'response');
  return response;
}

const tokenOf = ({ url }) => new URL(url).searchParams.get('token');

const UPGRADE = {
  connection: 'Upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': Buffer.alloc(16).toString('base64'),
};

/** The views are asked for as a socket, and 200 stands for its being opened. */
function statusOf({ url }, path, { headers, method } = {}) {
  const options = { path, method, agent: false, headers: { ...(path.startsWith('/views') && UPGRADE), ...headers } };
  return new Promise((resolve, reject) => {
    http
      .request(url, options)
      .on('response', (response) => resolve(response.destroy().statusCode))
      .on('upgrade', (_, socket) => socket.destroy() && resolve(200))
      .on('error', reject)
      .end();
  });
}

async function firstView(watch, query) {
  const socket = new WebSocket(new URL(`/views?token=${tokenOf(watch)}&${query}`, watch.url));
  const [message] = await once(socket, 'message');
  socket.terminate();
  return JSON.parse(message);
}

/** The findings come in a later view than the prompt does. */
async function firstFindings(watch) {
  const socket = new WebSocket(new URL(`/views?token=${tokenOf(watch)}`, watch.url));
  for await (const [message] of on(socket, 'message')) {
    const { findings } = JSON.parse(message);
    if (!findings) continue;
    socket.terminate();
    return findings;
  }
}

test('the page has the findings of every agent, as check does', async () => {
  const watch = await serving({
    'promptc.yaml': 'agents: { list: [{ id: main, workspace: workspace }, { id: ops, workspace: ops }] }',
    'ops/SOUL.md': '<!-- Be kind. -->',
  });
  expect(await firstFindings(watch)).toMatchObject([{ code: 'file-only-comment' }]);
});

test('the page is served on loopback, under a policy that allows nothing from elsewhere', async () => {
  const watch = await serving();
  expect(watch.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\da-f]{32}$/);
  const response = await ask(watch, `/?token=${tokenOf(watch)}&mode=minimal`);
  expect(await text(response)).toContain('<title>promptc</title>');
  expect(response.headers['content-security-policy']).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(response.headers['cache-control']).toBe('no-store');
});

test('a request from a foreign Host or Origin is refused', async () => {
  const watch = await serving();
  const { port } = new URL(watch.url);
  const cases = [
    [200, { host: `localhost:${port}` }],
    [200, { origin: `http://127.0.0.1:${port}`, 'sec-fetch-site': 'same-origin' }],
    [200, { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'document' }],
    [403, { host: `foreign.example:${port}` }],
    [403, { host: `localhost.foreign.example:${port}` }],
    [403, { host: `127.0.0.1.foreign.example:${port}` }],
    [403, { origin: 'https://foreign.example' }],
    [403, { origin: 'http://127.0.0.1:1' }],
    [403, { origin: 'null' }],
    [403, { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'script' }],
  ];
  for (const path of [`/?token=${tokenOf(watch)}`, `/views?token=${tokenOf(watch)}`]) {
    for (const [status, headers] of cases) {
      expect(await statusOf(watch, path, { headers }), `${path} ${JSON.stringify(headers)}`).toBe(status);
    }
  }
});

test('no other file is served, and nothing can be posted', async () => {
  const watch = await serving();
  const paths = ['/promptc.yaml', '/workspace/AGENTS.md', '/../cli.cjs', '/%2e%2e/cli.cjs', '//', '/%', '/__proto__'];
  for (const path of paths) expect(await statusOf(watch, path), path).toBe(404);
  expect(await statusOf(watch, '/views', { method: 'POST' })).toBe(405);
});

test('a switch can name a scenario of the project, but no other file or flag', async () => {
  const watch = await serving({ 'scenarios/quiet.yaml': 'mode: none', 'other.yaml': 'turn: { extra: Elsewhere. }' });
  expect((await firstView(watch, 'scenario=quiet')).prompt.run.mode).toBe('none');
  expect((await firstView(watch, 'scenario=../other')).errors).toMatchObject([{ code: 'scenario-unknown' }]);
  expect(JSON.stringify(await firstView(watch, 'facts=other.yaml'))).not.toContain('Elsewhere.');
  expect((await firstView(watch, 'mode=loud')).errors).toMatchObject([{ code: 'facts-invalid' }]);
});

test('a port that is in use is an error with a way out', async () => {
  const watch = await serving();
  const { port } = new URL(watch.url);
  const { status, stderr } = promptc(watch.dir, ['watch', '--serve', '--port', port]);
  expect(stderr).toContain(`Port ${port} is in use.`);
  expect(stderr).toContain('--port 0');
  expect(status).toBe(1);
});

test("without this account's token, neither the page nor the prompt is served", async () => {
  const [watch, other] = [await serving(), await serving()];
  for (const query of ['', '?token=', '?token=%C3%A9', `?token=${tokenOf(other)}`]) {
    for (const route of ['/', '/views']) expect(await statusOf(watch, route + query), route + query).toBe(403);
  }
});

test('the token outlives a restart, in a file for its owner alone', async () => {
  const first = await serving({ '.local/state/promptc/page-token': '' });
  first.child.kill();
  await first.closed;
  const second = await watching(first.dir, ['--serve', '--port', '0']);
  expect(tokenOf(second)).toHaveLength(32);
  expect(tokenOf(second)).toBe(tokenOf(first));
  const { mode } = fs.statSync(`${first.dir}/.local/state/promptc/page-token`);
  if (process.platform !== 'win32') expect(mode & 0o777).toBe(0o600);
});

test('a sender that is neither owner nor guest is an error', async () => {
  expect((await firstView(await serving(), 'sender=gest')).errors).toMatchObject([{ code: 'facts-invalid' }]);
});
