import { Failure } from '../../core/base/failure.ts';
import { msg } from '../../core/base/text.ts';
import { allOf, type Sink } from '../../core/trace/sink.ts';
import { Tap } from '../../core/trace/tap.ts';
import type { Dial } from '../../net/transport/link.ts';
import {
  type IncomingRequest,
  type Listening,
  type ListenOptions,
  listen,
  type RequestHandler,
} from '../../net/transport/listener/listener.ts';
import {
  type ClientAddress,
  ENDPOINT_PATH,
  MAX_CLIENTS,
  McpEndpoint,
} from '../../net/transport/listener/mcp-endpoint.ts';
import { isLoopbackHost } from '../../net/transport/network/addresses.ts';
import { tappedDial } from '../../net/transport/tapped-dial.ts';
import { Control, type ControlOptions } from './control.ts';
import type { SessionAddress } from './control-session.ts';
import { dialControl } from './handlers.ts';

export interface StartOptions extends ControlOptions, ListenOptions {
  /** The bearer token that the API requires. */
  readonly token?: string | undefined;
  readonly maxClients?: number | undefined;
  /** Gets all traffic, as a recording does. */
  readonly sinks?: readonly Sink[] | undefined;
  /** Wraps every sink, to redact what it gets and to contain its failures. */
  readonly observe: (sink: Sink) => Sink;
}

export interface RunningServer extends Listening {
  readonly control: Control;
  /** The same server, for one client on stdio. */
  readonly stdio: Dial;
}

/** Starts the controllable server: MCP at /mcp, its API at /api, and its pages. */
export async function startControl(options: StartOptions): Promise<RunningServer> {
  const { token, host, idleMs, maxClients = MAX_CLIENTS, sinks = [], observe } = options;
  if (token === undefined && !isLoopbackHost(host)) {
    throw new Failure('usage', msg`${host} is not a loopback address, so the API needs a token.`, {
      hint: msg`Give one with --token, or in MCP_EXPLORER_API_TOKEN.`,
    });
  }
  const control = new Control(options);
  const tapFor = ({ id }: SessionAddress): Tap =>
    new Tap(observe(allOf([...sinks, control.frames.sinkFor(id)])));
  const endpoint = new McpEndpoint((peer, address) => dialControl(control, sessionAddressOf(address))(peer), {
    maxClients,
    idleMs,
    takesNames: true,
    tapFor: (address) => tapFor(sessionAddressOf(address)),
    // Only the API ends a session from our side.
    onLost: () => {},
  });
  let app: Promise<RequestHandler['handle']> | undefined;
  const handle = async (incoming: IncomingRequest): Promise<void> => {
    const { pathname } = new URL(`http://host${incoming.request.url}`);
    const isApi = /^\/api(?:\/|$)/.test(pathname);
    if (!isApi && (pathname.startsWith(ENDPOINT_PATH) || incoming.request.method !== 'GET'))
      return endpoint.handle(incoming);
    app ??= import('./api/app.ts').then(({ controlApp }) => controlApp(control, token));
    return (await app)(incoming);
  };
  const close = async (): Promise<void> => {
    control.abandonCalls();
    await endpoint.close();
    await control.upstreams?.close();
  };
  const listening = await listen({ handle, close }, options).catch(async (error: unknown) => {
    await close();
    throw error;
  });
  const onStdio: SessionAddress = { id: 'stdio', endpoint: null, isShared: false };
  return { ...listening, control, stdio: tappedDial(dialControl(control, onStdio), tapFor(onStdio)) };
}

function sessionAddressOf({ sessionId, endpoint }: ClientAddress): SessionAddress {
  if (sessionId !== undefined) return { id: sessionId, endpoint, isShared: false };
  const name =
    new URLSearchParams(`name=${endpoint.slice(ENDPOINT_PATH.length + 1)}`).get('name') || undefined;
  return { id: name === undefined ? 'shared' : `shared-${name}`, endpoint, isShared: true, name };
}
