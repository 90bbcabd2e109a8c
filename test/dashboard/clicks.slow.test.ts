import { expect, test } from 'vitest';
import { describeInBrowser } from '../support/browser.ts';
import { DEMO } from '../support/cli.ts';
import { dashboards, pick, press, soon } from './support.ts';

/** Rests the pointer on a control, once that takes clicks, and gives the point. */
async function pointAt(control) {
  await control.hover();
  const { x, y, width, height } = await control.boundingBox();
  return [x + width / 2, y + height / 2];
}

async function click({ mouse }, clickCount) {
  await mouse.down({ clickCount });
  await mouse.up({ clickCount });
}

/** The page's clock stands still in between, so a moment lasts however slow the machine is. */
async function withinAMoment(page, steps) {
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 5000);
  const until = (isSo) => soon(() => page.clock.runFor(10).then(isSo)).toBe(true);
  await steps(until);
  await page.clock.resume();
}

describeInBrowser('clicks on the dashboard', () => {
  const open = dashboards();

  async function withHeldCalls(count) {
    const opened = await open(['--hold', 'add', '--', ...DEMO]);
    const { call } = await opened.connect();
    const cards = opened.page.getByRole('article');
    await opened.page.setViewportSize({ width: 1280, height: 1400 });
    for (let a = 0; a < count; a++) {
      call('add', { a, b: 1 }).catch(() => {});
      await cards.nth(a).waitFor();
    }
    const forwards = async () => {
      // Whatever a click has sent is seen before a later request is answered.
      await opened.page.evaluate(() => fetch('/api/healthz').then(({ ok }) => ok));
      return opened.requests.filter((path) => path.endsWith('/forward')).length;
    };
    return { ...opened, cards, forwards, send: cards.locator('[type=submit]') };
  }

  test('a double click forwards one call, and a deliberate click the next', async () => {
    const { page, api, cards, send, forwards } = await withHeldCalls(2);
    const point = await pointAt(send.first());
    await click(page, 1);
    await soon(() => cards.count()).toBe(1);
    expect(await pointAt(send.first())).toEqual(point);
    await click(page, 2);
    expect([await forwards(), (await api('pending')).length]).toEqual([1, 1]);
    await click(page, 1);
    await soon(() => api('pending')).toEqual([]);
  });

  test('a click misses a button that has just slid to where it was aimed, but a key does not', async () => {
    const { page, api, cards, send, forwards } = await withHeldCalls(3);
    const point = await pointAt(send.first());
    for (const [left, restingAt] of [
      [2, point],
      [1, [5, 5]],
    ]) {
      await pointAt(send.first());
      await page.mouse.move(...restingAt);
      await withinAMoment(page, async (until) => {
        await api(`calls/${(await api('pending'))[0].call_id}/respond`, 'POST', { text: 'Elsewhere' });
        await until(async () => (await cards.count()) === left);
        await page.mouse.click(...point);
        expect([await forwards(), (await api('pending')).length]).toEqual([0, left]);
        if (left > 1) return;
        await send.press('Enter');
        await soon(forwards).toBe(1);
      });
    }
  });

  test('a double click removes one tool, and Undo restores all that were removed', async () => {
    const { page, api } = await open([]);
    const tools = await api(
      'tools',
      'PUT',
      [...'abcd'].map((name) => ({ name })),
    );
    const names = async () => (await api('tools')).map(({ name }) => name).join('');
    await pick(page, /^Tools/);
    await pointAt(page.getByRole('button', { name: 'Remove a' }));
    await click(page, 1);
    await soon(() => page.locator('.item').count()).toBe(3);
    await click(page, 2);
    await press(page, 'Remove d');
    await press(page, 'Remove c');
    await page.getByText('Removed a, d, c.').waitFor();
    expect(await names()).toBe('b');
    await press(page, 'Undo');
    await soon(() => api('tools')).toEqual(tools);
  });

  test('a double click does not pass through a question, and quick clicks on what stays all count', async () => {
    const { page, api, connect } = await open();
    await connect();
    await pick(page, /test 1/);
    const point = await pointAt(page.getByRole('button', { name: 'End the session' }));
    await withinAMoment(page, async () => {
      await page.mouse.dblclick(...point);
      await page.mouse.click(...point);
    });
    await page.getByRole('button', { name: 'Really end it?' }).waitFor();
    expect(await api('sessions')).toHaveLength(1);

    const scheme = () => page.evaluate(() => document.documentElement.style.colorScheme);
    await pointAt(page.getByRole('button', { name: 'Switch between light and dark' }));
    for (const count of [1, 2, 3]) {
      await click(page, count);
      expect(await scheme()).toBe(count === 2 ? '' : 'dark');
    }

    await pick(page, /^Tools/);
    await press(page, 'Remove get_weather');
    await soon(async () => (await api('sessions'))[0].own_tools).toHaveLength(4);
    await press(page, 'Undo');
    await soon(async () => (await api('sessions'))[0].own_tools).toBeNull();
  });
});
