import { extended } from '../base/extended.ts';
import { Frame } from '../protocol/frame.ts';
import type { Framed, HttpStep, Stamp, TraceEvent } from '../trace/event.ts';
import type { Sink } from '../trace/sink.ts';
import { PEM_BEGIN, PEM_END } from './finders/private-keys.ts';
import { HeaderRedactor, URL_FIELD } from './header-redactor.ts';
import { isMirror, mirrorMasking } from './mirrored-headers.ts';
import type { Redactor } from './redactor.ts';

const KEPT_HEADERS = 1000;
const KEY_MATERIAL = /[A-Za-z0-9+/]{16}[A-Za-z0-9+/=]*|^[A-Za-z0-9+/=]+$/g;
const KEY_HEADER = /^\s*$|Proc-Type:|DEK-Info:|Version:|Comment:/;

/** Redacts every kind of event. An event without a secret comes back as the same object. */
export class EventRedactor {
  readonly #redactor: Redactor;
  /** Streams that are printing a private key, line by line. */
  readonly #insideKey = new Set<string>();

  readonly #headers: HeaderRedactor;

  /** A repeated header is not scanned, and so not reported, again, unless `keptHeaders` is 0. */
  constructor(redactor: Redactor, keptHeaders = KEPT_HEADERS) {
    this.#headers = new HeaderRedactor(redactor, keptHeaders);
    this.#redactor = redactor;
  }

  redact(event: TraceEvent): TraceEvent {
    switch (event.kind) {
      case 'frame':
        return this.#frame(event);
      case 'stderr': {
        const text = this.#keyLine(`${event.conn} stderr`, event.text) ?? this.#redactor.text(event.text);
        return text === event.text ? event : { ...event, text };
      }
      case 'open':
        return {
          ...event,
          command: event.command && this.#redactor.words(event.command),
          url: event.url && this.#headers.field(URL_FIELD, event.url),
        };
      case 'http':
        return this.#http(event);
      case 'close':
        return { ...event, error: this.#text(event.error) };
      case 'gap':
        return event;
    }
  }

  #frame(event: Stamp & Framed): TraceEvent {
    const { t, conn, from } = event;
    const keyLine = event.frame.startsWithBrace
      ? undefined
      : this.#keyLine(`${conn} ${from}`, event.frame.latin1);
    const frame =
      keyLine === undefined ? this.#redactor.frame(event.frame) : new Frame(Buffer.from(keyLine, 'latin1'));
    if (!frame) return { t, conn, kind: 'gap', reason: 'withheld', from, bytes: event.frame.bytes.length };
    const eventId = this.#text(event.eventId);
    return frame === event.frame && eventId === event.eventId ? event : extended(event, { frame, eventId });
  }

  #http(event: Stamp & HttpStep): TraceEvent {
    switch (event.phase) {
      case 'request': {
        const headers = this.#headers.headers(event.headers);
        const clean = { ...event, headers, url: this.#headers.field(URL_FIELD, event.url) };
        return event.proxy === undefined ? clean : { ...clean, proxy: this.#text(event.proxy) };
      }
      case 'response': {
        const headers = this.#headers.headers(event.headers);
        return headers === event.headers ? event : { ...event, headers };
      }
      case 'body':
        return { ...event, text: this.#redactor.text(event.text) };
      case 'sse':
        return {
          ...event,
          event: this.#text(event.event),
          id: this.#text(event.id),
          data: this.#text(event.data),
        };
      case 'end':
        return event.error === undefined ? event : { ...event, error: this.#text(event.error) };
    }
  }

  #text(text: string | undefined): string | undefined {
    return text && this.#redactor.text(text);
  }

  /** The masked line, if it is a part of a private key that began on an earlier line. */
  #keyLine(stream: string, line: string): string | undefined {
    if (PEM_END.test(line)) this.#insideKey.delete(stream);
    else if (PEM_BEGIN.test(line)) this.#insideKey.add(stream);
    else if (this.#insideKey.has(stream) && !KEY_HEADER.test(line)) {
      const masked = line.replace(KEY_MATERIAL, (material) => {
        this.#redactor.learn(material, 'pem');
        return this.#redactor.mask(material, 'pem');
      });
      if (masked !== line) return this.#redactor.text(masked);
      this.#insideKey.delete(stream);
    }
    return undefined;
  }
}

/** Gives `sink` redacted events only. */
export function redacting(redactor: Redactor, sink: Sink): Sink {
  const events = new EventRedactor(redactor);
  // Only its body says whether a request's headers repeat a secret, and the body is the next event.
  let waiting: Extract<TraceEvent, { readonly phase: 'request' }> | undefined;
  return {
    write(event) {
      const request = waiting;
      waiting = undefined;
      if (request) {
        const clean = events.redact(event);
        const isMasked = event.kind === 'frame' && clean.kind === 'frame' && clean !== event;
        const headers = isMasked ? mirrorMasking(request.headers, event.frame, clean.frame) : request.headers;
        sink.write(events.redact({ ...request, headers }));
        // The headers may in turn have named a secret of the body.
        sink.write(events.redact(clean));
      } else if (
        event.kind === 'http' &&
        event.phase === 'request' &&
        Object.keys(event.headers).some(isMirror)
      )
        waiting = event;
      else sink.write(events.redact(event));
    },
    flush: () => sink.flush?.(),
  };
}
