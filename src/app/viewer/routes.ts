import { setImmediate as nextTurn } from 'node:timers/promises';
import { z } from 'zod';
import { msg } from '../../core/base/text.ts';
import { SORTS } from '../../features/viewer/list/row-list.ts';
import { timelineOf } from '../../features/viewer/list/timeline.ts';
import { ApiError, type ApiRequest, type Route, withBody } from '../../net/api/route.ts';
import { ConsentNeeded } from './consent.ts';
import type { ListQuery } from './lists.ts';
import type { Source } from './source.ts';
import type { Viewer } from './viewer.ts';

const MAX_PAGE_ROWS = 500;
const MAX_SELECTED = 5000;

const SESSIONS = {
  sessions: msg`The ids of sessions, with commas between. By default, those that the page shows first.`,
};
const LIST = { ...SESSIONS, filter: msg`A filter.` };

const destination = {
  server: z.string().trim().min(1),
  agreed: z.string().optional(),
  label: z.string().optional(),
  era: z.enum(['legacy', 'modern']).optional(),
};

export const ROUTES: readonly Route<Viewer>[] = [
  {
    method: 'GET',
    path: '/api/sessions',
    summary: msg`List the recordings that can be shown`,
    run: async ({ control }) => ({ sessions: await control.sources.list(), asks: control.sender.asks.open }),
  },
  {
    method: 'GET',
    path: '/api/rows',
    summary: msg`Get a part of the list of calls`,
    query: {
      ...LIST,
      sort: msg`time, duration or size.`,
      all: msg`Whether to list every HTTP exchange and connection too.`,
      from: msg`The first position. A negative one counts from the end.`,
      count: msg`How many rows.`,
      locate: msg`The key of a row whose position is wanted.`,
      version: msg`The version for which the caller has these rows already.`,
    },
    async run(request) {
      const { control, query } = request;
      // A file that this request opens has its first rows a turn later, which saves the page a whole poll.
      if (sourcesOf(request).filter(({ index }) => index.count === 0).length > 0) await nextTurn();
      const page = control.lists.of(listOf(request)).page({
        from: integerIn(query, 'from', 0),
        count: Math.max(0, Math.min(MAX_PAGE_ROWS, integerIn(query, 'count', 100))),
        locate: query.get('locate') ?? undefined,
        version: query.get('version') ?? undefined,
      });
      return { ...page, rows: page.rows?.map(control.withOrigin) };
    },
  },
  {
    method: 'GET',
    path: '/api/rows/{key}',
    summary: msg`Get a row with all of its steps`,
    run: ({ control, params }) => control.detail(params.key ?? ''),
  },
  {
    method: 'GET',
    path: '/api/timeline',
    summary: msg`Get a lane for each tool and method`,
    query: LIST,
    run: async (request) => timelineOf(await request.control.lists.of(listOf(request)).whole()),
  },
  {
    method: 'GET',
    path: '/api/findings',
    summary: msg`Get what triage and check find`,
    query: { ...SESSIONS, large: msg`Whether to examine large files too.` },
    run: (request) => request.control.examinations.findings(sourcesOf(request), request.query.has('large')),
  },
  {
    method: 'GET',
    path: '/api/stats',
    summary: msg`Get what the tools cost, and how they were used`,
    query: LIST,
    run: (request) => request.control.stats.of(sourcesOf(request), request.query.get('filter') ?? ''),
  },
  {
    method: 'GET',
    path: '/api/comparison',
    summary: msg`Compare the answers of two sessions`,
    query: SESSIONS,
    async run(request) {
      const { compareSources } = await import('./compare-sources.ts');
      const [before, after, third] = sourcesOf(request);
      if (!before || !after || third) throw new ApiError(422, msg`It must name two sessions.`, '?sessions');
      return compareSources(request.control.context.runtime, before, after);
    },
  },
  {
    method: 'GET',
    path: '/api/servers',
    summary: msg`List the recorded servers and their tools`,
    query: SESSIONS,
    async run(request) {
      const { knownServers } = await import('./known-servers.ts');
      return { servers: await knownServers(request.control.context.runtime, sourcesOf(request)) };
    },
  },
  withBody(
    {
      method: 'POST',
      path: '/api/tools',
      summary: msg`Ask a server for its tools`,
      body: z.strictObject(destination),
    },
    ({ control }, to) => control.sender.tools(to).then((tools) => ({ tools }), askForConsent),
  ),
  withBody(
    {
      method: 'POST',
      path: '/api/send',
      summary: msg`Send a request to a server`,
      body: z.strictObject({
        ...destination,
        method: z.string().min(1),
        name: z.string().optional(),
        text: z.string().default(''),
        origin: z.string().optional(),
      }),
    },
    ({ control }, body) =>
      control.sender.send(body, body, body.origin).then((key) => ({ key }), askForConsent),
  ),
  withBody(
    {
      method: 'POST',
      path: '/api/answer',
      summary: msg`Answer a server's request for input, or decline it`,
      body: z.strictObject({ id: z.int(), content: z.string().optional() }),
    },
    ({ control }, { id, content }) => {
      control.sender.asks.answer(id, content);
      return {};
    },
  ),
  withBody(
    {
      method: 'POST',
      path: '/api/scenario',
      summary: msg`Make a scenario of some calls`,
      body: z.strictObject({ keys: z.array(z.string()).min(1).max(MAX_SELECTED) }),
    },
    async ({ control }, { keys }) => {
      const { selectedScenario } = await import('./selected-scenario.ts');
      return selectedScenario(
        control.context,
        keys.map((key) => control.sources.rowAt(key)),
      );
    },
  ),
  withBody(
    {
      method: 'POST',
      path: '/api/files',
      summary: msg`Send a piece of a recording, and with the last piece its name`,
      body: z.strictObject({ number: z.int().optional(), base64: z.string(), name: z.string().optional() }),
    },
    async ({ control: { dropped, sources } }, { base64, name, ...body }) => {
      const number = dropped.append(body.number, Buffer.from(base64, 'base64'));
      if (name === undefined) return { number };
      const { id } = sources.add(dropped.finish(number, name), 'file', name);
      await sources.refresh();
      return { number, session: id };
    },
  ),
];

/** Nothing has been started or sent. The page shows the question, and repeats its request with the id. */
function askForConsent(error: unknown): Pick<ConsentNeeded, 'consent'> {
  if (error instanceof ConsentNeeded) return { consent: error.consent };
  throw error;
}

function sourcesOf({ control, query }: ApiRequest<Viewer>): Source[] {
  return control.sources.chosen(query.get('sessions')?.split(','));
}

function listOf(request: ApiRequest<Viewer>): ListQuery {
  const { query } = request;
  const sort = SORTS.find((each) => each === (query.get('sort') ?? 'time'));
  if (!sort) throw new ApiError(422, msg`It must be one of ${SORTS.join(', ')}.`, '?sort');
  return { sources: sourcesOf(request), filter: query.get('filter') ?? '', sort, showsAll: query.has('all') };
}

function integerIn(query: URLSearchParams, name: string, fallback: number): number {
  const text = query.get(name);
  if (text !== null && !/^-?\d{1,9}$/.test(text))
    throw new ApiError(422, msg`It must be a whole number.`, `?${name}`);
  return text === null ? fallback : Number(text);
}
