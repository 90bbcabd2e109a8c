// npm run bench redaction: what a recording changes in real files, and the share of generated secrets that it masks.
// Both are read through the official filesystem server, and then asked of the mock with another state folder.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { placeholdersIn } from '../src/core/trace/placeholder.ts';
import { SECRET_FORMS, secretMaker, seededRandom } from '../test/support/secret-forms.ts';
import { vendorSamples } from '../test/support/vendor-samples.ts';
import { filesIn } from './support/real-files.ts';

const MAX_CHANGED_SHARE = 0.02;
const ROUNDS = 20;
const SERVER = resolve('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'mcptap-bench-')));
const library = execFileSync('python3', ['-c', 'import sysconfig; print(sysconfig.get_path("stdlib"))']);
const roots = [resolve('node_modules'), library.toString().trim()].map((root) => realpathSync(root));

async function readAll(args: string[], paths: readonly string[], home: string): Promise<string[]> {
  const client = new Client({ name: 'bench', version: '1' });
  const env = { MCPTAP_HOME: join(scratch, home) };
  const command = process.execPath;
  await client.connect(new StdioClientTransport({ command, args: ['dist/cli.js', ...args], env }));
  const texts: string[] = [];
  for (const path of paths) {
    const { content, isError } = await client.callTool({ name: 'read_text_file', arguments: { path } });
    if (isError || !Array.isArray(content)) throw new Error(`Could not read ${path}`);
    texts.push(content[0].text);
  }
  await client.close();
  return texts;
}

/** Each file as the server gave it, and as the mock of that one recording does. */
async function recordAndReplay(name: string, paths: readonly string[]): Promise<[string[], string[]]> {
  const file = join(scratch, `${name}.jsonl`);
  const live = await readAll(
    ['record', '-o', file, '--', process.execPath, SERVER, scratch, ...roots],
    paths,
    'a',
  );
  return [live, await readAll(['mock', file], paths, 'b')];
}

/** The values that placeholders have replaced, with the text before each. */
function changesIn(live: string, mocked: string): string[] {
  const placeholders = placeholdersIn(mocked);
  let shift = 0;
  return placeholders.map(({ start, end }, index) => {
    const following = mocked.slice(end, placeholders[index + 1]?.start).slice(0, 200);
    const from = start + shift;
    const to = following === '' ? live.length : live.indexOf(following, from + 1);
    shift = to - end;
    return JSON.stringify(
      `${live.slice(Math.max(0, from - 25), from)}«${live.slice(from, to).slice(0, 40)}»`,
    );
  });
}

async function measureRealFiles(): Promise<void> {
  const paths = roots.flatMap(filesIn);
  const [live, mocked] = await recordAndReplay('real', paths);
  const changed = paths.flatMap((path, index) => (live[index] === mocked[index] ? [] : [{ path, index }]));
  for (const { path, index } of changed) {
    const changes = new Set(changesIn(live[index] ?? '', mocked[index] ?? ''));
    console.log([relative('.', path), ...changes].join('\n    '));
  }
  const share = changed.length / paths.length;
  console.log(`${changed.length} of ${paths.length} files came back changed: ${(100 * share).toFixed(2)}%`);
  if (share > MAX_CHANGED_SHARE) process.exitCode = 1;
}

async function measureSecrets(): Promise<void> {
  const random = seededRandom(424_242);
  const make = secretMaker(random);
  const cases = Array.from({ length: ROUNDS }).flatMap(() => [
    ...Object.entries(SECRET_FORMS).flatMap(([group, forms]) =>
      forms.map(([kind, form]) => ({ group, form, text: form.replaceAll('§', () => make(kind)) })),
    ),
    ...vendorSamples(random).map(({ token }) => ({
      group: 'Bare tokens',
      form: 'use § now',
      text: `use ${token} now`,
    })),
  ]);
  const paths = cases.map(({ text }, index) => {
    writeFileSync(join(scratch, `${index}.txt`), text);
    return join(scratch, `${index}.txt`);
  });
  const [, mocked] = await recordAndReplay('secrets', paths);
  const results = cases.map(({ group, form }, index) => ({
    group,
    isFound: mocked[index]?.replace(/\[REDACTED:[^\]]+\]/g, '§') === form,
  }));
  for (const group of new Set(cases.map((each) => each.group))) {
    const own = results.filter((each) => each.group === group);
    const found = own.filter(({ isFound }) => isFound).length;
    console.log(`${group}: ${found} of ${own.length}, ${((100 * found) / own.length).toFixed(1)}%`);
  }
}

try {
  await measureRealFiles();
  await measureSecrets();
} finally {
  rmSync(scratch, { recursive: true });
}
