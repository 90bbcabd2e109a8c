// After a build, node scripts/web-screenshot.mjs takes docs/web.png. CHROMIUM_PATH names the browser.
import { chromium } from 'playwright-core';
import { playAgent, scratchProject, startWeb } from './web-scene.mjs';

const project = scratchProject();
const url = await startWeb(project);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM_PATH ?? '/usr/bin/chromium',
  args: ['--disable-background-networking', '--disable-component-update', '--disable-lcd-text'],
});
const page = await browser.newPage({ viewport: { width: 1440, height: 669 }, reducedMotion: 'reduce' });
await page.goto(url);
await playAgent(project);

const row = (text) => page.locator('tr.line', { hasText: text });
await row('search_files').locator('.flag').waitFor();
await page.getByLabel('Filter').fill('method:tools/*');
await row('initialize').first().waitFor({ state: 'detached' });
await row('"duration":1.2').getByRole('button').click();
await row('"query":"cart"').click();
await page.locator('.panel .result').waitFor();
await page.mouse.move(0, 0);
await page.screenshot({ path: 'docs/web.png' });
await browser.close();
process.exit();
