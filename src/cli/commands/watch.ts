import { type EditRoute, exampleRoute } from '../../authoring/edit-route.js';
import { OpenPages } from '../../authoring/page/open-pages.js';
import { switchesIn } from '../../authoring/page/switches.js';
import type { ViewSetup } from '../../authoring/page/view.js';
import { nextOutcome, type Outcome, type Result, tryCompiling } from '../../authoring/watch/outcome.js';
import { oneAtATime } from '../../authoring/watch/queue.js';
import { Watcher } from '../../authoring/watch/watcher.js';
import { collecting, messageOf, warning } from '../../core/base/diagnostics.js';
import { once } from '../../core/base/lazy.js';
import { loadTokenCounter } from '../../core/base/tokens.js';
import { type Action, UsageError } from '../command.js';
import type { FlagValues, WATCH_FLAGS } from '../flags.js';
import { factsFrom, optionsFrom } from '../inputs.js';
import { noteUnlikeGateway } from '../notes.js';
import { outputFile } from '../output.js';
import { displayPath, painter, writeDiagnostics, writeStyled } from '../terminal.js';
import { formatRoute, projectFlagsOf } from '../views/edit-route.js';
import { WatchCompiler } from '../watch/compiler.js';
import { Destination } from '../watch/destination.js';
import { Reporter } from '../watch/reporter.js';

type Flags = FlagValues<typeof WATCH_FLAGS>;

const HIGHEST_PORT = 65_535;

export const run: Action<typeof WATCH_FLAGS> = async (flags) => {
  const port = portOf(flags);
  // What no edit can mend ends the command now: a wrong flag, a plugin that does not load, a port in use.
  const compiler = new WatchCompiler(flags, await optionsFrom(flags, factsFrom({ ...flags, facts: undefined })));
  const destination = new Destination(flags);
  const reporter = new Reporter(outputFile(flags));
  const counter = once(loadTokenCounter);
  const projectFlags = projectFlagsOf(flags);
  const loadSetup = async (): Promise<ViewSetup> => ({ countTokens: await counter(), displayPath, projectFlags });
  const pages = flags.serve ? new OpenPages(compiler, loadSetup) : undefined;
  let outcome: Outcome = {};

  const compileAndWrite = async (): Promise<Result> => {
    const result = await compiler.compile();
    const refusals = flags.strict ? [...result.prompt.diagnostics] : [];
    if (refusals.length === 0) collecting(refusals, () => destination.write(result, compiler.inputs));
    return refusals.length > 0 ? { ...result, refusals } : result;
  };

  const refresh = oneAtATime(async () => {
    // A compile that fails stops reading early, so until one succeeds, the earlier inputs stay followed.
    if (!outcome.faults) compiler.inputs.clear();
    const latest = await tryCompiling(compileAndWrite);
    await pages?.compile();
    const saves = watcher.saves(compiler.inputs);
    outcome = nextOutcome(outcome, latest, saves);
    pages?.takeResults(outcome, saves);
    // Counting tokens and linting are the slow parts, so they come after the prompt is written.
    reporter.report(outcome, saves, await counter());
    await pages?.send();
    await pages?.check();
    await pages?.send();
    await watcher.follow(compiler.inputs);
  });

  const url = pages && (await serve(port, pages, refresh));
  const greetOnce = once(() => {
    if (outcome.good) noteUnlikeGateway(outcome.good.project);
    greet(outputFile(flags), destination, url, outcome.good && exampleRoute(outcome.good, projectFlags));
  });
  const watcher = new Watcher({
    // The first call comes when the folders are being watched.
    onChange: () => void refresh().then(greetOnce),
    onFault: warnOnceOfSlowness(),
    isOutput: (file) => destination.owns(file),
  });
  // A prompt is written in one synchronous step, so there is never anything to finish.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(0));

  await refresh();
  return 0;
};

function portOf({ port, serve }: Flags): number | undefined {
  if (port === undefined) return undefined;
  if (!serve) throw new UsageError('--port needs --serve.');
  if (/^\d+$/.test(port) && Number(port) <= HIGHEST_PORT) return Number(port);
  throw new UsageError(`--port must be a number from 0 to ${HIGHEST_PORT}, but is "${port}".`);
}

async function serve(port: number | undefined, pages: OpenPages, refresh: () => Promise<void>): Promise<string> {
  const { servePage } = await import('../../authoring/page/server.js');
  return servePage(port, (query, socket) => {
    pages.admit(switchesIn(query), socket);
    void refresh();
  });
}

function warnOnceOfSlowness(): (cause: unknown) => void {
  let hasWarned = false;
  return (cause) => {
    if (hasWarned) return;
    hasWarned = true;
    const message = `A folder cannot be watched, so a change there takes up to a second to show: ${messageOf(cause)}`;
    const hint = "Check the folder's permissions and, on Linux, the limit fs.inotify.max_user_watches.";
    writeDiagnostics([warning('watch-slow', message, { hint })]);
  };
}

function greet(
  out: string | undefined,
  destination: Destination,
  url: string | undefined,
  route: EditRoute | undefined,
): void {
  const paint = painter(process.stderr);
  const lines = [
    url === undefined
      ? paint('dim', 'Add --serve to see the prompt on a live page.')
      : `The live page is at ${paint('cyan', url)}`,
    out !== undefined && `Each new prompt is written to ${paint('bold', out)}.`,
    destination.isStdout && 'Each new prompt follows the last on stdout. --out FILE keeps only the latest.',
    'Edit a section, the config or a workspace file, and save.',
    route && formatRoute(route, paint),
    paint('dim', 'Watching. Ctrl-C stops.'),
  ];
  writeStyled(`\n${lines.filter(Boolean).join('\n')}\n`, process.stderr);
}
