import { expect, test } from 'vitest';
import { describeInBrowser } from '../support/browser.ts';
import { DEMO, official } from '../support/cli.ts';
import {
  bareClient,
  dashboards,
  delayRequests,
  fill,
  pick,
  press,
  said,
  soon,
  submit,
  typedIn,
} from './support.ts';

describeInBrowser('answering calls on the dashboard', () => {
  const open = dashboards();

  test('a held call that is answered from the page reaches both official clients', async () => {
    const { page, server, connect, card } = await open();
    expect(await page.locator('.welcome').innerText()).toContain(server.url);
    for (const sdk of [1, 2]) {
      const result = (await connect(sdk)).call('get_weather', { city: 'Oslo' });
      expect(await card('get_weather').innerText()).toMatch(/[45]:\d\d left[\s\S]*"city": "Oslo"/);
      await soon(() => page.title()).toBe('(1) mcptap');
      await fill(card('get_weather'), 'Answer', `Snow for ${sdk}\nand wind`);
      await submit(card('get_weather'));
      expect((await result).content).toEqual(said(`Snow for ${sdk}\nand wind`));
      await card('get_weather').waitFor({ state: 'detached' });
    }
    await soon(() => page.locator('.call', { hasText: 'by hand' }).count()).toBe(2);
  });

  test('an answer is an error result, a fault, or follows progress and a question', async () => {
    const { page, origin, connect, card } = await open();
    const { call } = await connect(1, { elicit: () => ({ action: 'accept', content: { ok: true } }) });
    const held = card('ask_a_person');

    const failed = call('ask_a_person', {});
    expect(await held.locator('.warning').innerText()).toMatch(/break the tool's schema.*question/);
    await pick(held, 'Error result');
    await fill(held, 'Error message', 'No.');
    await submit(held);
    expect(await failed).toMatchObject({ isError: true, content: said('No.') });
    await held.waitFor({ state: 'detached' });

    const faulted = call('ask_a_person', { question: '?' }).catch((error) => error);
    await pick(held, 'Fault');
    const { components } = await (await fetch(`${origin}/openapi.json`)).json();
    expect(await held.locator('select option').evaluateAll((all) => all.map(({ value }) => value))).toEqual(
      components.schemas.Response.properties.fault.enum,
    );
    await fill(held, 'Code', '-32042');
    await submit(held);
    expect((await faulted).code).toBe(-32042);
    await held.waitFor({ state: 'detached' });

    const steps = [];
    const slow = call('ask_a_person', { question: '?' }, { onprogress: (step) => steps.push(step) });
    await pick(held, 'Progress');
    await fill(held, 'Total', '3');
    await submit(held);
    await soon(() => steps).toEqual([{ progress: 1, total: 3 }]);
    await pick(held, 'Ask the client');
    await submit(held);
    await held.getByText('"accept"').waitFor();
    await fill(held, 'Answer', 'Done.');
    await press(held, 'More options');
    await fill(held, 'Delay (s)', '0.1');
    await submit(held);
    expect((await slow).content).toEqual(said('Done.'));
    await held.waitFor({ state: 'detached' });

    call('ask_a_person', { question: '?' }).catch(() => {});
    await pick(held, 'Fault');
    await held.getByLabel('What goes wrong').selectOption('hang');
    await submit(held);
    await page.locator('.call', { hasText: 'under way' }).waitFor();
    expect(await held.count()).toBe(0);
  });

  test('bad JSON is flagged in place and not sent, and good JSON keeps every digit', async () => {
    const { server, requests, card } = await open();
    const answer = (await bareClient(server.url, 'exact'))(
      'get_weather',
      '{"city":"x","n":9007199254740993}',
    );
    const held = card('get_weather');
    expect(await held.innerText()).toContain('9007199254740993');
    await pick(held, 'JSON');
    await fill(held, 'Structured content', '{\n  "a": 1\n  "b": 2\n}');
    await submit(held);
    expect(await held.locator('.problem').innerText()).toContain('Line 3, column 3: A comma is missing.');
    expect(await held.locator('[aria-invalid=true]:focus').evaluate((box) => box.selectionStart)).toBe(13);
    expect(requests.filter((path) => path.includes('respond'))).toEqual([]);

    await fill(held, 'Structured content', '{"id": 12345678901234567890, "price": 1.50}');
    await fill(held, 'Content blocks', '[7]');
    await submit(held);
    await held.locator('.field', { hasText: 'Content blocks' }).getByText('content[0]: It must be').waitFor();
    await fill(held, 'Content blocks', '[]');
    await submit(held);
    expect(await answer).toContain(
      '"content":[],"structuredContent":{"id":12345678901234567890,"price":1.50}',
    );
  });

  test('calls are answered one after another without a mouse', async () => {
    const { page, connect, card } = await open();
    const { call } = await connect();
    const first = call('get_weather', { city: 'Oslo' });
    await card('get_weather').waitFor();
    const second = call('ask_a_person', { question: '?' });
    await card('ask_a_person').waitFor();
    const { keyboard } = page;
    await keyboard.press('a');
    await keyboard.type('a/b');
    await keyboard.press('Control+Enter');
    expect((await first).content).toEqual(said('a/b'));
    await card('ask_a_person').locator('textarea:focus').waitFor();
    await keyboard.type('no');
    for (const key of ['Shift+Tab', 'ArrowRight', 'ArrowRight', 'Meta+Enter']) await keyboard.press(key);
    expect(await second).toMatchObject({ isError: true, content: said('no') });
  });

  test('keys that follow Ctrl-Enter at once go to the next call or step, and come back on a refusal', async () => {
    const { page, connect, card } = await open();
    const { call } = await connect(1, { elicit: () => ({ action: 'decline' }) });
    const first = call('get_weather', { city: 'Oslo' });
    await fill(card('get_weather'), 'Answer', 'one');
    const second = call('ask_a_person', { question: '?' });
    await card('ask_a_person').waitFor();
    const { keyboard } = page;
    const typeWhileSending = async (text) => {
      const release = await delayRequests(page, '**/respond');
      await keyboard.press('Control+Enter');
      await keyboard.type(text);
      release();
    };
    await page.route('**/respond', (route) => route.abort(), { times: 1 });
    await keyboard.press('Control+Enter');
    await card('get_weather').getByText('The server did not answer.').waitFor();
    await keyboard.type('!');
    await typeWhileSending('tw');
    expect((await first).content).toEqual(said('one!'));
    await pick(card('ask_a_person'), 'Ask the client');
    await typeWhileSending('o');
    await card('ask_a_person').getByText('"decline"').waitFor();
    await submit(card('ask_a_person'));
    expect((await second).content).toEqual(said('two'));
  });

  test('an answer may be empty, and a number may be written as people write it', async () => {
    const { api, connect, card } = await open();
    const { call } = await connect();
    const held = card('get_weather');
    for (const [kind, delay, content] of [
      ['Text', '.5', said('')],
      ['JSON', ' +００. ', []],
    ]) {
      const result = call('get_weather', { city: 'Oslo' });
      await pick(held, kind);
      await press(held, 'More options');
      await fill(held, 'Delay (s)', '.');
      await submit(held);
      await held.getByText('This must be a number').waitFor();
      await fill(held, 'Delay (s)', delay);
      await submit(held);
      expect((await result).content).toEqual(content);
      await held.waitFor({ state: 'detached' });
    }
    expect((await api('journal')).map(({ settings }) => settings.delay_s)).toEqual([0.5, 0]);
  });

  test('with a real server, the header says which calls run there', async () => {
    const { page, api } = await open(['--', ...DEMO]);
    const header = () => page.locator('.scope .hint').innerText();
    await soon(header).toMatch(/^A call without a preset runs on the real server\. The mode applies only/);
    expect(await page.locator('.workspace').innerText()).not.toMatch(/You are the server|will wait here/);
    await api('mode', 'PUT', { mode: 'auto' });
    await api('held_tools', 'PUT', ['add']);
    await soon(header).toMatch(/runs on the real server, but one to add is held .* The mode applies only/);
    await api('held_tools', 'PUT', ['*']);
    await api('tools', 'PUT', [{ name: 'mine' }]);
    await soon(header).toMatch(/^A call to the real server .* is held .* added here gets an error result/);
  });

  test('with a real server, a held call is edited, forwarded, reviewed, and released or edited', async () => {
    const { page, api, connect, card } = await open(['--', ...official('everything')]);
    await pick(page, 'Real server');
    await page.getByRole('checkbox', { name: /^echo/ }).click();
    await page.getByRole('checkbox', { name: /^get-sum/ }).click();
    await soon(() => api('held_tools')).toEqual(['echo', 'get-sum']);
    await pick(page, /^Calls/);
    const { call } = await connect();
    const held = card('echo');
    const reviewed = async () => {
      await fill(held, 'Arguments to forward', '{"message": "edited"}');
      await held.getByLabel('Review the result').check();
      await submit(held);
      await held.getByText('Echo: edited').waitFor();
    };

    const released = call('echo', { message: 'one' });
    await reviewed();
    await held.getByRole('button', { name: 'Release as it is' }).click();
    expect((await released).content).toEqual(said('Echo: edited'));
    await held.waitFor({ state: 'detached' });

    const changed = call('echo', { message: 'two' });
    await reviewed();
    await press(held, 'Edit the result');
    await fill(held, 'Answer', `${await typedIn(held, 'Answer')}!`);
    await submit(held);
    expect((await changed).content).toEqual(said('Echo: edited!'));

    const passed = call('get-sum', { a: 2, b: 3 });
    await submit(card('get-sum'));
    expect((await passed).content[0].text).toContain('5');
  });
});
