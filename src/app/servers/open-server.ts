import { Failure } from '../../core/base/failure.ts';
import type { JsonObject } from '../../core/base/json.ts';
import { msg } from '../../core/base/text.ts';
import { withExtensions } from '../../core/protocol/extensions.ts';
import { TASKS_EXTENSION } from '../../core/protocol/meta.ts';
import { redacting } from '../../core/redaction/event-redactor.ts';
import { redactingStderr } from '../../core/redaction/redacting-stderr.ts';
import type { Sink } from '../../core/trace/sink.ts';
import { allOf } from '../../core/trace/sink.ts';
import { Tap } from '../../core/trace/tap.ts';
import { defaultAnswer } from '../../net/client/answers.ts';
import { Client } from '../../net/client/client.ts';
import type { Answerer, ClientOptions } from '../../net/client/options.ts';
import { CLIENT_INFO } from '../../net/client/options.ts';
import type { Server } from '../../net/transport/server-address.ts';
import type { Runtime } from '../runtime.ts';
import { dialServer } from './dial-server.ts';
import type { DialOptions } from './remote-options.ts';
import { resolveServer } from './resolve-server.ts';
import type { ServerSettings, ServerSpec } from './server-settings.ts';

export const DEFAULT_TIMEOUT_MS = 30_000;

/** Gets the redacted events of one connection. */
export interface Observer extends Sink {
  /** Then only stderr is redacted for it, which spares most commands the search for secrets. */
  readonly showsOnlyStderr?: boolean;
  /** The server has answered the opening request. */
  onConnected?(): void;
}

/** How a front end wants servers to be reached. Every operation that connects takes these. */
export interface ConnectOptions extends ServerSettings, DialOptions {
  /** For each answer. */
  readonly timeoutMs?: number | undefined;
  /** Speak only this revision. */
  readonly protocolVersion?: string | undefined;
  /** Declared to the server. */
  readonly capabilities?: JsonObject | undefined;
  /** Answers the server's requests for input. By default they are declined. */
  readonly answer?: Answerer | undefined;
  readonly onNotification?: ClientOptions['onNotification'];
  /** Called for each connection. `isQuiet` says that the server's stderr is not wanted. */
  readonly observe?: ((isQuiet: boolean) => Observer | undefined) | undefined;
  /** Gets the events as they are, with their secrets. */
  readonly rawSink?: Sink | undefined;
}

export interface OpenOptions extends ConnectOptions, Pick<ClientOptions, 'era' | 'preferredEra' | 'signal'> {
  /** Keeps the server's stderr and the client's notes back, as on a second connection to the same server. */
  readonly isQuiet?: boolean | undefined;
  /** False keeps the Tasks extension from being added to `capabilities`. */
  readonly followsTasks?: boolean | undefined;
}

export interface OpenServer {
  readonly client: Client;
  /** Ends the conversation, and a launched server with all that it started. */
  close(): Promise<void>;
}

/** The one way from a SERVER to a client: it looks up names, uses saved logins, and masks what is observed. */
export async function openServer(
  runtime: Runtime,
  spec: ServerSpec | Server,
  options: OpenOptions = {},
): Promise<OpenServer> {
  const {
    isQuiet = false,
    timeoutMs = DEFAULT_TIMEOUT_MS,
    rawSink,
    capabilities = {},
    followsTasks = true,
  } = options;
  const server = await resolveServer(runtime, spec, options);
  expectSessionVersion(server, options.protocolVersion);
  const signal = options.signal ?? runtime.signal;
  const observer = options.observe?.(isQuiet);
  // Frames pass the redactor even when nothing shows them, so that it can mask their secrets in messages.
  const redacted =
    observer && !observer.showsOnlyStderr
      ? redacting(runtime.redactor, observer)
      : redactingStderr(runtime.redactor, observer ?? allOf([]));
  const { dial, close } = await dialServer(
    runtime,
    server,
    new Tap(allOf(rawSink ? [redacted, rawSink] : [redacted])),
    options,
    signal,
  );
  try {
    const client = await Client.connect({
      signal,
      dial,
      identity: {
        info: CLIENT_INFO,
        capabilities: withExtensions(capabilities, followsTasks ? [TASKS_EXTENSION] : []),
      },
      // The handshake revisions have tasks of their own, and not that extension.
      legacyCapabilities: capabilities,
      version: options.protocolVersion ?? server.protocolVersion,
      era: server.session ? undefined : options.era,
      preferredEra: options.preferredEra,
      timeoutMs,
      timers: runtime.timers,
      answer: options.answer ?? (async (method) => defaultAnswer(method)),
      onNotification: options.onNotification,
      note: isQuiet ? () => {} : runtime.note,
    });
    observer?.onConnected?.();
    return { client, close: () => client.close().finally(close) };
  } catch (error) {
    close();
    throw error;
  }
}

function expectSessionVersion({ session, protocolVersion = '' }: Server, wanted: string | undefined): void {
  if (!session || wanted === undefined || wanted === protocolVersion) return;
  throw new Failure('usage', msg`The session ${session.name} speaks ${protocolVersion}, and not ${wanted}.`, {
    hint: msg`A connection has one revision. Give --protocol-version to mcptap session start.`,
  });
}

/** Opens a server, does the work, and leaves nothing running. */
export async function withClient<T>(
  runtime: Runtime,
  spec: ServerSpec | Server,
  options: OpenOptions,
  work: (client: Client) => Promise<T>,
): Promise<T> {
  const { client, close } = await openServer(runtime, spec, options);
  try {
    return await work(client);
  } finally {
    await close();
  }
}
