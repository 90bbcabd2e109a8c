import { createServer, connect as dial } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { describeInBrowser } from '../support/browser.ts';
import { bareClient, dashboards, fill, pick, press, said, soon, submit, typedIn } from './support.ts';

/** A way to a port that can be cut and mended. */
async function breakableWay(port) {
  const sockets = new Set();
  let isCut = false;
  const relay = createServer((near) => {
    if (isCut) return void near.destroy();
    const far = dial(port, '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  });
  await new Promise((resolve) => relay.listen(0, '127.0.0.1', resolve));
  const cut = () => {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    cut();
    relay.close();
  });
  return { origin: `http://127.0.0.1:${relay.address().port}`, cut, mend: () => (isCut = false) };
}

describeInBrowser('the dashboard as a page', () => {
  const open = dashboards();

  test('markup from a client stays text', async () => {
    const { page, server, api } = await open();
    const markup = '<img src=x><i>m</i>';
    await api('tools', 'PUT', [{ name: markup, description: markup }]);
    (await bareClient(server.url, markup))(markup, JSON.stringify({ [markup]: `${markup}\u202e` }));
    const held = page.getByRole('article');
    expect(await held.locator('h3').innerText()).toBe(markup);
    expect(await held.locator('pre').innerText()).toContain(`"${markup}\\u202e"`);
    await page.locator('.entry.client summary', { hasText: 'tools/call' }).click();
    expect(await page.locator('.entry figure', { hasText: 'Raw frame' }).innerText()).toContain(
      `{"name":"${markup}"`,
    );
    expect(await page.locator('img, i').count()).toBe(0);
    await pick(page, `${markup} 1`);
    await pick(page, /^Tools/);
    expect(await page.locator('.item p').innerText()).toBe(markup);
    expect(await page.locator('img, i').count()).toBe(0);
  });

  test('the token is asked for, or taken from the address, and is never in a URL', async () => {
    const token = ['made', 'up', 'a+b/c='].join('-');
    const { page, origin, requests, connect, card } = await open(['--example', '--token', token], {
      isOpened: false,
    });
    await page.goto(`${origin}/live`);
    for (const wrong of ['wrong', '错']) {
      await fill(page, 'Token', wrong);
      await press(page, 'Unlock');
      await page.getByText('did not accept that token').waitFor();
    }
    await fill(page, 'Token', token);
    await press(page, 'Unlock');
    await page.locator('.welcome').waitFor();
    await page.reload();
    await page.locator('.welcome').waitFor();

    await page.evaluate(() => sessionStorage.clear());
    await page.goto(`${origin}/docs`);
    await page.goto(`${origin}/live#token=${token}`);
    const result = (await connect()).call('get_weather', { city: 'Oslo' });
    await fill(card('get_weather'), 'Answer', 'Rain.');
    await submit(card('get_weather'));
    expect((await result).content).toEqual(said('Rain.'));
    expect(page.url()).toBe(`${origin}/live`);
    expect(requests.filter((path) => path.includes('made-up'))).toEqual([]);
  });

  test('a reconnect brings what was missed, and keeps what is being typed', async () => {
    const { page, origin, api, connect, card, editor } = await open(['--example'], { isOpened: false });
    const way = await breakableWay(new URL(origin).port);
    await page.goto(`${way.origin}/live`);
    const { call } = await connect();
    const result = call('get_weather', { city: 'Oslo' });
    call('ask_a_person', { question: '?' });
    await fill(card('ask_a_person'), 'Answer', 'Too late');
    await pick(page, /^Tools/);
    await press(page, 'Add a tool');
    await fill(editor, 'Name', 'half');
    await pick(page, /^Calls/);
    await fill(card('get_weather'), 'Answer', 'Sn');

    way.cut();
    await page.getByText('The server cannot be reached.').waitFor();
    await page.keyboard.press('Control+Enter');
    await page.getByText('Nothing was sent.').waitFor();
    const other = (await api('pending')).find(({ tool }) => tool === 'ask_a_person');
    await api(`calls/${other.call_id}/respond`, 'POST', { text: 'From elsewhere' });
    await api('tools', 'PUT', [{ name: 'missed' }]);
    way.mend();
    await card('ask_a_person').getByText('This call has ended.').waitFor();
    await page.keyboard.type('ow');
    await page.keyboard.press('Control+Enter');
    expect((await result).content).toEqual(said('Snow'));
    expect(await typedIn(card('ask_a_person'), 'Answer')).toBe('Too late');
    await press(page, 'Discard');
    await soon(() => page.getByRole('article').count()).toBe(0);
    await pick(page, /^Tools/);
    await submit(editor);
    await soon(async () => (await api('tools')).map(({ name }) => name)).toEqual(['missed', 'half']);
  });

  test('it makes one request for its data, however much happens and time passes', async () => {
    const { page, origin, requests, connect, card } = await open(['--example'], { isOpened: false });
    await page.clock.install();
    await page.goto(`${origin}/live`);
    const { call } = await connect();
    call('get_weather', { city: 'Oslo' }).catch(() => {});
    await card('get_weather').waitFor();
    for (let round = 1; round <= 3; round++) {
      await page.clock.runFor(25_000);
      await call('get_weather', { city: 'Paris' });
      await soon(() => page.locator('.call', { hasText: 'preset' }).count()).toBe(round);
    }
    expect(await page.getByRole('timer').innerText()).toMatch(/^[23]:\d\d left$/);
    expect(requests.sort()).toEqual(['/api/events?full=1', '/live', '/live/app.css', '/live/app.js']);
  });

  test('with 1,000 sessions and held calls it draws few, and any one can be answered', async () => {
    const { page, server, card } = await open();
    const answers = [];
    for (let start = 0; start < 1000; start += 50) {
      const numbers = Array.from({ length: 50 }, (_, index) => start + index);
      const clients = await Promise.all(numbers.map((number) => bareClient(server.url, `agent-${number}`)));
      answers.push(...clients.map((call) => call('get_weather', '{"city":"Oslo"}')));
    }
    await soon(() => page.title()).toBe('(1000) mcptap');
    expect(await page.locator('*').count()).toBeLessThan(2500);
    expect(await page.locator('.stream .more').innerText()).toBe('Show more (900 left)');
    await page.keyboard.press('/');
    await page.keyboard.type('agent-987');
    await pick(page, /agent-987/);
    await fill(card('get_weather'), 'Answer', 'Only you');
    await submit(card('get_weather'));
    expect(await answers[987]).toContain('Only you');
    await soon(() => page.title()).toBe('(999) mcptap');
  });

  test('its stream keeps the latest 1,000 entries, cuts a long frame, and the calls that are left out are counted', async () => {
    const { page, server } = await open();
    const call = await bareClient(server.url, 'busy');
    for (let count = 0; count < 520; count++) await call('missing', '{}');
    await call('long', JSON.stringify({ text: 'y'.repeat(70_000) }));
    await soon(() => page.locator('.stream').innerText()).toContain('A long frame');
    expect(await page.locator('.stream .more').innerText()).toBe('Show more (900 left)');
    await page.getByText('leaves out 321 earlier ones').waitFor();
    await page.reload();
    await page.getByText('leaves out 321 earlier ones').waitFor();
  });

  test('a reload keeps the theme, the tab and the session', async () => {
    const { page, connect } = await open();
    await connect();
    const background = () => page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    const light = await background();
    await press(page, 'Switch between light and dark');
    const dark = await background();
    await pick(page, /test 1/);
    await pick(page, /^Presets/);
    await page.reload();
    await page.getByText('These presets are for this session alone').waitFor();
    expect([await background(), dark === light]).toEqual([dark, false]);
    await press(page, 'Switch between light and dark');
    await page.reload();
    await page.locator('.connection.live').waitFor();
    expect(await background()).toBe(light);
  });

  test('it is in Chinese when the browser is', async () => {
    const { page, connect, card } = await open(['--example'], { locale: 'zh-CN' });
    expect(await page.locator('html').getAttribute('lang')).toBe('zh-Hans');
    const result = (await connect()).call('get_weather', { city: '北京' });
    expect(await card('get_weather').getByRole('timer').innerText()).toMatch(/^剩余 \d:\d\d$/);
    await fill(card('get_weather'), '回复', '晴');
    await page.getByRole('button', { name: '发送' }).click();
    expect((await result).content).toEqual(said('晴'));
  });
});
