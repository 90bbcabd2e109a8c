import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { keyOf } from '../../src/locales/dictionary.ts';
import chinese from '../../src/locales/zh/dashboard.json';
import { fromRoot } from '../support/cli.ts';

const keys = readdirSync(fromRoot('src/dashboard'), { recursive: true })
  .filter((name) => /\.tsx?$/.test(name))
  .flatMap((name) => [...readFileSync(fromRoot(`src/dashboard/${name}`), 'utf8').matchAll(/\bmsg`([^`]*)`/g)])
  .map(([, template]) => keyOf(template.split(/\$\{[^}]*\}/)))
  .filter((key) => /[a-z]/i.test(key));

test('the Chinese dictionary has every label of the dashboard, and no other', () => {
  expect(Object.keys(chinese).sort()).toEqual([...new Set(keys)].sort());
});

test('a translation has the values of its label', () => {
  const valuesIn = (text) => String(text.match(/\{\d+\}/g)?.sort());
  expect(Object.entries(chinese).filter(([key, text]) => valuesIn(key) !== valuesIn(text))).toEqual([]);
});
