import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { describe } from 'vitest';

const onPath = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
  (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)),
);
export const browserPath = process.env.CHROMIUM_PATH ?? onPath.find((path) => existsSync(path));

/** Tests that need Chromium. Without one they are skipped aloud, or fail where MCPTAP_REQUIRE_TOOLS is set. */
export function describeInBrowser(name, body) {
  if (browserPath) return describe(name, body);
  if (process.env.MCPTAP_REQUIRE_TOOLS) throw new Error(`"${name}" needs Chromium, and none was found.`);
  process.stderr.write(`Skipped "${name}": no Chromium on the PATH or in CHROMIUM_PATH.\n`);
  return describe.skip(name, body);
}

export const launchBrowser = () =>
  chromium.launch({
    executablePath: browserPath,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
    ],
  });
