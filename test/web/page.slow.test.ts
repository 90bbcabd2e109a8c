import { appendFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fill, pick, press, soon, typedIn } from '../dashboard/support.ts';
import { SECRET, STDIO, save } from '../export/support.ts';
import { describeInBrowser } from '../support/browser.ts';
import { DEMO, MCPTAP, official, quoted, sandbox, testServer } from '../support/cli.ts';
import { called, exchange, handshake, writeRecording } from '../support/recording.ts';
import { connectSdk } from '../support/sdk-clients.ts';
import { pages, startWeb } from './support.ts';

describeInBrowser('the viewer', () => {
  const open = pages();

  test('follows a live tap, filters, opens a call, resends it edited, and saves a scenario that passes', async () => {
    const box = sandbox();
    const web = await startWeb(box);
    const { page, panel, row, names, requests } = await open(web.url);
    await page.getByText('mcptap attach --all').waitFor();
    const { client } = await connectSdk(1, box, [...MCPTAP, 'watch', '--', ...official('everything')]);
    await client.listTools();
    await client.callTool({ name: 'get-sum', arguments: { a: 1, b: 'two' } });
    await client.callTool({ name: 'get-tiny-image', arguments: {} });
    const slow = { name: 'trigger-long-running-operation', arguments: { duration: 0.2, steps: 2 } };
    await client.callTool(slow, undefined, { onprogress() {} });
    await row('trigger-long').getByText('ok').waitFor();
    await row('trigger-long').getByRole('button').click();
    await soon(() => row('notifications/progress').count()).toBe(2);
    await row('get-tiny-image').click();
    await panel.getByText('image/png · 20 × 20').waitFor();

    await fill(page, 'Filter', 'tool:get-* stauts:error');
    expect(await page.textContent('#filter-mistake mark')).toBe('stauts');
    await fill(page, 'Filter', 'tool:get-* status:error');
    await soon(names).toEqual(['get-sum']);
    await row('get-sum').click();
    await pick(panel, /Findings/);
    await panel.getByText('triage.invalid-arguments').waitFor();

    await fill(page, 'Filter', 'tool:get-sum');
    await press(panel, 'Edit and resend E');
    expect(await typedIn(panel, 'b (number, required)')).toBe('"two"');
    await fill(panel, 'b (number, required)', '41');
    await page.keyboard.press('Control+Enter');
    expect(await page.textContent('dialog pre')).toContain('server-everything');
    // The key that is at hand says no.
    await page.keyboard.press('Enter');
    expect((await web.sessions()).map(({ kind }) => kind)).toEqual(['tap']);
    await panel.locator('[type=submit]').click();
    await press(page, 'Run it');
    await panel.getByText('The sum of 1 and 41 is 42.').waitFor();
    await press(panel, 'Compare with the original');
    await soon(() => panel.locator('ins').first().textContent()).toBe('+ 41');

    await row('resent').getByRole('checkbox').click();
    await press(page, 'Save as a scenario');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: /^Download/ }).click(),
    ]);
    await download.saveAs(box.path(download.suggestedFilename()));
    expect(box.read(download.suggestedFilename())).toContain('b: 41');
    expect((await box.run(['test', '--yes'])).code).toBe(0);
    expect(requests.filter((url) => !url.startsWith(web.origin) && !url.startsWith('data:'))).toEqual([]);
  });

  test('works by keyboard, has an address for each call, and says when its server is gone', async () => {
    const box = sandbox();
    const start = { ...STDIO, command: DEMO };
    const web = await startWeb(
      box,
      save(box, start, handshake(), called(1, 'echo', { text: "it's" }, 'a'), called(2, 'boom', {}, 'b')),
    );
    const { page, panel, context, row } = await open(web.url);
    await row('boom').waitFor();
    const title = () => panel.locator('h2').textContent();
    for (const [key, wanted] of [
      ['ArrowDown', 'opened'],
      ['End', 'boom'],
      ['k', 'echo'],
    ]) {
      await page.keyboard.press(key);
      await soon(title).toBe(wanted);
    }
    await press(panel, 'Copy as a command');
    const command = await page.evaluate(() => navigator.clipboard.readText());
    expect(
      (await box.launch(['sh', '-c', command.replace('mcptap', quoted(MCPTAP))]).end()).stdout,
    ).toContain("it's");

    expect(page.url()).not.toContain('token');
    const second = await context.newPage();
    await second.goto(page.url());
    await soon(() => second.locator('.panel h2').textContent()).toBe('echo');
    await page.keyboard.press('Escape');
    await panel.waitFor({ state: 'detached' });
    await page.goBack();
    await soon(title).toBe('echo');

    const stranger = await open(page.url(), { locale: 'zh-CN' });
    await stranger.page.locator('#token').fill(web.url.split('#token=')[1]);
    await stranger.page.keyboard.press('Enter');
    await stranger.panel.getByRole('button', { name: '编辑并重发' }).waitFor();
    await stranger.page.fill('#filter', 'stauts:error');
    expect(await stranger.page.textContent('#filter-mistake')).toMatch(/无法识别.*你是想写/);
    await web.stop();
    await page.getByText('mcptap web has stopped').waitFor();
  });

  test('calls a tool from its form or as raw JSON, and keeps a masked secret from being sent', async () => {
    const box = sandbox();
    const web = await startWeb(
      box,
      save(
        box,
        { ...STDIO, command: DEMO },
        handshake(),
        called(1, 'echo', { text: 'x', password: SECRET }, ''),
      ),
    );
    const { page, panel, row } = await open(web.url);
    await row('echo').click();
    await press(panel, 'Edit and resend E');
    await panel.locator('[type=submit]').click();
    await panel.getByText('stands for a masked secret, so nothing was sent').waitFor();

    await press(page, 'Call a tool N');
    await press(panel, 'Ask for its tools');
    await press(page, 'Run it');
    await press(panel, 'add');
    await fill(panel, 'a (number, required)', '.5');
    await pick(panel, 'Raw JSON');
    expect(await typedIn(panel, 'Arguments, sent exactly as typed')).toBe('{\n  "a": 0.5\n}');
    await fill(panel, 'Arguments, sent exactly as typed', '{"a": 1.50,  "b": []}');
    await page.keyboard.press('Control+Enter');
    await panel.getByText('must be numbers').waitFor();
    await pick(panel, 'Frames');
    expect(await panel.locator('pre').first().textContent()).toContain('"arguments":{"a": 1.50,  "b": []}');
  });

  test('asks for the input that a server wants, and nests the rounds under the call', async () => {
    const { page, panel, row } = await open((await startWeb(sandbox())).url);
    await press(page, 'Call a tool N');
    await fill(panel, 'Server: a command, a URL or @name', quoted(testServer('sdk2')));
    await fill(panel, 'Tool', 'book');
    await fill(panel, 'Arguments, sent exactly as typed', '{"city": "Oslo"}');
    await page.keyboard.press('Control+Enter');
    await press(page, 'Run it');
    await row('book').getByText('needs input').waitFor();
    await fill(page, 'n (number, required)', '3');
    await page.keyboard.press('Control+Enter');
    await page.getByLabel(/boolean, required/).selectOption('true');
    await page.locator('dialog [type=submit]').click();
    await soon(() => panel.locator('.result pre').allTextContents()).toEqual([
      expect.stringMatching(/Oslo.*3|3.*Oslo/),
    ]);
    await soon(() => row('book').locator('.count').textContent()).toBe('4');
  });

  test('opens a dropped file, links findings to calls, and compares two sessions', async () => {
    const box = sandbox();
    const failed = exchange(
      1,
      'tools/call',
      { name: 'get', arguments: {} },
      { content: [{ type: 'text', text: 'Gone' }], isError: true },
    );
    const web = await startWeb(
      box,
      writeRecording(box, 'before.jsonl', [handshake(), called(1, 'get', {}, 'Here')]),
    );
    const { page, panel, row } = await open(web.url);
    await row('get').waitFor();
    const drop = (name, text) =>
      page.evaluate(
        ([name, text]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([text], name));
          dispatchEvent(new DragEvent('drop', { dataTransfer }));
        },
        [name, text],
      );
    await drop('notes.txt', 'hello');
    await page.getByText('notes.txt is not an mcptap recording').waitFor();
    await drop('after.jsonl', box.read(writeRecording(box, 'x.jsonl', [handshake(), failed])));
    await row('Gone').waitFor();
    await pick(page, /Findings/);
    await page.getByRole('link', { name: 'Show where' }).click();
    await soon(() => panel.locator('.result pre').textContent()).toBe('Gone');
    await page.getByLabel('Show before.jsonl').check();
    await pick(page, 'Compare');
    await page.getByText('ok → tool error').waitFor();
    await pick(page, 'Stats');
    await page.getByText('tool calls, of which 1 failed').waitFor();
  });

  test('shows JSON between prose as a tree, and a blob of text as text', async () => {
    const box = sandbox();
    const content = [
      { type: 'text', text: 'Found:\n```json\n{"title": "a } b", "n": 12345678901234567890}\n```\nDone [1]' },
      { type: 'resource', resource: { uri: 'f://a', mimeType: 'text/plain', blob: btoa('<b>Hello</b>') } },
    ];
    const call = exchange(1, 'tools/call', { name: 'get', arguments: {} }, { content });
    const { panel, row } = await open((await startWeb(box, save(box, STDIO, handshake(), call))).url);
    await row('get').click();
    const texts = () => panel.locator('.result pre').allTextContents();
    await soon(texts).toEqual(['Found:', 'Done [1]', '<b>Hello</b>']);
    await panel.getByText('12345678901234567890', { exact: true }).waitFor();
    await press(panel, 'Show it as text');
    await soon(texts).toEqual([content[0].text, '<b>Hello</b>']);
  });

  test('marks the recording of a server that crashed, and compares a server with its earlier self', async () => {
    const box = sandbox();
    const launch = (name, code) =>
      box.run(['watch', `--name=${name}`, '--', process.execPath, '-e', `process.exit(${code})`]);
    for (const [name, code] of [
      ['db', 0],
      ['db', 3],
      ['files', 0],
    ])
      await launch(name, code);
    const { page } = await open((await startWeb(box)).url);
    await soon(() => page.locator('.source:has(.flag.error) b').allTextContents()).toEqual(['db']);
    await pick(page, 'Compare');
    await soon(() => page.locator('.sides option:checked').allTextContents()).toEqual([
      expect.stringMatching(/^db/),
      expect.stringMatching(/^db/),
    ]);
  });

  test('reaches every row of a list that is higher than a browser allows', async () => {
    const box = sandbox();
    const count = 320_000;
    const note = (number) =>
      `{"t":${number},"conn":"a","kind":"frame","from":"server","json":{"jsonrpc":"2.0","method":"n","params":{"n":${number}}}}\n`;
    writeFileSync(box.path('r.jsonl'), box.read(save(box, STDIO)));
    appendFileSync(box.path('r.jsonl'), Array.from({ length: count }, (_, number) => note(number)).join(''));
    const web = await startWeb(box, 'r.jsonl');
    const [{ key }] = await web.rows({ from: 200_001, count: 1 });
    const { page, row } = await open(web.url);
    const isInSight = async (number) => {
      const [line, list] = [
        await row(`{"n":${number}}`).boundingBox(),
        await page.locator('.lines').boundingBox(),
      ];
      return line.y >= list.y - 2 && line.y + line.height <= list.y + list.height + 2;
    };
    await soon(() => isInSight(0)).toBe(true);
    await page.locator('.lines').evaluate((list) => list.scrollTo(0, list.scrollHeight));
    await soon(() => isInSight(count - 1)).toBe(true);
    await page.goto(`${web.origin}/#call=${key}`);
    await soon(() => isInSight(200_000)).toBe(true);
  });
});
