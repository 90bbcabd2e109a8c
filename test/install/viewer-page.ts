import { pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { launchBrowser } from '../support/browser.ts';
import { record, viewTheRecording } from './main-job.mjs';

/** Expects a browser to show a recorded call, in the viewer and in the exported page. */
export async function expectViewerToDraw(user) {
  await record(user);
  const url = await viewTheRecording(user);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  for (const address of [url, pathToFileURL(user.path('r.html')).href]) {
    const page = await browser.newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error));
    await page.goto(address);
    await page.locator('tr', { hasText: 'close_issue' }).first().waitFor();
    expect(errors).toEqual([]);
  }
}
