import { extended } from '../../core/base/extended.ts';
import { legacy, MODERN_VERSION, VERSIONS } from '../../core/protocol/era.ts';
import type { HttpStep, Stamp } from '../../core/trace/event.ts';
import { SESSION_HEADER, VERSION_HEADER } from '../../net/transport/http/header-map.ts';
import type { CheckEvents, Emit, HttpEvent } from './check-events.ts';
import { CheckedExchange } from './checked-exchange.ts';
import type { ConnectionState } from './connection-state.ts';

export function emitHttp(event: Stamp & HttpStep, connection: ConnectionState, emit: Emit): void {
  if (event.phase === 'request') {
    const started = new CheckedExchange(event);
    const named = started.headers[VERSION_HEADER] ?? '';
    started.version = connection.version || (VERSIONS.includes(named) ? named : '');
    connection.exchanges.set(event.exchange, started);
    return;
  }
  const http = connection.exchanges.get(event.exchange);
  if (!http) return;
  http.note(event);
  const context = (): HttpEvent => ({ connection, version: http.version, t: event.t, http });
  if (event.phase === 'response') {
    noteStatus(http, connection);
    emit('httpStatus', context());
  } else if (event.phase === 'body' && event.from === 'server') http.text = event.text;
  else if (event.phase === 'body') {
    http.sentText = event.text;
    connection.badInputAt ??= event.t;
  } else if (event.phase === 'sse') {
    if (event.event === 'endpoint' && http.method === 'GET') connection.transport = 'sse';
    http.retry = event.retry ?? http.retry;
    if (event.retry === undefined)
      noteEvent(extended(context(), { event: event.event, id: event.id, data: event.data }), emit);
  } else {
    connection.exchanges.delete(event.exchange);
    // A legacy server may turn the era probe down with a bare status.
    if (http.version === MODERN_VERSION && !connection.isModern) http.version = '';
    emit('httpEnd', extended(context(), { cutBy: event.cutBy }));
  }
}

export function noteEvent(context: CheckEvents['sse'], emit: Emit): void {
  context.http.events++;
  context.http.lastEventId = context.id ?? context.http.lastEventId;
  emit('sse', context);
}

function noteStatus(http: CheckedExchange, connection: ConnectionState): void {
  if (http.request?.method === legacy.opening && http.isOk) {
    connection.sessionId = http.responseHeaders[SESSION_HEADER];
    connection.deletedAt = undefined;
  }
  if (http.method === 'DELETE' && http.isOk && http.headers[SESSION_HEADER] === connection.sessionId)
    connection.deletedAt ??= connection.t;
  // A stream that opens after a refused handshake is the fall-back to the transport of 2024.
  const wasRefused =
    connection.offered !== undefined && connection.agreed === undefined && connection.exchanges.size === 1;
  if (http.method === 'GET' && http.isStream && !http.isResumption && wasRefused)
    connection.transport = 'sse';
}
