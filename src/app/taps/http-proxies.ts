import { Failure } from '../../core/base/failure.ts';
import { msg } from '../../core/base/text.ts';
import { aborted } from '../../core/base/timers.ts';
import type { Tap } from '../../core/trace/tap.ts';
import { bridgeDial } from '../../net/proxy/bridge.ts';
import { HttpProxy } from '../../net/proxy/http-proxy.ts';
import type { ProxyRoute } from '../../net/proxy/routes.ts';
import type { Dial } from '../../net/transport/link.ts';
import { ENDPOINT_PATH } from '../../net/transport/listener/mcp-endpoint.ts';
import type { RemoteServer, Server } from '../../net/transport/server-address.ts';
import { parseServerUrl } from '../../net/transport/server-address.ts';
import type { StdioPair } from '../../net/transport/stdio/serve-stdio.ts';
import { serveStdio } from '../../net/transport/stdio/serve-stdio.ts';
import type { Runtime } from '../runtime.ts';
import { headersFor } from '../servers/build-server.ts';
import { dialServer } from '../servers/dial-server.ts';
import type { DialOptions } from '../servers/remote-options.ts';
import { networkFor } from '../servers/remote-options.ts';
import type { ServerSettings } from '../servers/server-settings.ts';
import type { ListenSettings } from './serve-http.ts';
import { keepOpenUntil, listenOn, MAX_SERVER_PROCESSES, offerOverHttp } from './serve-http.ts';

export interface HttpProxyOptions extends ServerSettings, DialOptions {
  /** Without it, the client is on `streams`. */
  readonly listen?: ListenSettings | undefined;
  readonly streams: StdioPair;
  /** Further servers, each under a prefix of the listener's path. */
  readonly routes?: readonly (readonly [prefix: string, url: string])[] | undefined;
  /** The prefixes of the routes that get a client's own credentials. */
  readonly credentialRoutes?: readonly string[] | undefined;
  /** Hears of a server that was lost or could not be reached. */
  onFailure(failure: Failure): void;
}

/** The three ways of standing between a client and a server that have HTTP on one side or both. */
export async function proxyOverHttp(
  runtime: Runtime,
  server: Server | undefined,
  openTap: () => Tap,
  options: HttpProxyOptions,
): Promise<void> {
  const { listen } = options;
  const stop = runtime.signal;
  if (server && (server.kind === 'stdio' || server.session || !listen)) {
    const { dial, close } = await dialServer(runtime, server, openTap(), options);
    await serveDial(runtime, dial, options).finally(close);
  } else if (listen) {
    const routes = routesOf(runtime, server?.kind === 'http' ? server : undefined, options);
    const proxy = new HttpProxy(routes, networkFor(runtime, options), openTap());
    await keepOpenUntil(
      stop,
      await listenOn(
        runtime,
        proxy,
        routes.map(({ prefix }) => prefix),
        listen,
      ),
    );
  }
}

/** Offers a server to the client on `streams`, or to those of a listener. */
export async function serveDial(
  runtime: Runtime,
  dial: Dial,
  { listen, streams, onFailure }: HttpProxyOptions,
): Promise<void> {
  const stop = runtime.signal;
  if (!listen) return serveStdio(bridgeDial(dial, { stopped: aborted(stop), onFailure }), streams, stop);
  await keepOpenUntil(
    stop,
    await offerOverHttp(runtime, dial, { listen, maxClients: MAX_SERVER_PROCESSES, onFailure }),
  );
}

function routesOf(
  runtime: Runtime,
  server: RemoteServer | undefined,
  options: HttpProxyOptions,
): ProxyRoute[] {
  const { routes = [], credentialRoutes = [] } = options;
  const normal = (prefix: string): string => `/${prefix.replace(/^\/+|\/+$/g, '')}`;
  const given = routes.map(([prefix, url]) => ({
    prefix: normal(prefix),
    upstream: parseServerUrl(url),
    headers: {},
  }));
  const all = server
    ? [{ prefix: ENDPOINT_PATH, upstream: server.url, headers: server.headers }, ...given]
    : given;
  const prefixes = all.map(({ prefix }) => prefix);
  const trusted = credentialRoutes.map(normal);
  const repeated = prefixes.find((prefix, index) => prefixes.indexOf(prefix) !== index);
  const unknown = trusted.find((prefix) => !prefixes.includes(prefix));
  const headers = server ? {} : headersFor(runtime, options);
  const hint = msg`The routes are ${prefixes.join(', ')}.`;
  if (repeated) throw new Failure('usage', msg`Two routes have the prefix ${repeated}.`, { hint });
  if (unknown)
    throw new Failure('usage', msg`--forward-credentials names ${unknown}, which is no route.`, { hint });
  if (all.length > 1 && Object.keys(headers).length > 0) {
    throw new Failure(
      'usage',
      msg`--header and --bearer-env are for one server. Give that one as SERVER, beside the routes.`,
      { hint },
    );
  }
  return all.map((route) => ({
    ...route,
    headers: { ...route.headers, ...headers },
    forwardsCredentials: all.length === 1 || trusted.includes(route.prefix),
  }));
}
