import { Failure } from '../../core/base/failure.ts';
import { msg } from '../../core/base/text.ts';
import { deferringLarge } from '../../core/trace/deferring-large.ts';
import type { Sink } from '../../core/trace/sink.ts';
import { allOf } from '../../core/trace/sink.ts';
import { Tap } from '../../core/trace/tap.ts';
import { StdioProxy } from '../../net/proxy/stdio-proxy.ts';
import type { Server } from '../../net/transport/server-address.ts';
import type { Exit } from '../../net/transport/stdio/server-process.ts';
import type { Runtime } from '../runtime.ts';
import type { HttpProxyOptions } from '../taps/http-proxies.ts';
import { observers } from '../taps/recording-sink.ts';
import type { ReloadOptions } from '../taps/reloader.ts';
import type { SpanOptions } from '../taps/span-stream.ts';
import { withSpans } from '../taps/with-spans.ts';

export interface WatchOptions extends HttpProxyOptions {
  /** Opens what observes the traffic, such as a recording. It is called once all has been checked. */
  openSinks(): Sink[];
  /** The sinks get the traffic with its secrets. */
  readonly isRaw?: boolean | undefined;
  /** Sends a span for each call to a collector. */
  readonly otlp?: SpanOptions | undefined;
  /** Restarts the server under its client when files change. */
  readonly reload?: ReloadOptions | undefined;
  /** Hands a launched server the signals that are meant for it. Returns the function that stops doing so. */
  forwardSignals(passOn: (signal: NodeJS.Signals) => void): () => void;
}

/**
 * Stands between a client and its server, with whichever proxy or bridge joins their transports. This is the work
 * of both `watch` and `record`. It returns how a server ended that was launched for a client on stdio.
 */
export async function watch(
  runtime: Runtime,
  server: Server | undefined,
  options: WatchOptions,
): Promise<Exit | undefined> {
  const { host, note, configFailure } = runtime;
  const { isRaw, reload } = options;
  if (reload && (server?.kind !== 'stdio' || server.session))
    throw new Failure('usage', msg`Only a server that this command starts can be reloaded.`, {
      hint: msg`Give its command as SERVER. A session restarts its own server with mcptap session start --watch.`,
    });
  const isObserved = mayObserve(runtime, isRaw);
  if (configFailure) {
    note(msg`Warning: ${configFailure.message}`);
    note(
      isObserved
        ? msg`The conversation goes on without ${configFailure.path}, and no spans are sent.`
        : msg`The conversation goes on, but nothing is recorded, shown or exported, because the rules for masking secrets are unknown. Correct ${configFailure.path}, then start the server again.`,
    );
    runtime.withholdsValues = !isObserved;
  }
  return withSpans(runtime, configFailure ? undefined : options.otlp, async (spans) => {
    const openSink = (): Sink =>
      isObserved ? observers(runtime, options.openSinks(), { isRaw, spans }) : allOf([]);
    const openTap = (): Tap => new Tap(openSink());
    if (reload && server?.kind === 'stdio') {
      const [{ withReloading }, { serveDial }] = await Promise.all([
        import('../taps/reloader.ts'),
        import('../taps/http-proxies.ts'),
      ]);
      await withReloading(runtime, server.launch, openTap, reload, (dial) =>
        serveDial(runtime, dial, options),
      );
      return undefined;
    }
    if (server?.kind !== 'stdio' || server.session || options.listen) {
      await (await import('../taps/http-proxies.ts')).proxyOverHttp(runtime, server, openTap, options);
      return undefined;
    }
    const tap = new Tap(deferringLarge(openSink()));
    // Signals are handled between ticks, so by the time that one is, the proxy exists.
    const stopForwarding = options.forwardSignals((signal) => proxy.passOn(signal));
    const proxy = new StdioProxy(server.launch, options.streams, { system: host, tap, note });
    return proxy.finished.finally(stopForwarding);
  });
}

/** Traffic is kept and shown only if the rules for masking it are known, or not wanted. */
export function mayObserve({ configFailure }: Runtime, isRaw = false): boolean {
  return !configFailure || isRaw;
}
