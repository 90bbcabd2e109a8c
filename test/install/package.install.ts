import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import spawn from 'cross-spawn';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { describeInBrowser, launchBrowser } from '../support/browser.ts';
import { fromRoot, sandbox } from '../support/cli.ts';
import { removeFolder } from '../support/plain.mjs';
import { mainJob, serveDashboard } from './main-job.mjs';
import { newUser } from './user.mjs';
import { expectViewerToDraw } from './viewer-page.ts';

const top = realpathSync.native(mkdtempSync(join(tmpdir(), 'mcptap-install-')));
const source = join(top, 'source of mcptäp');
// What `npm run` sets describes this checkout, and would mislead an npm that works elsewhere.
const outside = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(?:package|lifecycle|config_local_prefix)/i.test(name),
  ),
);

function run(cwd, program, ...args) {
  const { status, stdout, stderr, error } = spawn.sync(program, args, {
    cwd,
    env: { ...outside, MCPTAP_HOME: join(top, 'state') },
    encoding: 'utf8',
    timeout: 800_000,
  });
  if (status !== 0)
    throw new Error(`${program} ${args.join(' ')} failed: ${error ?? ''}\n${stdout}${stderr}`);
  return stdout;
}

// A repository of the working tree as it is, so that uncommitted work is tested and this checkout's dist is left alone.
beforeAll(() => {
  const files = run(
    fromRoot(''),
    'git',
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
  ).split('\0');
  for (const file of files)
    if (file && existsSync(fromRoot(file))) cpSync(fromRoot(file), join(source, file));
  const git = (...args) =>
    run(
      source,
      'git',
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@example.com',
      '-c',
      'commit.gpgsign=false',
      ...args,
    );
  git('init');
  git('add', '.');
  git('commit', '--no-verify', '-m', 'Snapshot');
});
afterAll(() => removeFolder(top));

const WAYS = {
  'npm pack'() {
    symlinkSync(realpathSync(fromRoot('node_modules')), join(source, 'node_modules'), 'junction');
    run(source, 'npm', 'pack', '--pack-destination', top);
    return join(
      top,
      readdirSync(top).find((name) => name.endsWith('.tgz')),
    );
  },
  'a git URL': () => `git+${pathToFileURL(source).href}`,
};

describe.each(Object.keys(WAYS))('installed from %s', (way) => {
  const project = join(top, `${way} prøject 项目`);
  const installed = join(project, 'node_modules', 'mcptap');
  const cli = join(installed, 'dist', 'cli.js');
  const read = (file) => readFileSync(join(installed, file), 'utf8');

  beforeAll(() => {
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{"name":"consumer","private":true}');
    run(project, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', WAYS[way]());
    for (const file of ['consumer.mjs', 'consumer.mts'])
      copyFileSync(fromRoot(`test/install/${file}`), join(project, file));
  });

  test('the package holds only what it needs, and brings no other', () => {
    expect(readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual([
      'mcptap',
    ]);
    expect(readdirSync(installed).sort()).toEqual(
      [
        'LICENSE',
        'README.md',
        'dist',
        'mcptap.schema.json',
        'package.json',
        'scenario.schema.json',
        ...readdirSync(source).filter((name) => /^README\..+\.md$/.test(name)),
      ].sort(),
    );
    const shipped = readdirSync(join(installed, 'dist'), { recursive: true });
    expect(shipped.filter((name) => /\baction\.js|\.map$|\.test\.|(?<!\.d)\.ts$/.test(name))).toEqual([]);
  });

  test('it has the licence of every package whose code it holds, and lists each for audits', () => {
    const scripts = readdirSync(join(installed, 'dist'), { recursive: true }).filter((name) =>
      /\.c?js$/.test(name),
    );
    // esbuild heads each module with a comment that gives its path.
    const heads = scripts.flatMap((name) => [
      ...read(join('dist', name)).matchAll(/^\/\/ .*node_modules\/((?:@[^/]+\/)?[^/]+)/gm),
    ]);
    const bundled = new Set([...heads.map(([, name]) => name), 'preact']);
    const notices = read('dist/THIRD-PARTY-LICENSES.txt').split(/^={80}\n/m);
    const licensed = notices
      .filter((notice) => /permission|redistribution/i.test(notice))
      .map((notice) => notice.split(' ')[0]);
    expect(bundled.size).toBeGreaterThan(20);
    expect([...bundled].filter((name) => !licensed.includes(name))).toEqual([]);
    const listed = JSON.parse(read('dist/mcptap.cdx.json')).components.map(({ name }) => name);
    expect(listed).toEqual(notices.slice(1).map((notice) => notice.split(' ')[0]));
  });

  test('the demo runs through the linked command', () => {
    const mcptap = join(project, 'node_modules', '.bin', 'mcptap');
    expect(run(project, mcptap, 'demo')).toMatch(/ada:\[REDACTED:.*Passed: no findings/s);
    const server = run(project, mcptap, 'demo', '--cmd').trim();
    expect(JSON.parse(run(project, process.execPath, cli, 'ls', server, '--json')).server.name).toBe(
      'mcptap-demo',
    );
  });

  test('the library works, by import and by require', async () => {
    const { stdout, stderr, code } = await sandbox()
      .launch([process.execPath, 'consumer.mjs', cli], { cwd: project })
      .end();
    expect([code, stderr]).toEqual([0, '']);
    expect(JSON.parse(stdout)).toEqual({
      answers: ['héllo', 'héllo', 'héllo', 'preset'],
      page: 200,
      called: 'tools/call',
      verdicts: [true, false],
      isRequirable: true,
    });
  });

  test.each([
    ['nodenext', 'nodenext', false],
    ['nodenext', 'nodenext', true],
    ['esnext', 'bundler', false],
  ])(
    "its types compile with %s and %s, skipLibCheck %s, and none of Node's",
    (module, moduleResolution, skipLibCheck) => {
      const strictest = { strict: true, exactOptionalPropertyTypes: true, noUncheckedIndexedAccess: true };
      const compilerOptions = {
        ...strictest,
        module,
        moduleResolution,
        skipLibCheck,
        lib: ['es2020'],
        types: [],
        noEmit: true,
      };
      writeFileSync(
        join(project, 'tsconfig.json'),
        JSON.stringify({ compilerOptions, files: ['consumer.mts'] }),
      );
      expect(run(project, process.execPath, fromRoot('node_modules/typescript/bin/tsc'))).toBe('');
    },
  );

  const user = () => newUser([process.execPath, cli], onTestFinished);

  test('it does the main job, from tapping a client to a scenario and the viewer', () => mainJob(user()));

  describeInBrowser('in a browser', () => {
    test('the viewer shows a recording', () => expectViewerToDraw(user()));

    test('the dashboard loads its state from the API', async () => {
      const url = await serveDashboard(user());
      const browser = await launchBrowser();
      onTestFinished(() => browser.close());
      const page = await browser.newPage();
      const errors = [];
      page.on('pageerror', (error) => errors.push(error));
      const following = page.waitForResponse((response) => response.url().includes('/api/events'));
      await page.goto(url);
      expect((await following).status()).toBe(200);
      // The empty state tells a person where to point a client.
      await page.getByText(url.replace('/live', '/mcp')).first().waitFor();
      expect(errors).toEqual([]);
    });
  });
});
