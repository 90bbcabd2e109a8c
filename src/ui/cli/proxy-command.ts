import { expectCurrentFolder } from '../../app/current-folder.ts';
import { watch } from '../../app/operations/watch.ts';
import type { ReloadOptions } from '../../app/taps/reloader.ts';
import { Failure } from '../../core/base/failure.ts';
import { msg } from '../../core/base/text.ts';
import type { Sink } from '../../core/trace/sink.ts';
import type { Context } from './context.ts';
import { SUCCESS, signalCode } from './exit-codes.ts';
import { listenSettings } from './listen-flags.ts';
import { serverSettings, takeServer } from './operands.ts';
import { spanOptions } from './otlp-flags.ts';
import { forwardCredentialsFlag, nameFlag, printConfigFlag, reloadFlag, routeFlag } from './proxy-flags.ts';
import { noRedactFlag } from './view-flags.ts';

const PASSED_ON: readonly NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const PASSED_ON_POSIX: readonly NodeJS.Signals[] = [...PASSED_ON, 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];

/** What `watch` and `record` share. `openSinks` is called once all is checked, and only if traffic may be observed. */
export async function runProxy(
  context: Context,
  openSinks: (serverName: string | undefined) => Sink[],
): Promise<number> {
  const { host, runtime } = context;
  const { words, trailing } = context.arguments;
  const listen = listenSettings(context);
  const hasRoutes = context.has(routeFlag);
  const server = hasRoutes && words.length === 0 && !trailing ? undefined : await takeServer(context);
  context.expectNoMore();
  if (hasRoutes && (!listen || server?.kind === 'stdio'))
    throw context.usageFailure(msg`--route needs --listen, and works with URLs only.`);
  if (context.get(printConfigFlag)) {
    expectCurrentFolder(host);
    if (runtime.configFailure) throw runtime.configFailure.error;
    const { clientConfig } = await import('./client-config.ts');
    context.printJson(clientConfig(context, server));
    return SUCCESS;
  }
  setImmediate(optimiseSooner);
  let code = SUCCESS;
  const exit = await watch(runtime, server, {
    ...serverSettings(context),
    listen,
    streams: host,
    routes: context.get(routeFlag),
    credentialRoutes: context.get(forwardCredentialsFlag),
    isRaw: context.get(noRedactFlag),
    otlp: spanOptions(context),
    openSinks: () => openSinks(context.get(nameFlag) ?? server?.name),
    reload: context.has(reloadFlag) ? await reloadOptions(context) : undefined,
    forwardSignals: (passOn) =>
      host.onSignals(host.platform === 'win32' ? PASSED_ON : PASSED_ON_POSIX, passOn),
    onFailure(failure) {
      const reported = context.report(failure);
      // A listener goes on serving its other clients.
      if (!listen) code = reported;
    },
  });
  return exit?.signal ? signalCode(exit.signal) : (exit?.code ?? code);
}

async function reloadOptions(context: Context): Promise<ReloadOptions> {
  const { reloadLines } = await import('../view/reload-view.ts');
  return {
    paths: context.get(reloadFlag),
    onReloaded: ({ ms, changes }) => context.err.printAll(reloadLines(context.err, ms, changes)),
    onDown: ({ kind, text, details }) =>
      context.report(
        new Failure(kind, text, {
          details,
          hint: msg`The client stays connected. The next change of a watched file starts the server again.`,
        }),
      ),
  };
}

/** Node 20 has no middle compiler, and would run the first thousands of frames unoptimised. */
function optimiseSooner(): void {
  if (process.versions.v8.startsWith('11.'))
    process.getBuiltinModule('node:v8').setFlagsFromString('--interrupt-budget=8000');
}
