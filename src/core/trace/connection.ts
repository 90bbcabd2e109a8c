import { asObject, asString, at, type JsonObject } from '../base/json.ts';
import { joinWords } from '../base/shell-words.ts';
import { type Era, eraOfRequest, legacy, modern } from '../protocol/era.ts';
import type { Request, Response } from '../protocol/message.ts';
import { CLIENT_INFO, metaOf, SERVER_INFO } from '../protocol/meta.ts';
import { opensConversation } from '../protocol/methods.ts';
import type { Opened } from './event.ts';

/** The facts of one connection. Each is `undefined` until the traffic has shown it. */
export class Connection {
  readonly id: string;
  /** Connections count up from 0 in the order of their first event, so the highest is the newest launch. */
  readonly launch: number;
  /** Holds the transport, and the command or URL. */
  opened: Opened | undefined;
  era: Era | undefined;
  client: JsonObject | undefined;
  /** From the handshake. In the modern era each request declares its own instead. */
  clientCapabilities: JsonObject | undefined;
  server: JsonObject | undefined;
  /** A modern server names itself in any result, so this may be known where `server` is not. */
  serverInfoName: string | undefined;
  serverCapabilities: JsonObject | undefined;
  /** The revision that the handshake agreed on, or all that a modern server offers. */
  versions: readonly string[] | undefined;

  constructor(id: string, launch: number) {
    this.id = id;
    this.launch = launch;
  }

  /** The URL or the command line. */
  get address(): string {
    return this.opened?.url ?? joinWords(this.opened?.command ?? []);
  }

  /** The name that the tap was given for the server, or else the server's own. */
  get serverName(): string | undefined {
    return this.opened?.name || this.serverInfoName || undefined;
  }

  /** The newest of `versions`. */
  get protocolVersion(): string | undefined {
    return this.versions?.toSorted().at(-1);
  }

  /** Takes a request of the client. */
  noteRequest({ method, params }: Request): void {
    if (method === legacy.opening) {
      this.client = asObject(params.clientInfo);
      this.clientCapabilities = asObject(params.capabilities) ?? {};
    } else this.client ??= asObject(metaOf(params, CLIENT_INFO));
  }

  /** Takes a response of the server. */
  noteResponse(request: Pick<Request, 'method' | 'params'>, { result }: Response): void {
    this.serverInfoName ??= asString(at(metaOf(result, SERVER_INFO), 'name'));
    if (!opensConversation(request.method) || !asObject(result)) return;
    // A probe after the handshake does not undo what was agreed.
    if (request.method === modern.opening && this.era === legacy) return;
    this.era = eraOfRequest(request);
    const { info, versions } = this.era.readIntroduction(result);
    this.server = info;
    this.serverInfoName = asString(info.name);
    this.serverCapabilities = asObject(at(result, 'capabilities'));
    this.versions = versions;
  }
}
