import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchBrowser } from '../support/browser.ts';
import { sandbox } from '../support/cli.ts';
import { connectSdk } from '../support/sdk-clients.ts';

export const soon = (read) => expect.poll(read, { timeout: 30_000 });
export const said = (text) => [{ type: 'text', text }];
export const pick = (within, name) => within.getByRole('radio', { name }).click();
export const press = (within, name) => within.getByRole('button', { name, exact: true }).click();
export const fill = (within, label, text) => within.getByLabel(label, { exact: true }).fill(text);
export const typedIn = (within, label) => within.getByLabel(label, { exact: true }).inputValue();
export const submit = (within) => within.locator('[type=submit]').click();

export async function save(editor) {
  await submit(editor);
  await editor.waitFor({ state: 'detached' });
}

/** Keeps requests from the server until the function that it returns is called. */
export async function delayRequests(page, pattern) {
  const gate = {};
  const opened = new Promise((resolve) => (gate.open = resolve));
  await page.route(pattern, (route) => opened.then(() => route.continue()));
  return gate.open;
}

/** One Chromium for a suite. Gives the function that starts `serve` and opens its dashboard. */
export function dashboards() {
  const launched = {};
  beforeAll(async () => {
    launched.browser = await launchBrowser();
  });
  afterAll(() => launched.browser?.close());

  return async (flags = ['--example'], { locale = 'en-US', isOpened = true } = {}) => {
    const box = sandbox();
    const server = await box.serve(['serve', '--listen', '0', ...flags]);
    const { origin } = new URL(server.url);
    const context = await launched.browser.newContext({
      locale,
      reducedMotion: 'reduce',
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    const [requests, complaints] = [[], []];
    context.on('request', (request) => requests.push(request.url().replace(origin, '')));
    context.on('weberror', (error) => complaints.push(error.error().message));
    context.on('console', (line) => /Security Policy/.test(line.text()) && complaints.push(line.text()));
    onTestFinished(async () => {
      await context.close();
      expect(complaints).toEqual([]);
    });
    const openTab = async () => {
      const tab = await context.newPage();
      await tab.goto(`${origin}/live`);
      await tab.locator('.connection.live').waitFor();
      return tab;
    };
    const page = await (isOpened ? openTab() : context.newPage());
    const rawApi = async (path, method, body) =>
      (await fetch(`${origin}/api/${path}`, { method, body })).text();
    return {
      box,
      server,
      origin,
      page,
      openTab,
      requests,
      rawApi,
      api: async (path, method, body) => JSON.parse(await rawApi(path, method, body && JSON.stringify(body))),
      connect: (sdk = 1, options = {}) => connectSdk(sdk, box, server.url, options),
      card: (tool) => page.getByRole('article', { name: tool }),
      editor: page.locator('.editor'),
    };
  };
}

/** A client that is only requests, for what the official ones would not send, and for crowds. */
export async function bareClient(url, name) {
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const post = (method, params) =>
    fetch(url, {
      method: 'POST',
      headers,
      body: `{"jsonrpc":"2.0","id":1,"method":"${method}","params":${params}}`,
    });
  const hello = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name, version: '1' } };
  const greeting = await post('initialize', JSON.stringify(hello));
  await greeting.text();
  headers['mcp-session-id'] = greeting.headers.get('mcp-session-id');
  return (tool, args) =>
    post('tools/call', `{"name":${JSON.stringify(tool)},"arguments":${args}}`)
      .then((response) => response.text())
      .catch(String);
}
