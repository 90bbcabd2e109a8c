import { msg, type Text } from '../../../core/base/text.ts';
import { createApp, pathOf, serveApp } from '../../../net/api/app.ts';
import { pageResponse, readPageFile } from '../../../net/api/page.ts';
import { errorResponse, jsonResponse } from '../../../net/api/responses.ts';
import { ApiError } from '../../../net/api/route.ts';
import type { RequestHandler } from '../../../net/transport/listener/listener.ts';
import type { Control } from '../control.ts';
import { docsPage } from './docs-page.ts';
import { openApi } from './openapi.ts';
import { ROUTES } from './routes.ts';

/** Answers all but MCP: the API, its documents and the dashboard. */
export function controlApp(control: Control, token: string | undefined): RequestHandler['handle'] {
  const noRoute = (path: string): Text => msg`There is no route ${path}. /docs lists them.`;
  const app = createApp({ control, token, routes: ROUTES, noRoute })
    .get('/', (context) => context.redirect('/live'))
    .get('/live', () => pageResponse('html', readPageFile('index.html')))
    .get('/live/app.js', () => pageResponse('js', readPageFile('app.js')))
    .get('/live/app.css', () => pageResponse('css', readPageFile('app.css')))
    .get('/docs', () => pageResponse('html', docsPage(openApi())))
    .get('/openapi.json', () => jsonResponse(openApi()))
    .notFound((context) => {
      const path = pathOf(context).replace(/\/$/, '');
      return errorResponse(new ApiError(404, msg`There is nothing at ${path}. Try /mcp, /live or /docs.`));
    });
  return (incoming) => serveApp(app, incoming);
}
