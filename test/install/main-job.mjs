// What every way of getting mcptap must do. Each function takes a user of user.mjs.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { fromRoot, until } from '../support/plain.mjs';
import { APP_FOLDER, call, entryOf, STATE_FOLDER } from './user.mjs';

export const TRACKER = [process.execPath, fromRoot('examples/tracker-server.mjs')];
const SECRET = ['ghp', 'x7Kq2LmN9pRs4TuV6wYz1AbC3dEf5GhJ8kM0'].join('_');
export const DESKTOP_CONFIG = `${APP_FOLDER}/Claude/claude_desktop_config.json`;

async function useTracker(client, title = 'Login bug') {
  const { id } = JSON.parse(await call(client, 'create_issue', { title }));
  const closed = JSON.parse(await call(client, 'close_issue', { id }));
  await client.close();
  assert.deepEqual(closed, { id, title, status: 'closed' });
}

/** Taps a client in its config, reads the recording, and takes the tap out again. */
export async function tapAClient(user) {
  const config = `${JSON.stringify({ mcpServers: { tracker: entryOf(TRACKER) } }, null, 2)}\n`;
  user.write(DESKTOP_CONFIG, config);
  await user.run(['attach', 'tracker', '--yes']);
  const attached = JSON.parse(user.read(DESKTOP_CONFIG)).mcpServers.tracker;
  assert.deepEqual(attached, entryOf([...user.self, 'watch', '--name=tracker', '--', ...TRACKER]));
  const [found] = (await user.json(['discover'])).servers;
  assert.deepEqual([found.client, found.attached], ['claude-desktop', true]);

  await useTracker(await user.connect(attached), `Leaked ${SECRET}`);
  const kept = readdirSync(user.path(STATE_FOLDER), { recursive: true })
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => user.read(`${STATE_FOLDER}/${name}`))
    .join('');
  assert.match(kept, /Leaked \[REDACTED:/);
  assert.ok(!kept.includes(SECRET));
  assert.match(await user.run(['show']), /tools\/call create_issue.*Leaked \[REDACTED:/);

  await user.run(['detach', 'tracker', '--yes']);
  assert.equal(user.read(DESKTOP_CONFIG), config);
}

/** Leaves the file r.jsonl. */
export async function record(user) {
  const printed = JSON.parse(await user.run(['record', '--print-config', '-o', 'r.jsonl', '--', ...TRACKER]));
  const [entry] = Object.values(printed.mcpServers);
  assert.deepEqual([entry.command, ...entry.args].slice(0, user.self.length + 1), [...user.self, 'record']);
  await useTracker(await user.connect(entry));
}

/** Mocks r.jsonl, compares its contract, and keeps it as a scenario that tests the server and mocks it. */
export async function keepTheRecording(user) {
  await useTracker(await user.connect(entryOf([...user.self, 'mock', 'r.jsonl'])));

  await user.run(['snapshot', '-o', 'contract.json', '--', ...TRACKER]);
  assert.equal((await user.json(['diff', 'contract.json', '--', ...TRACKER])).ok, true);
  const demo = (await user.run(['demo', '--cmd'])).trim();
  const { findings } = await user.json(['diff', 'contract.json', demo], { code: 1 });
  assert.ok(findings.some(({ subject, rule }) => subject.includes('create_issue') && /removed/.test(rule)));

  await user.run(['export', 'r.jsonl', '-o', 'tests/tracker.mcp.yaml']);
  assert.match(user.read('tests/tracker.mcp.yaml'), /call: create_issue.*save:.*call: close_issue/s);
  const server = TRACKER.map((word) => `"${word}"`).join(' ');
  assert.equal((await user.json(['test', '--server', server])).ok, true);
  assert.equal((await user.json(['test', '--server', demo], { code: 1 })).ok, false);
  await useTracker(await user.connect(entryOf([...user.self, 'mock', 'tests/tracker.mcp.yaml'])));
}

/** Gives a test command the mock of r.jsonl, on stdio and on HTTP. */
export async function runWithMocks(user) {
  const tests = [process.execPath, fromRoot('test/install/agent.mjs')];
  const output = await user.run(['run', '--mock', 'a=r.jsonl', '--', ...tests, 'Login bug']);
  const { command, titles } = JSON.parse(output);
  assert.deepEqual(command.slice(0, user.self.length), user.self);
  assert.deepEqual(titles, ['Login bug', 'Login bug']);
  await user.run(['run', '--mock', 'a=r.jsonl', '--', ...tests, 'Never recorded'], { code: 1 });
}

/** Expects a page to be served with all its scripts and styles. */
async function expectPage(url) {
  const page = await (await fetch(url)).text();
  const assets = [...page.matchAll(/(?:src|href)="([^":]+\.(?:js|css))"/g)];
  assert.ok(assets.length > 1, page);
  for (const [, path] of assets) {
    const response = await fetch(new URL(path, url));
    assert.equal(response.status, 200);
    assert.ok((await response.text()).length > 1000);
  }
}

export async function serveDashboard(user) {
  const serving = user.start(['serve', '--example', '--listen', '0']);
  const [, url] = await until(() => /dashboard is at (\S+),/.exec(serving.stderr));
  await expectPage(url);
  return url;
}

/** Shows r.jsonl in the viewer and exports it as a page. Gives the viewer's address. */
export async function viewTheRecording(user) {
  const viewer = user.start(['web', 'r.jsonl', '--no-browser']);
  const [, url] = await until(() => /Listening on (\S+)\n/.exec(viewer.stderr));
  await expectPage(url);
  assert.equal((await fetch(new URL('/api/sessions', url))).status, 401);
  const headers = { authorization: `Bearer ${new URL(url).hash.replace('#token=', '')}` };
  await until(async () => {
    const { rows } = await (await fetch(new URL('/api/rows?count=50', url), { headers })).json();
    return rows.some(({ tool }) => tool === 'close_issue');
  });
  await user.run(['export', 'r.jsonl', '-o', 'r.html']);
  assert.match(user.read('r.html'), /close_issue/);
  return url;
}

export async function mainJob(user) {
  await tapAClient(user);
  await record(user);
  await keepTheRecording(user);
  await runWithMocks(user);
  await viewTheRecording(user);
}
