// Run in a project that has installed mcptap and nothing else. Its argument is the installed CLI.
import { createRequire } from 'node:module';
import { connect, diff, lint, readRecording, startMock, startServer } from 'mcptap';
import { withMock } from 'mcptap/testing';

const demo = { command: process.execPath, args: [process.argv[2], 'demo', '--serve'] };
const file = new URL('録音 ä.jsonl', import.meta.url);

async function echo(server) {
  const connection = await connect(server);
  const { content } = await connection.call('echo', { text: 'héllo' }).finally(connection.close);
  return content[0].text;
}

const recorded = await withMock(file, { server: demo }, (mock) => echo(mock.stdio));
const replayed = await withMock(file, {}, (mock) => echo(mock.stdio));
const mock = await startMock(file);
const played = await startServer({ tools: [{ name: 'echo' }], presets: [{ tool: 'echo', text: 'preset' }] });
const taking = (type) => ({
  tools: [{ name: 'a', inputSchema: { type: 'object', properties: { n: { type } } } }],
});
console.log(
  JSON.stringify({
    answers: [recorded, replayed, await echo(mock.url), await echo(played.url)],
    page: (await fetch(`${played.origin}/live`)).status,
    called: (await readRecording(file)).calls.at(-1).method,
    verdicts: [(await lint(demo)).ok, (await diff(taking('number'), taking('string'))).ok],
    isRequirable: createRequire(import.meta.url)('mcptap').connect === connect,
  }),
);
await Promise.all([mock.close(), played.close()]);
