import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { fromRoot } from './support/cli.ts';

const markdown = new MarkdownIt();
const PAGES = [
  ...readdirSync(fromRoot('')),
  ...readdirSync(fromRoot('docs'), { recursive: true }).map((name) => join('docs', name)),
].filter((name) => name.endsWith('.md'));

const tokensOf = (page) => markdown.parse(readFileSync(fromRoot(page), 'utf8'), {});

/** The relative links and pictures of a page, with paths from the root. */
function linksOf(page) {
  return tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
    .filter((link) => !/^[a-z]+:/.test(link))
    .map((link) => {
      const [path, anchor] = decodeURI(link).split('#');
      return { path: path ? join(dirname(page), path) : page, anchor };
    });
}

/** As GitHub makes them from headings. */
function anchorsOf(page) {
  return tokensOf(page)
    .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
    .map(({ children }) => children.map(({ content }) => content).join(''))
    .map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );
}

test('every relative link and anchor resolves', () => {
  const links = PAGES.flatMap((page) => linksOf(page).map((link) => ({ page, ...link })));
  const isBroken = ({ path, anchor }) =>
    !existsSync(fromRoot(path)) || (anchor !== undefined && !anchorsOf(path).includes(anchor));
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter(isBroken)).toEqual([]);
});

test('the README leads to every page, or to its folder', () => {
  const linked = new Set(['README.md', ...linksOf('README.md').map(({ path }) => path)]);
  expect(PAGES.filter((page) => !linked.has(page) && !linked.has(dirname(page)))).toEqual([]);
});

/** The words of each command line in a page's code, without quoted text, comments and a server's own words. */
function commandLinesOf(page) {
  return tokensOf(page)
    .flatMap((token) => token.children ?? [token])
    .filter(({ type, info }) => type === 'code_inline' || info === 'sh')
    .flatMap(({ content }) => content.replaceAll('\\\n', ' ').split('\n'))
    .filter((line) => /^mcptap [a-z]/.test(line))
    .map((line) => line.replace(/"[^"]*"|'[^']*'| (#|--) .*/g, '').split(/ +/));
}

test('every command line names a command and flags of the generated reference', () => {
  const sections = readFileSync(fromRoot('docs/commands.md'), 'utf8').split('\n## ').slice(1);
  const flagsOf = new Map(
    sections.map((section) => [
      section.split('\n')[0],
      ['--help', ...(section.match(/(?<=^\| `(-\w, )?)--?[\w-]+/gm) ?? [])],
    ]),
  );
  // The page on switching shows other tools' command lines, and has a test of its own.
  const lines = PAGES.filter((page) => !/(switching|commands)\.md$/.test(page)).flatMap(commandLinesOf);
  const isWrong = ([, name, ...words]) =>
    !flagsOf.has(name) || words.some((word) => /^--?[a-z]/.test(word) && !flagsOf.get(name).includes(word));
  expect(lines.length).toBeGreaterThan(100);
  expect(lines.filter(isWrong).map((words) => words.join(' '))).toEqual([]);
});

test('CONTRIBUTING.md names every npm script', () => {
  const { scripts } = JSON.parse(readFileSync(fromRoot('package.json'), 'utf8'));
  const page = readFileSync(fromRoot('CONTRIBUTING.md'), 'utf8');
  expect(Object.keys(scripts).filter((name) => !new RegExp(`\`npm (run )?${name}[ \`]`).test(page))).toEqual(
    [],
  );
});
