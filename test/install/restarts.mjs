// What starts a further process of mcptap, or watches files. Each function takes a user of user.mjs.
import assert from 'node:assert/strict';
import { fromRoot, isRunning, until } from '../support/plain.mjs';
import { call, entryOf, STATE_FOLDER } from './user.mjs';

export const CHANGING = [process.execPath, fromRoot('test/install/changing-server.mjs')];

/** Gives the address that the session listened on. */
export async function keepASession(user, server = CHANGING, env = {}) {
  const about = async () => JSON.parse((await user.json(['call', '@dev', 'about'])).result.content[0].text);
  user.write('src/version.txt', 'one');
  const session = await user.json(['session', 'start', 'dev', '--idle', '120', '--', ...server], { env });
  user.afterwards(() => user.start(['session', 'stop', 'dev']).done);
  const { socket } = JSON.parse(user.read(`${STATE_FOLDER}/sessions/dev.json`));
  const first = await about();
  user.write('src/version.txt', 'two');
  assert.deepEqual(await about(), { pid: first.pid, version: 'one' });
  await user.run(['session', 'restart', 'dev']);
  const second = await about();
  assert.equal(second.version, 'two');
  await user.run(['session', 'stop', 'dev']);
  await until(() => ![session.pid, first.pid, second.pid].some(isRunning));
  return socket;
}

export async function reloadUnderAClient(user, server = CHANGING, env = {}) {
  user.write('src/version.txt', 'one');
  const client = await user.connect({
    ...entryOf([...user.self, 'watch', '--reload', 'src', '--', ...server]),
    env,
  });
  const about = async () => JSON.parse(await call(client, 'about'));
  const first = await about();
  assert.equal(first.version, 'one');
  user.write('src/version.txt', 'two');
  // A call that is in flight at the restart fails.
  const second = await until(() =>
    about().then(
      (now) => now.version === 'two' && now,
      () => false,
    ),
  );
  await client.close();
  await until(() => ![first.pid, second.pid].some(isRunning));
}
