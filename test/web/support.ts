import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchBrowser } from '../support/browser.ts';
import { until } from '../support/cli.ts';

/** Starts `mcptap web` in a sandbox, with ways to use its API. */
export async function startWeb(box, ...operands) {
  const running = await box.serve(['web', '--no-browser', ...operands]);
  const { origin, hash } = new URL(running.url);
  const headers = { authorization: `Bearer ${hash.replace('#token=', '')}` };
  const api = async (path, body) => {
    const response = await fetch(`${origin}/api/${path}`, {
      headers,
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    return { status: response.status, ...(await response.json()) };
  };
  const sessions = async () => (await api('sessions')).sessions;
  return Object.assign(running, {
    origin,
    api,
    sessions,
    /** The rows, once every file on show has been read and searched. */
    async rows(query = {}) {
      const page = () => api(`rows?${new URLSearchParams({ count: 500, ...query })}`);
      await page();
      await until(async () => (await sessions()).every(({ progress }) => progress === undefined));
      return (await until(async () => [await page()].find(({ searched }) => searched === undefined))).rows;
    },
    /** Sends a call with the yes that it needs, and gives its details once it has ended. */
    async send(body) {
      const first = await api('send', body);
      const { key, error } = first.consent ? await api('send', { ...body, agreed: first.consent.id }) : first;
      if (error) throw new Error(error);
      return until(async () => [await api(`rows/${key}`)].find(({ row }) => row.status !== 'open'));
    },
  });
}

export const briefly = ({ kind, tool, method, status, nested }) =>
  [tool ?? method ?? kind, status, nested > 0 && `+${nested}`].filter(Boolean).join(' ');

/** One Chromium for a suite. Gives the function that opens an address, and fails the test on any error of the page. */
export function pages() {
  const launched = {};
  beforeAll(async () => {
    launched.browser = await launchBrowser();
  });
  afterAll(() => launched.browser?.close());

  return async (url, options = {}) => {
    const context = await launched.browser.newContext({
      locale: 'en-US',
      viewport: { width: 1366, height: 768 },
      permissions: ['clipboard-read', 'clipboard-write'],
      ...options,
    });
    const [requests, complaints] = [[], []];
    context.on('request', (request) => requests.push(request.url()));
    context.on('weberror', (error) => complaints.push(error.error().message));
    context.on('console', (line) => /Security Policy/.test(line.text()) && complaints.push(line.text()));
    onTestFinished(async () => {
      await context.close();
      expect(complaints).toEqual([]);
    });
    const page = await context.newPage();
    await page.goto(url);
    return {
      page,
      context,
      requests,
      panel: page.locator('.panel'),
      row: (text) => page.locator('tr.line', { hasText: text }),
      names: () => page.locator('tr.line td.name b').allTextContents(),
    };
  };
}
