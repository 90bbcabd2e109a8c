import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';
import { fromRoot } from './support/cli.ts';

/** The five groups, each with its folders in rows. A folder imports only from rows above its own. */
const GROUPS = {
  core: ['base', 'protocol report locales', 'trace schema', 'redaction content', 'contract answer'],
  net: ['transport', 'client server proxy auth api'],
  features: [
    'mock check lint verify answer-diff triage health export client-configs',
    'faults',
    'preflight serve scenario stats',
    'fuzz bench viewer',
  ],
  app: [''],
  ui: ['action demo', 'view', 'tui library', 'cli web'],
};
const ROWS = Object.entries(GROUPS).flatMap(([group, rows]) =>
  rows.map((row) => row.split(' ').map((folder) => `${group}/${folder}`)),
);

const root = fromRoot('src');
const nameOf = (path) => relative(root, path).replaceAll(sep, '/');
const folderOf = (name) => (name.startsWith('app/') ? 'app/' : name.split('/', 2).join('/'));
const rowOf = (name) => ROWS.findIndex((row) => row.includes(folderOf(name)));
const sources = readdirSync(root, { recursive: true })
  .filter((name) => /\.tsx?$/.test(name) && !name.endsWith('.test.ts'))
  .map((name) => {
    const path = join(root, name);
    const text = readFileSync(path, 'utf8');
    const specifiers = [...text.matchAll(/(?:from |import ?\(?)'([^']+)'/g)].map(
      ([, specifier]) => specifier,
    );
    const imports = specifiers
      .filter((specifier) => /^\..*\.tsx?$/.test(specifier))
      .map((specifier) => nameOf(join(dirname(path), specifier)));
    return { name: nameOf(path), text, specifiers, imports };
  });

test('every folder has a row in one of the five groups', () => {
  expect(sources.length).toBeGreaterThan(100);
  expect(sources.map(({ name }) => name).filter((name) => rowOf(name) < 0)).toEqual([]);
});

test('a folder imports only from rows above its own', () => {
  const offences = sources.flatMap(({ name, imports }) =>
    imports
      .filter((other) => folderOf(other) !== folderOf(name) && rowOf(other) >= rowOf(name))
      .map((other) => `${name} imports ${other}`),
  );
  expect(offences).toEqual([]);
});

test('no files import each other in a cycle, not even for types or on demand', () => {
  const importsOf = new Map(sources.map(({ name, imports }) => [name, imports]));
  const done = new Set();
  const cycles = [];
  const visit = (name, path) => {
    if (path.includes(name)) cycles.push([...path.slice(path.indexOf(name)), name].join(' -> '));
    else if (!done.has(name)) {
      for (const other of importsOf.get(name) ?? []) visit(other, [...path, name]);
      done.add(name);
    }
  };
  for (const name of importsOf.keys()) visit(name, []);
  expect(cycles).toEqual([]);
});

test('only ui/cli and two files of ui/library read process', () => {
  const readsProcess =
    /(?<![\w.'`/|-])process\.(?:env|argv|std|cwd|exit|platform|kill|on\b|pid|execPath)|'node:process'/;
  const offenders = sources.filter(
    ({ name, text }) => folderOf(name) !== 'ui/cli' && readsProcess.test(text),
  );
  expect(offenders.map(({ name }) => name).sort()).toEqual([
    'ui/library/host.ts',
    'ui/library/testing/relay-main.ts',
  ]);
});

test('no MCP SDK is used at run time', () => {
  const specifiers = sources.flatMap((source) => source.specifiers);
  expect(specifiers.filter((specifier) => specifier.startsWith('@modelcontextprotocol'))).toEqual([]);
});

test('no module exports a variable, since a chunk of the build reads its imports once', () => {
  const offenders = sources.filter(({ text }) => /^export (?:let|var) /m.test(text));
  expect(offenders.map(({ name }) => name)).toEqual([]);
});
