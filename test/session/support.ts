import { mkdirSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { onTestFinished } from 'vitest';
import { fromRoot, isRunning, until } from '../support/cli.ts';

const KIT = pathToFileURL(fromRoot('test/servers/kit.mjs')).href;

/** Writes src/server.mjs, a server that counts. `tools` are listed beside its own, and `before` runs as it starts. */
export function writeServer(box, { version = 'one', tools = [], before = '' } = {}) {
  mkdirSync(box.path('src'), { recursive: true });
  writeFileSync(
    box.path('src/server.mjs'),
    `import { writeFileSync } from 'node:fs';
import { send, serve, text } from '${KIT}';
${before}
let count = 0;
let asker;
const setUp = [];
const calls = {
  count: () => text(String(++count)),
  version: () => text('${version}'),
  pid: () => text(String(process.pid)),
  setUp: () => text(setUp.join(' ')),
  secret: () => (console.error('using ' + process.env.VAULT), text('ok')),
  hang: () => void console.error('hanging'),
  crash() { console.error('the disk is full'); process.exit(7); },
  crashLater() { setTimeout(calls.crash, 50); return text('ok'); },
  ask(_, { id }) {
    asker = id;
    send({ id: 0, method: 'elicitation/create', params: { message: 'Name?', requestedSchema: { type: 'object', properties: {} } } });
  },
  async slow({ arguments: { label }, _meta: { progressToken } }) {
    send({ method: 'notifications/progress', params: { progressToken, progress: 1, message: label } });
    await new Promise((done) => setTimeout(done, 300));
    return text(label);
  },
};
const keep = (_, { method, params }) => (setUp.push(params?.level ?? params?.uri ?? method), {});
serve(
  {
    'tools/call': (params, message) => calls[params.name](params, message),
    response: (_, { id, result }) => send({ id: asker, result: text(JSON.stringify([id, result])) }),
    'notifications/initialized': keep,
    'notifications/cancelled': keep,
    'logging/setLevel': keep,
    'resources/subscribe': keep,
  },
  { tools: [...Object.keys(calls), ...${JSON.stringify(tools)}].map((name) => ({ name, inputSchema: { type: 'object' } })) },
);
`,
  );
  return [process.execPath, box.path('src/server.mjs')];
}

/** Starts the session `dev`, which does not outlive the test. */
export async function startSession(box, server, ...flags) {
  const target = typeof server === 'string' ? [server] : ['--', ...server];
  const started = await box.run(['session', 'start', 'dev', '--json', ...flags, ...target]);
  if (started.code !== 0) throw new Error(started.stderr);
  const { pid } = started.json;
  onTestFinished(async () => {
    if (isRunning(pid)) process.kill(pid);
    await until(() => !isRunning(pid));
  });
  return started.json;
}

export const callDev = (box, tool, ...more) => box.run(['call', '@dev', tool, '--result', ...more]);
export const answerOf = async (box, tool, ...more) => (await callDev(box, tool, ...more)).stdout.trim();
