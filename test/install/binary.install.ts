import { copyFileSync, linkSync, mkdirSync, mkdtempSync, readdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { COMMANDS } from '../../src/ui/cli/command-table.ts';
import { describeInBrowser } from '../support/browser.ts';
import { MCPTAP } from '../support/cli.ts';
import { fromRoot, removeFolder } from '../support/plain.mjs';
import { DESKTOP_CONFIG, mainJob, serveDashboard, TRACKER } from './main-job.mjs';
import { keepASession, reloadUnderAClient } from './restarts.mjs';
import { entryOf, newUser } from './user.mjs';
import { expectViewerToDraw } from './viewer-page.ts';

const ENDING = process.platform === 'win32' ? '.exe' : '';
const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'mcptap bïn-')));
// It is away from dist, and named as a release names it.
const binary = join(folder, `mcptap-${process.platform}-${process.arch}${ENDING}`);
copyFileSync(fromRoot(`dist/bin/mcptap${ENDING}`), binary);
afterAll(() => removeFolder(folder));

const userOf = (self = [binary]) => newUser(self, onTestFinished);

test('it does the main job, from tapping a client to a scenario and the viewer', () => mainJob(userOf()));

describeInBrowser('in a browser', () => {
  test('its viewer shows a recording', () => expectViewerToDraw(userOf()));
});

test('it is the process behind a session', () => keepASession(userOf()));

test('it reloads a server', () => reloadUnderAClient(userOf()));

test('it serves the dashboard', () => serveDashboard(userOf()));

test('it has every command, in Chinese too, and unpacks nothing', async () => {
  const user = userOf();
  mkdirSync(user.path('temp'));
  const env = { MCPTAP_LANG: 'zh', TMPDIR: user.path('temp'), TEMP: user.path('temp') };
  // Completion loads every command, for its flags.
  const script = await user.run(['completion', 'fish'], { env });
  expect(script).toBe(await userOf(MCPTAP).run(['completion', 'fish'], { env: { MCPTAP_LANG: 'zh' } }));
  expect(COMMANDS.filter(({ name }) => !script.includes(name))).toEqual([]);
  expect(script).toMatch(/\p{Script=Han}/u);
  expect(readdirSync(user.path(), { recursive: true })).toEqual(['temp']);
});

test('its tour runs, and it prints no warning of its own', async () => {
  const user = userOf();
  expect(await user.run(['demo'])).toMatch(/ada:\[REDACTED:.*Passed: no findings/s);
  expect(await user.start(['--version']).done).toMatchObject({ code: 0, stderr: '' });
});

test("the entry that it prints for a Node script has Node's folder on the PATH", async ({ skip }) => {
  skip(process.platform === 'win32', 'The entry has no PATH there.');
  const user = userOf();
  user.write('nvm/node', '');
  const printed = await user.run(['watch', '--print-config', './server'], {
    env: { PATH: user.path('nvm') },
  });
  expect(JSON.parse(printed).mcpServers.server.env.PATH.split(':')).toContain(user.path('nvm'));
});

test.each([
  [[binary], MCPTAP],
  [MCPTAP, [binary]],
])('what %j attached, %j knows and detaches', async (attacher, detacher) => {
  const user = userOf(attacher);
  const config = JSON.stringify({ mcpServers: { a: entryOf(TRACKER) } });
  user.write(DESKTOP_CONFIG, config);
  await user.run(['attach', 'a', '--yes']);
  const other = user.using(detacher);
  expect((await other.json(['discover'])).servers[0]).toMatchObject({
    attached: true,
    availability: 'ready',
  });
  expect((await other.json(['attach', 'a', '--yes'])).changed).toBe(false);
  await other.run(['detach', 'a', '--yes']);
  expect(user.read(DESKTOP_CONFIG)).toBe(config);
});

test('under a name that detach would not know, it does not attach', async () => {
  linkSync(binary, join(folder, `tap${ENDING}`));
  const user = userOf([join(folder, `tap${ENDING}`)]);
  user.write(DESKTOP_CONFIG, JSON.stringify({ mcpServers: { a: entryOf(TRACKER) } }));
  const { failure } = await user.json(['attach', 'a', '--yes'], { code: 2 });
  expect(failure.hint).toContain('Rename the file');
});

test("its licences and its list of software are the package's, with Node", async () => {
  const [user, ofPackage] = [userOf(), userOf(MCPTAP)];
  const [licences, shared] = await Promise.all([user, ofPackage].map(({ run }) => run(['licenses'])));
  expect(licences.startsWith(shared)).toBe(true);
  expect(licences.slice(shared.length)).toMatch(/Node\.js is licensed.*OpenSSL/s);
  const [sbom, { components }] = await Promise.all(
    [user, ofPackage].map(async ({ run }) => JSON.parse(await run(['licenses', '--sbom']))),
  );
  const node = { name: 'node', version: process.versions.node };
  expect(sbom.components).toMatchObject([...components, node]);
  expect(sbom.dependencies[0].dependsOn).toEqual(sbom.components.map(({ purl }) => purl));
});
