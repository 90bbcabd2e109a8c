import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { Failure } from '../../base/failure.ts';
import { isObject } from '../../base/json.ts';
import { msg, type Text } from '../../base/text.ts';
import { eraOfRequest, legacy, modern, VERSIONS } from '../../protocol/era.ts';
import { HEADER_MISMATCH, INVALID_PARAMS, INVALID_REQUEST, PARSE_ERROR } from '../../protocol/errors.ts';
import { Frame } from '../../protocol/frame.ts';
import { isInvalidRequest, type Message } from '../../protocol/message.ts';
import { CLIENT_CAPABILITIES, metaOf, PROTOCOL_VERSION } from '../../protocol/meta.ts';
import { decodeHeaderValue, routingValues } from '../../protocol/routing-headers.ts';
import { headerOf, SESSION_HEADER, VERSION_HEADER } from '../http/header-map.ts';
import type { Dial } from '../link.ts';
import { Callers } from './callers.ts';
import type { Arrival, Site } from './listener.ts';
import { refuse } from './respond.ts';
import { ServedClient } from './served-client.ts';

export const ENDPOINT_PATH = '/mcp';

const IDLE_MS = 30 * 60_000;
const SWEEP_MS = 60_000;

export interface EndpointOptions {
  /** Past this many, the longest idle client is ended to make room. */
  readonly mostClients: number;
  readonly onLost: (reason: Failure) => void;
}

/** Offers a server over Streamable HTTP, in both eras. Each client gets a conversation of its own. */
export class McpEndpoint implements Site {
  readonly #dial: Dial;
  readonly #options: EndpointOptions;
  readonly #clients = new Set<ServedClient>();
  readonly #sessions = new Map<string, ServedClient>();
  readonly #callers = new Callers<ServedClient>({
    retire: (client) => void client.close(),
    clashes: (client, message) => client.isWaitingOn(message),
  });
  readonly #sweeper = setInterval(() => {
    for (const client of this.#clients) if (client.idleMs > IDLE_MS) void client.close();
  }, SWEEP_MS).unref();

  constructor(dial: Dial, options: EndpointOptions) {
    this.#dial = dial;
    this.#options = options;
  }

  async handle(arrival: Arrival): Promise<void> {
    const { request, response } = arrival;
    if (request.url?.replace(/\/?(?:\?.*)?$/, '') !== ENDPOINT_PATH) {
      return refuse(response, 404, msg`The MCP endpoint is ${ENDPOINT_PATH}.`);
    }
    if (request.method === 'POST') return this.#post(arrival);
    if (!['GET', 'DELETE'].includes(request.method ?? '') || request.headers[SESSION_HEADER] === undefined) {
      response.setHeader('allow', 'POST');
      return refuse(response, 405, msg`Without a session, this endpoint takes POST only.`);
    }
    const client = this.#sessionOf(arrival);
    if (request.method === 'GET') client?.listen(response);
    else if (client) {
      void client.close();
      response.writeHead(200).end();
    }
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    await Promise.all([...this.#clients].map((client) => client.close()));
  }

  async #post(arrival: Arrival): Promise<void> {
    const { request, body, response } = arrival;
    if (!/^application\/json/i.test(request.headers['content-type'] ?? '')) {
      return refuse(response, 415, msg`The Content-Type must be application/json.`);
    }
    const frame = new Frame(body);
    const [message] = frame.messages;
    if (!message || isInvalidRequest(message)) {
      return refuse(response, 400, msg`The body is not a JSON-RPC message.`, {
        code: frame.json === undefined ? PARSE_ERROR : INVALID_REQUEST,
      });
    }
    if (message.kind === 'request' && message.method === legacy.opening) {
      const id = randomUUID();
      return this.#admit(id).post(frame, response, { [SESSION_HEADER]: id });
    }
    if (!isModern(message, request.headers)) return this.#sessionOf(arrival)?.post(frame, response);
    const problem = modernProblem(message, request.headers);
    if (problem)
      return refuse(response, 400, problem.reason, {
        code: problem.code,
        id: message.kind === 'request' ? message.id : null,
      });
    if (message.kind !== 'request') return void response.writeHead(202).end();
    return this.#callers.identify(request, message, () => this.#admit(undefined)).post(frame, response);
  }

  #sessionOf({ request: { headers }, response }: Arrival): ServedClient | undefined {
    const [id, version] = [headerOf(headers, SESSION_HEADER), headerOf(headers, VERSION_HEADER)];
    const client = id === undefined ? undefined : this.#sessions.get(id);
    if (id === undefined)
      refuse(response, 400, msg`Send initialize first, and then its Mcp-Session-Id with each request.`);
    else if (!client) refuse(response, 404, msg`The session is unknown, or has ended.`);
    else if (version !== undefined && !VERSIONS.includes(version))
      refuse(response, 400, msg`Unsupported protocol version: ${version}`);
    else return client;
    return undefined;
  }

  #admit(sessionId: string | undefined): ServedClient {
    if (this.#clients.size >= this.#options.mostClients) {
      void [...this.#clients]
        .reduce((idlest, client) => (client.idleMs > idlest.idleMs ? client : idlest))
        .close();
    }
    const client = new ServedClient(this.#dial, sessionId === undefined, (reason) => {
      this.#callers.remove(client);
      this.#sessions.delete(sessionId ?? '');
      // It counts until its server is really gone, so that closing the endpoint waits for that.
      void client.close().then(() => this.#clients.delete(client));
      if (reason) this.#options.onLost(reason);
    });
    this.#clients.add(client);
    if (sessionId !== undefined) this.#sessions.set(sessionId, client);
    return client;
  }
}

function isModern(message: Message, headers: IncomingHttpHeaders): boolean {
  const saysSo =
    headers[SESSION_HEADER] === undefined &&
    modern.versions.includes(headerOf(headers, VERSION_HEADER) ?? '');
  return saysSo || (message.kind !== 'response' && eraOfRequest(message) === modern);
}

function modernProblem(
  message: Message,
  headers: IncomingHttpHeaders,
): { code: number; reason: Text } | undefined {
  if (message.kind !== 'request') return undefined;
  if (
    typeof metaOf(message.params, PROTOCOL_VERSION) !== 'string' ||
    !isObject(metaOf(message.params, CLIENT_CAPABILITIES))
  ) {
    return {
      code: INVALID_PARAMS,
      reason: msg`params._meta must hold ${PROTOCOL_VERSION} and ${CLIENT_CAPABILITIES}.`,
    };
  }
  for (const [name, value] of routingValues(message)) {
    const sent = headerOf(headers, name);
    if (sent === undefined || decodeHeaderValue(sent) !== value) {
      return { code: HEADER_MISMATCH, reason: msg`The header ${name} must be ${value}, as in the body.` };
    }
  }
  return undefined;
}
