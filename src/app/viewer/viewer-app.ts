import { Failure } from '../../core/base/failure.ts';
import { msg } from '../../core/base/text.ts';
import { createApp, pathOf, serveApp } from '../../net/api/app.ts';
import { pageResponse, readPageFile } from '../../net/api/page.ts';
import { errorResponse, jsonResponse } from '../../net/api/responses.ts';
import { ApiError } from '../../net/api/route.ts';
import type { RequestHandler } from '../../net/transport/listener/listener.ts';
import { ROUTES } from './routes.ts';
import type { Viewer } from './viewer.ts';

/** The page, which holds no data, and the API behind its token. */
export function viewerApp(viewer: Viewer, token: string): RequestHandler {
  const app = createApp({
    control: viewer,
    token,
    routes: ROUTES,
    noRoute: (path) => msg`There is no route ${path}.`,
  })
    .get('/', () => pageResponse('html', readPageFile('index.html')))
    .get('/live/app.js', () => pageResponse('js', readPageFile('app.js')))
    .get('/live/app.css', () => pageResponse('css', readPageFile('app.css')))
    .notFound((context) => errorResponse(new ApiError(404, msg`There is no route ${pathOf(context)}.`)))
    .onError((error) => {
      if (error instanceof ApiError) return errorResponse(error);
      const problem = viewer.context.translator.problem(error);
      return jsonResponse({ error: problem.message.en, problem }, {}, statusOf(error));
    });
  return { handle: (incoming) => serveApp(app, incoming), close: () => viewer.close() };
}

function statusOf(error: unknown): number {
  if (!(error instanceof Failure)) return 500;
  return error.kind === 'usage' || error.kind === 'input' ? 422 : 502;
}
