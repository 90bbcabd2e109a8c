import * as z from 'zod/mini';
import { msg } from '../../../../core/base/text.ts';
import * as shapes from '../../../../features/viewer/shapes.ts';
import { RequestError } from '../../api/request.ts';
import { authorization } from '../../api/token.ts';
import { withSlowSign } from '../../parts/slow-sign.tsx';
import { show, view } from '../../state/view.ts';
import { problemError } from './problem.ts';
import type { ListChoice, ViewerData } from './viewer-data.ts';

// The page polls. It holds no connection open, so any number of tabs can run beside each other.

const PIECE_BYTES = 3 * 2 ** 20;
const Refusal = z.object({ error: z.string(), problem: z.optional(shapes.Problem) });

type Query = Readonly<Record<string, string | number | boolean | undefined>>;

export const API_DATA: ViewerData = {
  sessions: () => get(shapes.Sessions, 'sessions'),
  rows: (list, request) =>
    get(shapes.RowPage, 'rows', { ...queryOf(list), sort: list.sort, all: list.showsAll, ...request }),
  detail: (key) => get(shapes.Detail, `rows/${encodeURIComponent(key)}`),
  timeline: (list) => get(shapes.Timeline, 'timeline', queryOf(list)),
  findings: (sessions, large) => get(shapes.Findings, 'findings', { sessions: sessions.join(), large }),
  stats: (list) => get(shapes.StatsAnswer, 'stats', queryOf(list)),
  servers: async (sessions) =>
    (await get(shapes.KnownServers, 'servers', { sessions: sessions.join() })).servers,
  actions: {
    send: (to, request) => withSlowSign(post(shapes.Sent, 'send', { ...to, ...request })),
    tools: (to) => withSlowSign(post(shapes.ListedTools, 'tools', to)),
    answer: (id, content) => post(z.object({}), 'answer', { id, content }),
    compare: (before, after) => get(shapes.Comparison, 'comparison', { sessions: `${before},${after}` }),
    scenario: (keys) => withSlowSign(post(shapes.SavedScenario, 'scenario', { keys })),
    async open(file, onProgress) {
      for (let start = 0, number: number | undefined; ; start += PIECE_BYTES) {
        onProgress(start / (file.size || 1));
        const base64 = await base64Of(file.slice(start, start + PIECE_BYTES));
        const name = start + PIECE_BYTES >= file.size ? file.name : undefined;
        const sent: z.infer<typeof shapes.Uploaded> = await post(shapes.Uploaded, 'files', {
          number,
          base64,
          name,
        });
        if (sent.session !== undefined) return sent.session;
        number = sent.number;
      }
    },
  },
};

function queryOf({ sessions, filter }: ListChoice): Query {
  return { sessions: sessions.join(), filter };
}

function get<Shape extends z.ZodMiniType>(
  shape: Shape,
  path: string,
  query: Query = {},
): Promise<z.infer<Shape>> {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== false);
  return ask(
    shape,
    `${path}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`,
    {},
  );
}

function post<Shape extends z.ZodMiniType>(
  shape: Shape,
  path: string,
  body: object,
): Promise<z.infer<Shape>> {
  return ask(shape, path, { method: 'POST', body: JSON.stringify(body) });
}

async function ask<Shape extends z.ZodMiniType>(
  shape: Shape,
  path: string,
  init: RequestInit,
): Promise<z.infer<Shape>> {
  const response = await fetch(`/api/${path}`, { ...init, headers: authorization() }).catch(() => undefined);
  const connection = !response ? 'lost' : response.status === 401 ? 'locked' : 'live';
  if (view.connection !== connection) show({ connection });
  if (!response) throw new RequestError(msg`The server did not answer. Check that it is running.`);
  const body: unknown = await response.json().catch(() => undefined);
  if (response.ok) return shape.parse(body);
  const { error = `HTTP ${response.status}`, problem } = Refusal.safeParse(body).data ?? {};
  throw problem ? problemError(problem) : new RequestError(msg`The server refused: ${error}`);
}

function base64Of(piece: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(/,(.*)$/s.exec(String(reader.result))?.[1] ?? '');
    reader.onerror = () => reject(new RequestError(msg`The browser could not read it. Is it a folder?`));
    reader.readAsDataURL(piece);
  });
}
