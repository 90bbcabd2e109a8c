import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { pick, press, soon } from '../dashboard/support.ts';
import { describeInBrowser } from '../support/browser.ts';
import { sandbox } from '../support/cli.ts';
import { called, client, exchange, handshake } from '../support/recording.ts';
import { pages } from '../web/support.ts';
import { HTTP, httpExchange, raw, STDIO, save } from './support.ts';

const MARKUP = `"'></pre></title></noscript></script><script>window.ran=1</script><img src=x onerror="window.ran=1"><!--&amp;&#60;`;

describeInBrowser('the exported page', () => {
  const open = pages();

  async function opened(events, options = {}) {
    const box = sandbox();
    await box.run(['export', save(box, events), '-o', 'page.html']);
    return open(pathToFileURL(box.path('page.html')).href, { offline: true, ...options });
  }

  test('markup stays text wherever it stands, even without the content security policy', async () => {
    const link = { type: 'resource_link', uri: 'https://elsewhere.example/a.png', name: MARKUP };
    const { page, panel, row, requests } = await opened(
      [
        { ...HTTP, url: MARKUP },
        exchange(0, 'initialize', {}, { protocolVersion: MARKUP, serverInfo: { name: MARKUP } }),
        called(MARKUP, MARKUP, { [MARKUP]: MARKUP }, MARKUP),
        exchange(
          1,
          'tools/call',
          { name: 'a' },
          { content: [link, { type: 'image', mimeType: MARKUP, data: MARKUP }] },
        ),
        httpExchange(1, {
          sent: { [MARKUP]: MARKUP },
          status: 500,
          told: [{ kind: 'http', phase: 'body', text: MARKUP }],
        }),
        { kind: 'stderr', text: `${MARKUP}\u202e\0` },
        raw('server', MARKUP),
        client({ id: 5, method: MARKUP }),
        { kind: 'close', error: MARKUP },
      ],
      { bypassCSP: true },
    );
    await soon(() => page.locator('tbody tr').count()).toBe(8);
    for (const line of await page.locator('tbody tr').all()) {
      await line.locator('td.name b').click();
      await soon(() => panel.locator('h2').textContent()).toBe(await line.locator('td.name b').textContent());
      for (const tab of await panel.getByRole('radio').all()) await tab.dispatchEvent('click');
    }
    await pick(panel, 'Overview');
    await row('stderr').click();
    await soon(() => panel.locator('pre').textContent()).toBe(`${MARKUP}\\u202e\\u0000`);
    for (const [tab, shown] of [
      ['Timeline', '.lanes'],
      [/Findings/, '.finding'],
      ['Stats', '.costs'],
    ]) {
      await pick(page.locator('.top-bar'), tab);
      await page.locator(`main ${shown}`).first().waitFor();
    }
    expect(await page.evaluate(() => [window.ran, document.images.length, document.scripts.length])).toEqual([
      undefined,
      0,
      0,
    ]);
    expect(requests).toHaveLength(1);
  });

  test('the filter and the timeline lead to frames with every digit, and nothing needs a server', async () => {
    const answer = '{"id":1,"result":{"n":[9007199254740993,1.50],"none":{},"say":"\\u4f60\\u597d World"}}';
    const { page, panel, names } = await opened([
      STDIO,
      handshake(),
      Array.from({ length: 300 }, (_, id) => called(id + 10, 'filler', {}, 'nothing')),
      client({ id: 1, method: 'tools/call', params: { name: 'sum' } }),
      raw('server', answer),
      client({ id: 2, method: 'ping' }),
      raw('server', '{"id":2,"error":{"code":1e400,"message":"No"}}'),
      client({ id: 3, method: 'tools/list' }),
    ]);
    await soon(() => page.locator('.totals span').allTextContents()).toEqual([
      '304 calls',
      '1 error',
      '1 unanswered',
    ]);
    await page.keyboard.press('/');
    await page.keyboard.insertText('world 你好');
    await soon(names).toEqual(['sum']);
    await page.fill('#filter', 'absent');
    await press(page, 'Clear it');
    await press(page, 'Only problems');
    await soon(names).toEqual(['ping', 'tools/list']);
    await press(page, 'Only problems');

    await pick(page, 'Timeline');
    const bar = page.locator('.lanes tr', { hasText: 'sum' }).locator('.bar');
    const [place, lane] = [await bar.boundingBox(), await bar.locator('..').boundingBox()];
    expect((place.x - lane.x) / lane.width).toBeGreaterThan(0.9);
    await bar.click();
    await soon(() => panel.locator('.literal').allTextContents()).toEqual(['9007199254740993', '1.50', '{}']);
    await page.reload();
    await pick(panel, 'Frames');
    expect(await panel.locator('pre').last().textContent()).toBe(answer);
    expect(await page.getByRole('button', { name: /resend|Call a tool|Open a file/ }).count()).toBe(0);
  });

  test('it fits a phone, and can be read without scripts', async () => {
    const events = [STDIO, handshake(), called(1, 'echo', {}, 'hello')];
    const viewport = { width: 380, height: 700 };
    const { page: plain } = await opened(events, { javaScriptEnabled: false, viewport });
    await plain.locator('summary').last().click();
    expect(await plain.innerText('details[open] pre')).toContain('"text":"hello"');
    const { page, panel, row } = await opened(events, { viewport });
    await row('echo').click();
    await panel.getByText('hello').waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(380);
  });
});
