import { oncePer } from '../../../core/base/once-per.ts';
import { encodeEvent, openEventStream } from '../../../net/api/event-stream.ts';
import type { ApiRequest } from '../../../net/api/route.ts';
import type { Control } from '../control.ts';
import { type ControlEvent, EVENT_TYPES, eventOf } from '../events.ts';

const MAX_RECENT_CALLS = 200;

const encode = oncePer((event: ControlEvent) => encodeEvent(event.type, event));

export function streamEvents(apiRequest: ApiRequest<Control>): undefined {
  const { control, query, response } = apiRequest;
  const sessionId = query.get('session_id') || undefined;
  const isFull = ['1', 'true'].includes(query.get('full') ?? '');
  const write = openEventStream(response, isFull ? encode(stateEvent(apiRequest)) : undefined);
  const stop = control.events.listen((event) => {
    if (!isFull && !EVENT_TYPES.some((type) => type === event.type)) return;
    if (sessionId === undefined || event.session_id === sessionId) write(encode(event));
    else if (event.type === 'tools_updated' && event.session_id === null) {
      const session = control.sessions.get(sessionId);
      if (session && !session.ownTools) write(encode({ ...event, session_id: sessionId }));
    }
  });
  response.on('close', stop);
  return undefined;
}

/**
 * The whole state is sent as the stream's first event, so that no change can be missed between loading and
 * following.
 */
function stateEvent({ control }: ApiRequest<Control>): ControlEvent {
  const { defaults, sessions, journal, timeoutMs, real } = control;
  const { entries } = journal;
  const calls = entries.filter(
    (entry, index) => entry.duration_s === undefined || index >= entries.length - MAX_RECENT_CALLS,
  );
  return eventOf('state', null, {
    defaults,
    sessions: sessions.all.map((session) => session.toJson()),
    calls,
    earlier_calls: entries.length - calls.length,
    started_at: control.startedAt,
    timeout_s: timeoutMs / 1000,
    upstream: real ? { server_info: real.party.info, tools: real.tools } : null,
  });
}
