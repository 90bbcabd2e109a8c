import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { emptyUnderTaps, handOver } from '../../src/core/trace/recording/handover.ts';
import { Recorder } from '../../src/core/trace/recording/recorder.ts';
import { lines, MCPTAP, sandbox, until } from '../support/cli.ts';
import { called, HEADER, writeRecording } from '../support/recording.ts';
import { echo, eventsIn, outline, ping, sentIds, tapOn } from './support.ts';

const SECRET = ['ghp', 'Zq7Lm2Xc9Vb4Nn1Kd8Fs3Hj6Tw0Ry5Ue2PaB'].join('_');
const CONTINUED = ['header', 'open', 'continued', 'frame', 'frame', 'close'];
const followedIds = (follower) =>
  follower.messages.filter(({ from }) => from === 'client').map((step) => step.id);

test('pruning spares the file of a tap that is idle', async () => {
  const box = sandbox();
  const tap = box.start(['watch', '--', 'cat']);
  await echo(tap, 1);
  const [name] = fs.readdirSync(box.path('state/recordings'));
  fs.utimesSync(box.path(`state/recordings/${name}`), 1, 1);
  for (let index = 0; index < 110; index++)
    fs.writeFileSync(box.path(`state/recordings/${index}.jsonl`), HEADER);
  await box.run(['watch', '--', 'cat']);
  await echo(tap, 2);
  expect(sentIds(box.read(`state/recordings/${name}`))).toEqual([1, 2]);
  expect(fs.readdirSync(box.path('state/recordings'))).toHaveLength(101);
});

describe('a tap goes on at its path', () => {
  test.each([
    ['deleted', (path) => fs.rmSync(path)],
    ['deleted with its folder', (path) => fs.rmSync(dirname(path), { recursive: true })],
    ['moved away', (path) => fs.renameSync(path, `${path}.old`)],
    ['emptied', (path) => fs.truncateSync(path)],
  ])('when its file is %s', async (_, change) => {
    const box = sandbox();
    const tap = await tapOn(box, 'folder/f', 1);
    change(box.path('folder/f'));
    await sleep(5);
    await echo(tap, 2);
    await tap.end();
    expect(outline(box.read('folder/f'))).toEqual(CONTINUED);
  });

  test('in a copy that took its place, without opening its connection again', async () => {
    const box = sandbox();
    const tap = await tapOn(box, 'f', 1);
    fs.copyFileSync(box.path('f'), box.path('copy'));
    fs.renameSync(box.path('copy'), box.path('f'));
    await echo(tap, 2);
    expect(outline(box.read('f'))).toEqual(['header', 'open', 'frame', 'frame', 'frame', 'frame']);
  });

  test('with its start, although a frame of it has slipped into the emptied file', async () => {
    const box = sandbox();
    const tap = await tapOn(box, 'f', 1);
    const [header, , frame] = box.read('f').split('\n');
    fs.writeFileSync(box.path('f'), `${header}\n${frame}\n`);
    await echo(tap, 2);
    expect(outline(box.read('f'))).toEqual(['header', 'frame', 'open', 'continued', 'frame', 'frame']);
  });

  test('but leaves a file that is no recording alone', async () => {
    const box = sandbox();
    const tap = await tapOn(box, 'f', 1);
    fs.writeFileSync(box.path('f'), 'my notes\n');
    await echo(tap, 2);
    expect(box.read('f')).toBe('my notes\n');
    fs.rmSync(box.path('f'));
    await echo(tap, 3);
    expect(outline(box.read('f'))).toEqual(['header', 'open', 'continued', 'lost', 'frame', 'frame']);
    expect((await tap.end()).stderr).toContain(
      'Warning: f exists and is not an mcptap recording, so it was left alone. The conversation',
    );
  });

  test('after another launch with --fresh', async () => {
    const box = sandbox();
    const tap = await tapOn(box, 'f', 1);
    await box.run(['record', '-o', 'f', '--fresh', '--', 'cat'], { input: lines(ping(2), ping(3)) });
    await echo(tap, 4);
    await tap.end();
    expect(sentIds(box.read('f'))).toEqual([2, 3, 4]);
    expect(outline(box.read('f')).slice(-5)).toEqual(CONTINUED.slice(1));
  });

  test('and so does a follower of a file that was deleted', async () => {
    const box = sandbox();
    const tap = await tapOn(box, 'f', 1);
    const follower = box.start(['show', 'f', '--follow', '--json']);
    await until(() => followedIds(follower).length === 1);
    await echo(tap, 2);
    fs.rmSync(box.path('f'));
    await echo(tap, 3);
    await until(() => followedIds(follower).includes(3));
    expect(followedIds(follower)).toEqual([1, 2, 3]);
  });
});

