import { Failure } from '../../core/base/failure.ts';
import { asString, type JsonObject } from '../../core/base/json.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { msg } from '../../core/base/text.ts';
import { legacy, modern } from '../../core/protocol/era.ts';
import { LISTS } from '../../core/protocol/methods.ts';
import type { Stamp, TraceEvent } from '../../core/trace/event.ts';
import { allOf } from '../../core/trace/sink.ts';
import { listAll } from '../../net/client/listing.ts';
import type { Server } from '../../net/transport/server-address.ts';
import { type OpenServer, openServer } from '../servers/open-server.ts';
import { localName } from '../servers/resolve-server.ts';
import { Asks, CAPABILITIES } from './asks.ts';
import { Consents } from './consent.ts';
import { nextRowIn, SentRecording } from './sent-recording.ts';
import type { Source, ViewerContext } from './source.ts';
import type { Sources } from './sources.ts';
import { paramsOf, type TypedRequest } from './typed-request.ts';

const [TOOLS] = LISTS;

export interface Destination {
  /** A SERVER. */
  readonly server: string;
  /** The id of the consent that the user has just given. */
  readonly agreed?: string | undefined;
  /** The name under which the page lists the server. */
  readonly label?: string | undefined;
  /** The era that the recorded client spoke. */
  readonly era?: 'legacy' | 'modern' | undefined;
}

interface Link extends OpenServer {
  /** A session that records shows the call itself, so it is not recorded twice. */
  readonly source: Source | undefined;
  /** Gets each request that goes to the server. */
  onRequest: ((method: string, stamp: Stamp) => void) | undefined;
  tools: readonly JsonObject[] | undefined;
  /** One call is put on the wire at a time, so that each is told its own row. */
  turn: Promise<unknown>;
}

/** Sends what the page asks for. A server stays connected until the viewer ends, so that calls can build on each other. */
export class Sender {
  /** The key of each row that was sent again, by the key of the new row. */
  readonly origins = new Map<string, string>();
  readonly asks: Asks;
  readonly #context: ViewerContext;
  readonly #consents: Consents;
  readonly #recording: SentRecording;
  readonly #sources: Sources;
  readonly #timeoutMs: number;
  readonly #links = new Map<string, Promise<Link>>();
  #callCount = 0;

  constructor(context: ViewerContext, sources: Sources, timeoutMs: number) {
    this.#context = context;
    this.asks = new Asks(context.runtime);
    this.#consents = new Consents(context);
    this.#recording = new SentRecording(context.runtime, sources);
    this.#sources = sources;
    this.#timeoutMs = timeoutMs;
  }

  /** Resolves to the key of the new row once the request is on the wire. Its row shows how it ends. */
  async send(to: Destination, request: TypedRequest, origin: string | undefined): Promise<string> {
    const params = paramsOf(request);
    const link = await this.#linkTo(to);
    const begin = (): Promise<Stamp> => this.#begin(link, request.method, params);
    const sent = link.turn.then(async () =>
      link.source ? nextRowIn(link.source, request, begin) : this.#recording.keyOf(await begin()),
    );
    link.turn = sent.catch(() => {});
    const key = await sent;
    if (origin !== undefined) this.origins.set(key, origin);
    return key;
  }

  /** The tools that the server lists now, each as JSON text. */
  async tools(to: Destination): Promise<string[]> {
    const link = await this.#linkTo(to);
    const { items, problem } = await listAll(link.client, TOOLS);
    if (problem && items.length === 0) throw new Failure('protocol', problem);
    link.tools = items;
    return items.map((tool) => this.#context.runtime.redactor.text(writeJson(tool)));
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.#links.values()].map(async (link) => (await link).close()));
  }

  async #begin(link: Link, method: string, params: JsonObject | undefined): Promise<Stamp> {
    const { client } = link;
    const tool = method === 'tools/call' ? asString(params?.name) : undefined;
    // The definition says whether the tool runs as a task, and over HTTP which arguments go in headers too.
    if (tool !== undefined) link.tools ??= (await listAll(client, TOOLS)).items;
    const definition = link.tools?.find(({ name }) => name === tool);
    return new Promise((resolve, reject) => {
      link.onRequest = (seen, stamp) => seen === method && resolve(stamp);
      const answer =
        tool === undefined
          ? client.request(method, params)
          : client.callTool(tool, params?.arguments, {
              definition,
              progressToken: `web-${++this.#callCount}`,
            });
      answer.then(
        () => reject(new Failure('input', msg`The call was sent, but could not be recorded.`)),
        reject,
      );
    });
  }

  async #linkTo(to: Destination): Promise<Link> {
    const { server, id } = await this.#consents.resolve(to.server, to.agreed);
    const known = this.#links.get(id);
    const link = await known?.catch(() => undefined);
    if (link && !link.client.connection.isLost) return link;
    // Another request may have connected meanwhile.
    const current = this.#links.get(id);
    if (current && current !== known) return current;
    const opening = Promise.resolve(link?.close()).then(() => this.#open(server, to));
    this.#links.set(id, opening);
    return opening;
  }

  async #open(server: Server, { label, era }: Destination): Promise<Link> {
    const source = server.session && this.#sources.ofSession(server.session.name);
    const sink = source ? allOf([]) : this.#recording.open();
    let link: Link | undefined;
    const write = (event: TraceEvent): void => {
      sink.write(event.kind === 'open' ? { ...event, name: label ?? server.name } : event);
      if (event.kind !== 'frame' || event.from !== 'client') return;
      for (const message of event.frame.messages)
        if (message.kind === 'request') link?.onRequest?.(message.method, event);
    };
    const opened = await openServer(this.#context.runtime, server, {
      timeoutMs: this.#timeoutMs,
      capabilities: CAPABILITIES,
      answer: this.asks.answererFor(
        label ?? server.name ?? (server.kind === 'http' ? server.url.host : localName(server.launch)),
      ),
      preferredEra: era && { legacy, modern }[era],
      observe: () => ({ write, flush: () => sink.flush?.() }),
    });
    link = { ...opened, source, onRequest: undefined, tools: undefined, turn: Promise.resolve() };
    return link;
  }
}
