import { expect, test } from 'vitest';
import { startServe } from '../serve/support.ts';
import { describeInBrowser } from '../support/browser.ts';
import { bareClient, dashboards, fill, pick, press, said, save, soon, submit } from './support.ts';

const LONG = `${'y'.repeat(150_000)}END`;

describeInBrowser('answers that the dashboard passes on', () => {
  const open = dashboards();

  test('a preset made of a call repeats its fault, its settings and all of its result', async () => {
    const { page, server, api, editor, card } = await open();
    const call = await bareClient(server.url, 'bare');
    const responses = [
      { fault: 'rpc_error', error: { code: -32042, message: 'No.', data: [1] }, delay_s: 0.01 },
      { fault: 'http_429', retry_after_s: 7 },
      { fault: 'huge_result', bytes: 99 },
      { text: LONG, _meta: { trace: 1 }, extra: { vendor: true }, progress: [{ progress: 1 }] },
    ];
    await api('presets', 'PUT', []);
    for (const [n, response] of responses.entries()) {
      await pick(page, /^Calls/);
      call('get_weather', `{"n":${n}}`);
      await api(`calls/${await card('get_weather').getAttribute('id')}/respond`, 'POST', response);
      await page.locator('.call summary', { hasText: new RegExp(`"n":${n}.*by hand`) }).click();
      await press(page, 'Make a preset of it');
      await save(editor);
    }
    expect(await api('presets')).toEqual(
      responses.map((response, n) => ({ tool: 'get_weather', match: { n }, ...response })),
    );
  });

  test('it replaces a preset only after saying so', async () => {
    const { page, api, editor, connect } = await open();
    const theirs = [{ tool: 'get_weather', match: { city: 'Oslo' }, text: 'Snow' }];
    await api('presets', 'PUT', theirs);
    await (await connect(2)).call('get_weather', { city: 'Oslo' });
    await page.locator('.call summary').click();
    await press(page, 'Make a preset of it');
    await editor.getByText('There is one like this already.').waitFor();
    await fill(editor, 'Answer', 'Sun');
    await submit(editor);
    await editor.getByText('Nothing was saved.').waitFor();
    expect(await api('presets')).toEqual(theirs);
    await save(editor);
    expect(await api('presets')).toEqual([{ ...theirs[0], text: 'Sun' }]);
  });

  test("editing a real server's result keeps the rest of it", async () => {
    const real = await startServe();
    const rest = { _meta: { 'example.com/trace': 'a1' } };
    await real.api.put('/tools/echo/preset', { text: 'Real', ...rest, extra: { vendor: 1 } });
    const { server, card } = await open(['--upstream', real.url, '--hold', 'echo']);
    const answer = (await bareClient(server.url, 'bare'))('echo', '{}');
    await card('echo').getByLabel('Review the result').check();
    await submit(card('echo'));
    await press(card('echo'), 'Edit the result');
    await fill(card('echo'), 'Answer', 'Edited');
    await submit(card('echo'));
    const { result } = JSON.parse(/\{.*\}/.exec(await answer)[0]);
    expect(result).toEqual({ content: said('Edited'), ...rest, vendor: 1 });
  });

  test('Copy gives all of a long result or frame, or says that it does not', async () => {
    const { page, api, connect } = await open();
    await api('tools/get_weather/preset', 'PUT', { text: LONG });
    await (await connect()).call('get_weather', { city: 'Oslo' });
    const copied = async (figure) => {
      await page.evaluate(() => navigator.clipboard.writeText(''));
      await press(figure, 'Copy');
      await figure.getByText('Copied').waitFor();
      return JSON.parse(await page.evaluate(() => navigator.clipboard.readText()));
    };
    await page.locator('.call summary').click();
    expect((await copied(page.locator('figure', { hasText: 'The client got' }))).content).toEqual(said(LONG));
    await page.locator('.entry summary', { hasText: 'A long frame' }).click();
    expect((await copied(page.locator('figure', { hasText: 'Raw frame' }))).result.content).toEqual(
      said(LONG),
    );
    const event = page.locator('.entry.event', { hasText: 'ended' });
    await event.locator('summary').click();
    await soon(() => event.getByRole('button').allInnerTexts()).toEqual(['Copy the start']);
  });
});