test('a file is emptied a second time while the lock holds its taps back', () => {
  const box = sandbox();
  fs.writeFileSync(box.path('f'), HEADER);
  const files = () => fs.readdirSync(box.folder).filter((name) => name.startsWith('f'));
  const seen = [];
  emptyUnderTaps(box.path('f'), () => seen.push(files().sort().join()));
  expect([...seen, ...files()]).toEqual(['f,f.mcptap-lock', 'f,f.mcptap-lock', 'f']);
});

test('--fresh truncates no descriptor that appends', async () => {
  const box = sandbox();
  writeRecording(box, 'f', called(1, 'a', {}, 'b'));
  fs.writeFileSync(
    box.path('as-windows.cjs'),
    `const fs = require('node:fs'), { openSync, ftruncateSync } = fs, flags = new Map();
    fs.openSync = (...args) => { const fd = openSync(...args); flags.set(fd, args[1]); return fd; };
    fs.ftruncateSync = (fd, size) => {
      if (flags.get(fd).startsWith('a')) throw Object.assign(new Error('refused'), { code: 'EPERM' });
      ftruncateSync(fd, size);
    };`,
  );
  const env = { NODE_OPTIONS: '--require ./as-windows.cjs' };
  const { code } = await box.run(['record', '-o', 'f', '--fresh', '--', 'cat'], {
    env,
    input: lines(ping(7)),
  });
  expect([code, sentIds(box.read('f'))]).toEqual([0, [7]]);
});

describe.each(['a pause', 'the end'])('in a burst that goes on until %s', (ending) => {
  /** The clock stands still, so after the first writes the recorder does not look at its path. */
  function burst(target, disturb) {
    vi.useFakeTimers({ toFake: ['performance'] });
    onTestFinished(() => vi.useRealTimers());
    const recorder = new Recorder(target);
    const log = (from, to) => {
      for (let number = from; number < to; number++) {
        recorder.write({ t: 1, conn: 'c', kind: 'stderr', text: String(number) });
        recorder.flush();
      }
    };
    log(0, 50);
    disturb();
    log(50, 60);
    expect(fs.readFileSync(target, 'utf8')).not.toMatch(/"format".*"59"/s);
    if (ending === 'a pause') {
      vi.advanceTimersByTime(5);
      log(60, 61);
    }
    recorder.close();
    return eventsIn(fs.readFileSync(target, 'utf8')).map(({ text = 'header' }) => text);
  }
  const numbersFrom = (first) =>
    Array.from({ length: (ending === 'a pause' ? 61 : 60) - first }, (_, index) => String(first + index));

  test('a file that is replaced gets each write once', () => {
    const box = sandbox();
    const [target, draft] = [box.path('f'), box.path('draft')];
    const texts = burst(target, () => {
      fs.copyFileSync(target, draft);
      const old = fs.openSync(target, 'a+');
      handOver({ draft, target, old, copied: fs.statSync(target).size }, () => {});
      fs.closeSync(old);
    });
    expect(texts).toEqual(['header', ...numbersFrom(0)]);
  });

  test('a file that is emptied gets its header, and the later writes', () => {
    const target = sandbox().path('f');
    expect(burst(target, () => fs.truncateSync(target))).toEqual(['header', ...numbersFrom(50)]);
  });
});

