import { readTextFile } from '../../core/base/files.ts';
import type { Text } from '../../core/base/text.ts';
import type { Tap } from '../../core/trace/tap.ts';
import { oauthCredentials } from '../../net/auth/credentials.ts';
import type { LoginUser, OAuthOptions } from '../../net/auth/options.ts';
import type { Credentials } from '../../net/transport/credentials.ts';
import type { HttpOptions } from '../../net/transport/http/exchanger.ts';
import type { LoginSettings } from '../../net/transport/login-settings.ts';
import { Network } from '../../net/transport/network/network.ts';
import type { RemoteServer } from '../../net/transport/server-address.ts';
import type { Runtime } from '../runtime.ts';
import { mergedLogin, readSecret } from './login-settings.ts';

export interface NetworkOptions {
  /** A PEM file with further certificates to trust. */
  readonly caPath?: string | undefined;
}

export interface LoginOptions extends NetworkOptions {
  /** Takes a user through a login when the server asks for one. Without it, only a saved login is used. */
  readonly person?: LoginUser | undefined;
  /** These win over the OAuth settings of the server's entry. */
  readonly login?: LoginSettings | undefined;
}

export interface DialOptions extends LoginOptions {
  /** How long a launched server gets to exit by itself, where that is of no interest. */
  readonly exitGraceMs?: number | undefined;
  /** Hears what the transport finds odd, instead of the front end. */
  readonly onTransportNote?: ((text: Text) => void) | undefined;
}

export function networkFor({ host }: Runtime, { caPath }: NetworkOptions): Network {
  return new Network({ env: host.env, ca: caPath === undefined ? undefined : readTextFile(caPath) });
}

export function oauthOptions(runtime: Runtime, server: RemoteServer, options: LoginOptions): OAuthOptions {
  return {
    ...mergedLogin(server.login ?? {}, options.login ?? {}),
    server: server.url,
    headers: server.headers,
    network: networkFor(runtime, options),
    stateFolder: runtime.state.path,
    person: options.person,
    readSecret: (source) => readSecret(runtime, source),
    signal: runtime.signal,
    onRefresh: (stored) => runtime.frontEnd.finishBeforeExit?.(stored),
    onSecret: (value) => runtime.redactor.learn(value, 'oauth'),
    now: Date.now,
  };
}

/** How to speak HTTP to a server, with its saved login. `close` frees the sockets once every link is closed. */
export function remoteOptions(
  runtime: Runtime,
  server: RemoteServer,
  tap: Tap,
  options: DialOptions,
): HttpOptions & { close(): void } {
  const { url, headers } = server;
  const oauth = oauthOptions(runtime, server, options);
  let refreshed: Promise<unknown> = Promise.resolve();
  const onRefresh = (work: Promise<unknown>): void => {
    refreshed = Promise.allSettled([work]);
    oauth.onRefresh?.(work);
  };
  const stored = oauthCredentials({ ...oauth, onRefresh });
  const credentials: Credentials = {
    authorization: () => stored.authorization(),
    // The time that a person takes to log in is not the server's.
    renew: (challenge) =>
      options.person ? runtime.timers.pausedFor(stored.renew(challenge)) : stored.renew(challenge),
  };
  const hasOwn = headers.authorization !== undefined || url.username !== '' || url.password !== '';
  return {
    network: oauth.network,
    headers,
    credentials: hasOwn ? undefined : credentials,
    tap,
    note: options.onTransportNote ?? runtime.note,
    close: () => void refreshed.then(() => oauth.network.close()),
  };
}
