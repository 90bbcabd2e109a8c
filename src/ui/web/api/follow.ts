import { parseJson } from '../../../core/base/json-parse.ts';
import { addToFeed } from '../state/feed.ts';
import { redrawSoon } from '../state/redraw.ts';
import { server } from '../state/server.ts';
import { refreshChosenSession, show, view } from '../state/view.ts';
import { SharedStream } from './shared-stream.ts';

const stream = new SharedStream('/api/events?full=1', {
  onEvent(source) {
    const event = parseJson(source);
    const wasLoaded = server.isLoaded;
    server.apply(event);
    refreshChosenSession();
    addToFeed(event, source, wasLoaded && view.connection !== 'live');
    view.connection = 'live';
    redrawSoon();
  },
  onConnection(connection) {
    // The page is live only once it has the state.
    if (connection !== 'live') show({ connection });
  },
});

/** Follows the event stream afresh. Its first event is the whole state, so this both loads and resyncs. */
export function follow(): Promise<void> {
  return stream.start();
}
