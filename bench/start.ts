// How long mcptap takes to begin: --help and ls next to an empty Node, and a large mock next to parsing its file.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

const [TURNS, MOCK_TURNS, CALLS] = [40, 7, 100_000];

const scratch = mkdtempSync(join(tmpdir(), 'mcptap-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const start = (args) => spawn(process.execPath, args, { env: { ...process.env, MCPTAP_HOME: scratch } });
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function untilExit(...args) {
  const began = performance.now();
  const child = start(args);
  child.stdout.resume();
  const [code] = await once(child, 'close');
  if (code !== 0) throw new Error(`${args.join(' ')} exited with ${code}`);
  return performance.now() - began;
}

const message = (members) => JSON.stringify({ jsonrpc: '2.0', ...members });
const initialize = {
  id: 0,
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {} },
};
const call = (id) => ({
  id,
  method: 'tools/call',
  params: { name: 'read', arguments: { path: `notes/day ${id}.md` } },
});
const answer = (id) => ({
  id,
  result: { content: [{ type: 'text', text: `On day ${id} the fox read at the café, then left.` }] },
});

function writeRecording(path) {
  const frame = (from, members) =>
    `{"t":${members.id},"conn":"a","kind":"frame","from":"${from}","json":${message(members)}}`;
  const serverInfo = { name: 'notes', version: '1' };
  const lines = [
    '{"format":"mcptap-recording","version":1}',
    frame('client', initialize),
    frame('server', {
      id: 0,
      result: { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo },
    }),
  ];
  for (let id = 1; id <= CALLS; id++) lines.push(frame('client', call(id)), frame('server', answer(id)));
  writeFileSync(path, `${lines.join('\n')}\n`);
}

/** The times at which the handshake, and then the last recorded call, are answered. */
async function mockTimes(path) {
  const began = performance.now();
  const child = start(['dist/cli.js', 'mock', path]);
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask = async (request, expected) => {
    child.stdin.write(`${message(request)}\n`);
    if (!(await replies.next()).value.includes(expected)) throw new Error('The reply differs.');
    return performance.now() - began;
  };
  const times = [await ask(initialize, 'notes'), await ask(call(CALLS), `day ${CALLS} `)];
  child.stdin.end();
  await once(child, 'close');
  return times;
}

/** The candidates take turns with their baseline, and a ratio is the median of the turns' ratios. */
async function compare(turns, names, turn) {
  const rows = [];
  for (let count = 0; count < turns; count++) rows.push(await turn());
  const figures = (column) => ({
    ms: Math.round(median(rows.map((row) => row[column]))),
    ratio: Number(median(rows.map((row) => row[column] / row[0])).toFixed(2)),
  });
  console.table(Object.fromEntries(names.map((name, column) => [name, figures(column)])));
}

const tiny = [process.execPath, 'bench/tiny-server.cjs'];
await compare(TURNS, ['node -e 0', '--help', 'ls of a tiny server'], async () => [
  await untilExit('-e', '0'),
  await untilExit('dist/cli.js', '--help'),
  await untilExit('dist/cli.js', 'ls', '--', ...tiny),
]);

const recording = join(scratch, 'large.jsonl');
writeRecording(recording);
const parseAll =
  "for (const line of require('fs').readFileSync(process.argv[1], 'utf8').split('\\n')) if (line) JSON.parse(line)";
await compare(
  MOCK_TURNS,
  ['read and parse each line', 'mock: first reply', 'mock: first tool call'],
  async () => [await untilExit('-e', parseAll, recording), ...(await mockTimes(recording))],
);
