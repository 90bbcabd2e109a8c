import { expect, test } from 'vitest';
import { describeInBrowser } from '../support/browser.ts';
import { bareClient, dashboards, fill, press, said, soon, submit } from './support.ts';

describeInBrowser('the dashboard and its server', () => {
  const open = dashboards();

  test('eight tabs all follow and can send, also after the tab that holds the stream is closed', async () => {
    const { page, openTab, connect, card } = await open();
    const tabs = [page];
    while (tabs.length < 8) tabs.push(await openTab());
    const { call } = await connect();
    for (const answer of ['Snow', 'Rain']) {
      const result = call('get_weather', { city: 'Oslo' });
      for (const tab of tabs) await soon(() => tab.title()).toBe('(1) mcptap');
      await fill(card('get_weather'), 'Answer', answer);
      await submit(card('get_weather'));
      expect((await result).content).toEqual(said(answer));
      for (const tab of tabs) await soon(() => tab.title()).toBe('mcptap');
      await tabs.pop().close();
    }
    expect(await page.getByText(/restarted|may be missing/).count()).toBe(0);
  });

  test('a tab takes over from one that has stopped without a word', async () => {
    const { page, openTab, connect } = await open();
    const leader = await openTab();
    await leader.evaluate(() => {
      BroadcastChannel.prototype.postMessage = () => {};
    });
    (await connect()).call('get_weather', { city: 'Oslo' }).catch(() => {});
    await soon(() => page.title()).toBe('(1) mcptap');
  });

  test('a restart of the server is mentioned, with the calls that it cut off', async () => {
    const { page, box, server, origin, card } = await open();
    let running = server;
    for (const signal of ['SIGKILL', 'SIGINT']) {
      (await bareClient(server.url, 'unlucky'))('get_weather', `{"city":"${signal}"}`);
      await card('get_weather').waitFor();
      await running.stop(signal);
      running = await box.serve(['serve', '--listen', new URL(origin).port, '--example']);
      await page.getByText('The server was restarted at').waitFor();
      expect(await page.locator('.call', { hasText: signal }).innerText()).toContain(
        'cut off: the server stopped',
      );
      await press(page, 'Dismiss');
    }
    expect(await page.locator('.stream').innerText()).toContain('some traffic may be missing');
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  test('a request that is slow shows a sign', async () => {
    const { page, connect, card } = await open();
    const result = (await connect()).call('get_weather', { city: 'Oslo' });
    const sign = page.getByText('Waiting for the server…');
    await page.route('**/respond', (route) => sign.waitFor().then(() => route.continue()));
    await fill(card('get_weather'), 'Answer', 'Late');
    await submit(card('get_weather'));
    expect((await result).content).toEqual(said('Late'));
    await sign.waitFor({ state: 'detached' });
  });
});
