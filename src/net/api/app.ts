import { createHash, timingSafeEqual } from 'node:crypto';
import { getRequestListener } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { type Context, type Handler, Hono, type MiddlewareHandler } from 'hono';
import { decodeFile } from '../../core/base/encoding.ts';
import { errorMessage } from '../../core/base/failure.ts';
import type { Json } from '../../core/base/json.ts';
import { parseJson } from '../../core/base/json-parse.ts';
import { msg, type Text } from '../../core/base/text.ts';
import { handleCors } from '../transport/listener/cors.ts';
import type { IncomingRequest } from '../transport/listener/listener.ts';
import { errorResponse, jsonResponse } from './responses.ts';
import { ApiError, type Route } from './route.ts';

// hono loads Node's fetch classes, which takes time. Import this file on demand where the API may go unused.

interface Env {
  Bindings: IncomingRequest;
}

export type App = Hono<Env>;

export interface Api<Controlled> {
  readonly control: Controlled;
  readonly routes: readonly Route<Controlled>[];
  /** The bearer token that everything under /api requires. */
  readonly token?: string | undefined;
  /** What to say about a path under /api that has no route. */
  noRoute(path: string): Text;
}

/** An app with the routes under /api. Pages may be added to it. */
export function createApp<Controlled>({ control, routes, token, noRoute }: Api<Controlled>): App {
  const app: App = new Hono({ strict: false });
  app.onError((error) => errorResponse(error));
  app.use('/api/*', async ({ env }, next) => (handleCors(env) ? RESPONSE_ALREADY_SENT : next()));
  if (token !== undefined) app.use('/api/*', requireToken(token));
  app.use('/api/*', (context, next) => {
    for (const part of pathOf(context).split('/')) expectValidEscapes(part);
    return next();
  });
  for (const route of routes) app.on(route.method, honoPath(route.path), handlerOf(route, control));
  for (const path of new Set(routes.map((route) => route.path))) {
    const allow = routes.flatMap((route) => (route.path === path ? [route.method] : [])).join(', ');
    app.all(honoPath(path), (context) =>
      errorResponse(new ApiError(405, msg`${pathOf(context)} takes ${allow}.`), { allow }),
    );
  }
  app.all('/api/*', (context) => errorResponse(new ApiError(404, noRoute(pathOf(context)))));
  return app;
}

/** Answers a request of `listen`, which has checked its Host and Origin, and read its body within the limit. */
export function serveApp(app: App, incoming: IncomingRequest): Promise<void> {
  return getRequestListener((request) => app.fetch(request, incoming), {
    // The process may be a user's test run, whose Request and Response are not ours to replace.
    overrideGlobalObjects: false,
    autoCleanupIncoming: false,
    errorHandler: (error) => errorResponse(new ApiError(400, msg`${errorMessage(error)}`)),
  })(incoming.request, incoming.response);
}

/** The path as it was sent, with its escapes. */
export function pathOf({ req }: Context): string {
  return new URL(req.url).pathname;
}

function honoPath(path: string): string {
  return path.replace(/\{(\w+)\}/g, ':$1');
}

function handlerOf<Controlled>(route: Route<Controlled>, control: Controlled): Handler<Env> {
  return async ({ req, env: { body, response } }, next) => {
    // hono runs a GET route for HEAD too, which would leave an event stream open for nobody.
    if (req.method !== route.method) return next();
    const query = new URL(req.url).searchParams;
    expectKnownQuery(route, query);
    const answer = await route.run(
      { control, params: req.param(), query, response },
      route.body && readBody(body),
    );
    return answer === undefined ? RESPONSE_ALREADY_SENT : jsonResponse(answer);
  };
}

/** hono's `bearerAuth` refuses a token with a character such as "!", and users choose their own. */
function requireToken(token: string): MiddlewareHandler {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return async ({ req }, next) => {
    const [, given] = /^Bearer +(.*)$/i.exec(req.header('authorization') ?? '') ?? [];
    if (given !== undefined && timingSafeEqual(digest(given), digest(token))) return next();
    const reason = msg`The API needs its token, as the header Authorization: Bearer TOKEN.`;
    return errorResponse(new ApiError(401, reason), { 'www-authenticate': 'Bearer' });
  };
}

/** Unknown query parameters are refused, because a mistyped filter would give an answer that looks right. */
function expectKnownQuery({ query }: Pick<Route<never>, 'query'>, given: URLSearchParams): void {
  const known = Object.keys(query ?? {});
  const unknown = query && [...given.keys()].find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new ApiError(422, msg`It must be one of ${known.join(', ')}.`, `?${unknown}`);
}

function expectValidEscapes(part: string): void {
  try {
    decodeURIComponent(part);
  } catch {
    throw new ApiError(400, msg`The path has a broken percent escape: ${part}`);
  }
}

/** Reads the body as JSON whatever its Content-Type, so that a plain `curl -d` works. */
function readBody(bytes: Buffer): Json | undefined {
  const text = decodeFile(bytes)?.text;
  if (text === undefined)
    throw new ApiError(400, msg`It is not UTF-8 text, nor UTF-16 with a byte order mark.`, 'body');
  try {
    return text.trim() === '' ? undefined : parseJson(text);
  } catch (error) {
    throw new ApiError(400, msg`It is not valid JSON: ${errorMessage(error)}`, 'body');
  }
}
