import { once } from 'node:events';
import fs from 'node:fs';
import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { fail } from '../../core/base/diagnostics.js';
import { isToken, loadToken } from './token.js';

/** Takes over the socket on which a page waits for its views. */
type OnViewer = (query: URLSearchParams, socket: WebSocket) => void;

const LOOPBACK = '127.0.0.1';
const USUAL_PORT = 4870;
const VIEWS = '/views';
/** A page has nothing to say. */
const LONGEST_MESSAGE = 128;

/** All that is served, from dist/page/. No part of a request ever becomes a path. */
const FILES = [
  ['/', 'index.html', 'text/html'],
  ['/page.css', 'page.css', 'text/css'],
  ['/page.js', 'page.js', 'text/javascript'],
  ['/icon.svg', 'icon.svg', 'image/svg+xml'],
] as const;

const HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    ...['script', 'style', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
    ...['base-uri', 'form-action', 'frame-ancestors', 'trusted-types'].map((directive) => `${directive} 'none'`),
    "require-trusted-types-for 'script'",
  ].join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
};

/** Serves the page to this account alone, and gives its URL. Without a `port` it takes the usual one, or any. */
export async function servePage(port: number | undefined, onViewer: OnViewer): Promise<string> {
  const files = new Map<string, { type: string; body: Buffer }>(
    FILES.map(([route, name, type]) => [
      route,
      { type, body: fs.readFileSync(new URL(`page/${name}`, import.meta.url)) },
    ]),
  );
  const token = loadToken();
  const refusalOf = (request: IncomingMessage): readonly [status: number, message: string] | undefined => {
    const { route, query } = targetOf(request);
    if (!isOwn(request)) return [403, 'This page is served only to itself, at 127.0.0.1 or localhost.'];
    if (request.method !== 'GET') return [405, 'Only GET is allowed.'];
    // The page's script, styles and icon hold nothing private. A cookie would go to every other port as well.
    if ((route !== '/' && route !== VIEWS) || isToken(query.get('token') ?? '', token)) return undefined;
    return [403, 'Open the whole address that "promptc watch --serve" printed, with its token.'];
  };
  const server = http.createServer((request, response) => {
    const answer = (status: number, type = 'text/plain'): ServerResponse =>
      response.writeHead(status, { ...HEADERS, 'content-type': `${type}; charset=utf-8` });
    const refusal = refusalOf(request);
    const file = files.get(targetOf(request).route);
    if (refusal) answer(refusal[0]).end(`${refusal[1]}\n`);
    else if (file) answer(200, file.type).end(file.body);
    else answer(404).end('There is nothing here.\n');
  });
  // A browser keeps only six HTTP streams open to one server, and a seventh tab would wait for ever.
  const sockets = new WebSocketServer({
    noServer: true,
    path: VIEWS,
    maxPayload: LONGEST_MESSAGE,
    verifyClient({ req }, decide) {
      const [status, message] = refusalOf(req) ?? [];
      decide(status === undefined, status, message);
    },
  });
  server.on('upgrade', (request, stream, head) =>
    sockets.handleUpgrade(request, stream, head, (socket) => {
      socket.on('error', () => socket.terminate());
      onViewer(targetOf(request).query, socket);
    }),
  );

  await listen(server, port);
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/?token=${token}`;
}

function targetOf({ url = '' }: IncomingMessage): { route: string; query: URLSearchParams } {
  const [route = '', search] = url.split('?');
  return { route, query: new URLSearchParams(search) };
}

async function listen(server: http.Server, port: number | undefined): Promise<void> {
  const open = (at: number): Promise<unknown> => once(server.listen(at, LOOPBACK), 'listening');
  try {
    if (port === undefined) await open(USUAL_PORT).catch(() => open(0));
    else await open(port);
  } catch (thrown) {
    const { code } = thrown as NodeJS.ErrnoException;
    const cause = code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${code})`;
    const hint = 'Choose another with --port, or any free one with --port 0.';
    fail('port-unavailable', `Port ${port ?? 0} ${cause}.`, { hint });
  }
}

/**
 * The prompt holds private memory. Another site could reach it by pointing its own name at this machine, which shows in
 * `Host`, or by a request from its page, which shows in the other two. Any port will do, so that a tunnel works.
 */
function isOwn({ headers }: IncomingMessage): boolean {
  const { host = '', origin = `http://${host}`, 'sec-fetch-site': site = 'none', 'sec-fetch-dest': target } = headers;
  const isEmbedded = site !== 'none' && site !== 'same-origin' && target !== 'document';
  return /^(127\.0\.0\.1|localhost)(:\d+)?$/i.test(host) && origin === `http://${host}` && !isEmbedded;
}
