import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const BOT = 'github-actions[bot]';

/** A stand-in for the comment endpoints of the GitHub API. `intercept` may answer a request in its place. */
export async function github({ comments = [], login, intercept } = {}) {
  const requests = [];
  const route = ({ method, url, body }) => {
    if (url.pathname === '/user')
      return login ? [200, { login }] : [403, { message: 'Resource not accessible' }];
    if (body?.body.length > 65_536) return [422, { message: 'Body is too long' }];
    if (method === 'PATCH') {
      const comment = comments.find(({ id }) => url.pathname === `/repos/acme/server/issues/comments/${id}`);
      return comment ? [200, Object.assign(comment, body)] : [404, { message: 'Not Found' }];
    }
    if (url.pathname !== '/repos/acme/server/issues/7/comments') return [404, { message: 'Not Found' }];
    if (method === 'POST') {
      comments.push({ id: 5_000_000_000 + comments.length, user: { login: login ?? BOT }, ...body });
      return [201, comments.at(-1)];
    }
    const page = Number(url.searchParams.get('page') ?? 1);
    url.searchParams.set('page', page + 1);
    const link = page * 100 < comments.length ? { link: `<${url}>; rel="next"` } : {};
    return [200, comments.slice((page - 1) * 100, page * 100), link];
  };
  const server = createServer(async (incoming, response) => {
    const { method, headers } = incoming;
    const sent = await text(incoming);
    const url = new URL(incoming.url, `http://${headers.host}`);
    const request = { method, headers, url, body: sent ? JSON.parse(sent) : undefined };
    requests.push(request);
    const [status, json, extra] = intercept?.(request) ?? route(request);
    if (status === 0) response.destroy();
    else response.writeHead(status, extra).end(JSON.stringify(json));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, comments, requests };
}
