import { english, joinText, msg, type Text } from '../../core/base/text.ts';
import { preset, type ToolPreset } from '../../features/serve/bodies/response.ts';
import { withPreset } from '../../features/serve/presets.ts';
import type { App } from '../../net/api/app.ts';
import { type Route, withBody } from '../../net/api/route.ts';
import type { RequestHandler } from '../../net/transport/listener/listener.ts';
import { CallJournal } from './journal.ts';

export const API_PATH = '/api';

/** What a test in another process can read and change. */
export class MockControl {
  readonly journal = new CallJournal();
  overrides: readonly ToolPreset[] = [];
  /** Why each request since the last reset had no answer. */
  misses: string[] = [];
  readonly #clean: (value: string) => string;

  constructor(clean: (value: string) => string) {
    this.#clean = clean;
  }

  addMiss(reason: Text): void {
    this.misses.push(english(reason, this.#clean));
  }
}

const ROUTES: readonly Route<MockControl>[] = [
  {
    method: 'GET',
    path: '/api/calls',
    summary: msg`List the calls since the last reset`,
    query: { tool: msg`Only the calls to this tool` },
    run: ({ control, query }) => ({ calls: control.journal.calls(query.get('tool') ?? undefined) }),
  },
  {
    method: 'GET',
    path: '/api/misses',
    summary: msg`List the misses since the last reset`,
    run: ({ control }) => ({ misses: control.misses }),
  },
  withBody(
    {
      method: 'PUT',
      path: '/api/overrides/{tool}',
      summary: msg`Answer a tool's calls with this`,
      body: preset,
    },
    ({ control, params: { tool = '' } }, response) => {
      control.overrides = withPreset(control.overrides, { ...response, tool });
      return {};
    },
  ),
  {
    method: 'POST',
    path: '/api/reset',
    summary: msg`Forget the calls, misses and overrides`,
    run({ control }) {
      control.journal.reset();
      control.overrides = [];
      control.misses = [];
      return {};
    },
  },
];

function noRoute(path: string): Text {
  const routes = ROUTES.map((route) => msg`${route.method} ${route.path} (${route.summary})`);
  return msg`There is no route ${path}. These exist: ${joinText(routes)}.`;
}

/** Serves the API beside the MCP endpoint, and so behind the same checks of Host and Origin. */
export function withControlApi(control: MockControl, endpoint: RequestHandler): RequestHandler {
  let app: App | undefined;
  return {
    async handle(incoming) {
      const { pathname } = new URL(`http://host${incoming.request.url}`);
      if (!`${pathname}/`.startsWith(`${API_PATH}/`)) return endpoint.handle(incoming);
      const { createApp, serveApp } = await import('../../net/api/app.ts');
      app ??= createApp({ control, routes: ROUTES, noRoute });
      return serveApp(app, incoming);
    },
    close: () => endpoint.close(),
  };
}
