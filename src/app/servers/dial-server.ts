import type { Tap } from '../../core/trace/tap.ts';
import type { Dial } from '../../net/transport/link.ts';
import type { Server } from '../../net/transport/server-address.ts';
import { dialStdio } from '../../net/transport/stdio/stdio-link.ts';
import type { Runtime } from '../runtime.ts';
import type { DialOptions } from './remote-options.ts';

export interface ServerDial {
  readonly dial: Dial;
  /** Frees pooled sockets. Call it once every link is closed. */
  close(): void;
}

/** The way to a server, for work that speaks the protocol itself. To be a client, use `openServer`. */
export async function dialServer(
  runtime: Runtime,
  server: Server,
  tap: Tap,
  options: DialOptions,
  interruption?: AbortSignal,
): Promise<ServerDial> {
  const note = options.onTransportNote ?? runtime.note;
  if (server.session) {
    const { dialSession } = await import('../../net/transport/session/session-link.ts');
    const origin = server.kind === 'stdio' ? { command: server.launch.command } : { url: server.url.href };
    return { dial: dialSession(server.session, { tap, note, origin }), close() {} };
  }
  if (server.kind === 'stdio') {
    return {
      dial: dialStdio(server.launch, {
        system: runtime.host,
        tap,
        note,
        interruption,
        exitGraceMs: options.exitGraceMs,
      }),
      close() {},
    };
  }
  // A local server never pays for TLS and OAuth.
  const { remoteOptions } = await import('./remote-options.ts');
  const { dialHttp } = await import('../../net/transport/http/http-link.ts');
  const http = remoteOptions(runtime, server, tap, options);
  return { dial: dialHttp(server.url, http), close: http.close };
}
