// After a build, node scripts/dashboard-screenshot.mjs takes docs/dashboard.png. CHROMIUM_PATH names the browser.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { chromium } from 'playwright-core';

async function urlOf(server) {
  for await (const line of createInterface(server.stderr)) {
    const [, url] = /Listening on (\S+)/.exec(line) ?? [];
    if (url) return new URL(url);
  }
  throw new Error('serve did not start. Run npm run build first.');
}

async function connect(url, name) {
  const client = new Client({ name, version: '1.0' });
  await client.connect(new StreamableHTTPClientTransport(url));
  await client.listTools();
  return (tool, args) =>
    client.callTool({ name: tool, arguments: args }, undefined, { onprogress() {} }).catch(() => {});
}

const server = spawn(process.execPath, ['dist/cli.js', 'serve', '--example', '--listen', '0']);
process.on('exit', () => server.kill());
const url = await urlOf(server);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM_PATH ?? '/usr/bin/chromium',
  args: ['--disable-background-networking', '--disable-component-update', '--disable-lcd-text'],
});
const page = await browser.newPage({ viewport: { width: 1280, height: 660 }, reducedMotion: 'reduce' });
await page.goto(`${url.origin}/live`);
await page.locator('.welcome').waitFor();

const [suite, agent] = [await connect(url, 'test-suite'), await connect(url, 'travel-agent')];
await suite('flaky_search', {});
await suite('get_weather', { city: 'Paris' });
await agent('get_weather', { city: 'Paris' });
agent('get_weather', { city: 'Reykjavík' });
await page.getByLabel('Answer', { exact: true }).fill('Reykjavík: −3 °C, with snow by the evening.');
await page.screenshot({ path: 'docs/dashboard.png' });
await browser.close();
process.exit();
