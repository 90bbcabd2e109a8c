// The two fixed parties of the HTTP benchmark: `upstream`, and `relay URL`, the bare proxy that ours is held against.
import { Agent, createServer, request as send } from 'node:http';

const [role, target] = process.argv.slice(2);
const EVENT = Buffer.from(
  `data: {"jsonrpc":"2.0","method":"notifications/message","params":{"data":"${'x'.repeat(16_000)}"}}\n\n`,
);
const FLOOD_EVENTS = 60_000;

function upstream(request, response) {
  const parts = [];
  request.on('data', (chunk) => parts.push(chunk));
  request.on('end', () => {
    const { id, params } = JSON.parse(Buffer.concat(parts));
    if (params.name === 'echo') {
      response.setHeader('content-type', 'application/json');
      response.end(JSON.stringify({ jsonrpc: '2.0', id, result: params }));
      return;
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(': open\n\n');
    let left = params.name === 'flood' ? FLOOD_EVENTS : 0;
    const flood = () => {
      while (left-- > 0 && response.write(EVENT));
    };
    response.on('drain', flood);
    flood();
  });
}

const agent = new Agent({ keepAlive: true });
const url = target && new URL(target);
function relay(request, response) {
  const { method, headers } = request;
  const options = { host: url.hostname, port: url.port, path: url.pathname, method, headers, agent };
  request.pipe(send(options, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers))));
}

const server = createServer({ keepAliveTimeout: 60_000 }, role === 'upstream' ? upstream : relay);
server.listen(0, '127.0.0.1', () =>
  console.error(`Listening on http://127.0.0.1:${server.address().port}/mcp`),
);