describe('redact in place', () => {
  test('loses nothing of two busy taps, through a link, and a follower sees each frame once', async () => {
    const box = sandbox();
    const taps = [await tapOn(box, 'f', 'a0', '--no-redact')];
    fs.symlinkSync('f', box.path('link'));
    taps.push(await tapOn(box, 'link', 'b0'));
    await echo(taps[0], 'secret', { note: SECRET });
    const follower = box.start(['show', 'f', '--follow', '--json']);
    await until(() => follower.stdout !== '');
    const sent = [['a0', 'secret'], ['b0']];
    let isRedacting = true;
    const sending = (async () => {
      for (let count = 1; isRedacting; count++) {
        for (const [index, tap] of taps.entries()) {
          sent[index].push(`${'ab'[index]}${count}`);
          tap.send(ping(sent[index].at(-1)));
        }
        await sleep(1);
      }
    })();
    for (const target of ['f', 'link', 'f'])
      expect(await box.run(['redact', 'f', '-o', target])).toMatchObject({ code: 0 });
    isRedacting = false;
    await sending;
    await Promise.all(taps.map((tap) => tap.end()));

    const byTap = (ids) => [ids.filter((id) => id[0] !== 'b'), ids.filter((id) => id[0] === 'b')];
    expect(byTap(sentIds(box.read('f')))).toEqual(sent);
    expect(
      outline(box.read('f'))
        .filter((kind) => kind !== 'frame')
        .join(),
    ).toBe('header,open,open,close,close');
    expect(box.read('f')).not.toContain(SECRET);
    expect(fs.readdirSync(box.folder).sort()).toEqual(['f', 'link', 'state']);
    await until(() => follower.messages.filter(({ kind }) => kind === 'close').length === 2);
    expect(byTap(followedIds(follower))).toEqual(sent);
    expect(follower.stderr).toBe('');
  });

  test.each(['flush', 'close'])(
    'a write that comes too late for the copy is repeated at the next %s',
    (next) => {
      const box = sandbox();
      const [target, draft] = [box.path('f'), box.path('draft')];
      const recorder = new Recorder(target);
      const log = (text) => recorder.write({ t: 1, conn: 'c', kind: 'stderr', text });
      log('early');
      recorder.flush();
      fs.copyFileSync(target, draft);
      const copied = fs.statSync(target).size;
      log('late');
      recorder.flush();
      // The old file as it is when the whole handover falls between the recorder's check and its write.
      const late = fs.readFileSync(target).subarray(copied);
      fs.truncateSync(target, copied);
      const old = fs.openSync(target, 'a+');
      handOver({ draft, target, old, copied }, () => {});
      fs.writeSync(old, late);
      fs.closeSync(old);
      if (next === 'flush') {
        log('next');
        recorder.flush();
      }
      recorder.close();
      const texts = eventsIn(box.read('f')).flatMap(({ text }) => text ?? []);
      expect(texts).toEqual(next === 'flush' ? ['early', 'late', 'next'] : ['early', 'late']);
    },
  );

  test.each([
    ['a UTF-16 file', 'utf16le', 'f'],
    ['a copy of another file', 'utf8', 'other'],
  ])('names the running tap and refuses for %s', async (_, encoding, source) => {
    const box = sandbox();
    for (const name of ['f', 'other']) fs.writeFileSync(box.path(name), `\ufeff${HEADER}\n`, encoding);
    const tap = await tapOn(box, 'f', 1);
    const before = box.read('f');
    const { code, stderr } = await box.run(['redact', source, '-o', 'f']);
    expect([code, box.read('f')]).toEqual([2, before]);
    expect(stderr).toContain(`A tap (process ${tap.child.pid}) is recording to f`);
  });
});

describe.runIf(fs.existsSync('/usr/bin/prlimit'))('after a full disk', () => {
  const limit = (tap, bytes) => execFileSync('prlimit', [`--pid=${tap.child.pid}`, `--fsize=${bytes}:`]);
  const leaveRoom = (box, tap, bytes) => limit(tap, fs.statSync(box.path('f')).size + bytes);

  test.each([[[20]], [[20, 0]], [[20, 1]], [[20, 30]], [[0, 20]]])(
    'with room for %j bytes, the next frame has a line of its own',
    async (rooms) => {
      const box = sandbox();
      const tap = await tapOn(box, 'f', 'first');
      for (const [index, room] of rooms.entries()) {
        leaveRoom(box, tap, room);
        await echo(tap, index);
      }
      limit(tap, 'unlimited');
      await echo(tap, 'last');
      expect(sentIds(box.read('f'))).toEqual(['first', 'last']);
      expect(eventsIn(box.read('f')).at(-3)).toMatchObject({ reason: 'lost', events: 2 * rooms.length });
    },
  );

  test('a connection that opened meanwhile still has its start', async () => {
    const box = sandbox();
    fs.writeFileSync(box.path('f'), `${HEADER}\n{"t":1,"co`);
    const size = fs.statSync(box.path('f')).size;
    const tap = box.launch(['prlimit', `--fsize=${size + 1}:`, ...MCPTAP, 'record', '-o', 'f', '--', 'cat']);
    await echo(tap, 1);
    limit(tap, 'unlimited');
    await echo(tap, 2);
    expect(outline(box.read('f'))).toEqual(['header', 'torn', 'open', 'lost', 'frame', 'frame']);
  });

  test('a line that another launch tore takes no frame with it', async () => {
    const box = sandbox();
    const [tap, other] = [await tapOn(box, 'f', 1), await tapOn(box, 'f', 2)];
    leaveRoom(box, other, 20);
    await echo(other, 3);
    await echo(tap, 4);
    expect(sentIds(box.read('f'))).toEqual([1, 2, 4]);
  });

  test('a header that was torn is completed', async () => {
    const box = sandbox();
    await box.launch(['prlimit', '--fsize=20:', ...MCPTAP, 'record', '-o', 'f', '--', 'cat']).end();
    expect(box.read('f')).toHaveLength(20);
    await (await tapOn(box, 'f', 1)).end();
    expect(outline(box.read('f'))).toEqual(['header', 'open', 'frame', 'frame', 'close']);
  });
});
