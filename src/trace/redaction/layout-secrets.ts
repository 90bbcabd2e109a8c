import { type Find, shifted } from './find.ts';
import { findInNamedValue, looksRandom } from './named-value.ts';
import type { Vocabulary } from './secret-names.ts';

interface Layout {
  /** A cheap search that every match would pass. */
  readonly sign: string;
  /** Captures a name, and last of all a value, which ends the match. */
  readonly pattern: RegExp;
  /** Prose has this form too, so the value must look like a secret. */
  readonly isLoose?: boolean;
}

const NAME = '([\\w.-]{2,100})';
const VALUE = '([^\\s"\'`<|]{1,4096})';
const layout = (sign: string, source: string, isLoose = false): Layout => ({
  sign,
  pattern: new RegExp(source, 'gi'),
  isLoose,
});

const LAYOUTS: readonly Layout[] = [
  // Kubernetes and CI files, and pretty-printed JSON that was cut short.
  layout('alue', `\\b(?:name|key)"?: {1,4}["']?${NAME}["']?,?\\s{1,40}"?value"?: {1,4}["']?${VALUE}`),
  layout('</', `<(?:\\w{1,30}:)?${NAME}>([^<>\\r\\n]{1,4096})(?=</)`),
  layout('alue=', `\\b(?:name|key)="${NAME}" {1,4}value="${VALUE}`),
  // A YAML block.
  layout('\n', `(?<![\\w.-])${NAME}: [|>][+-]?\\r?\\n[ \\t]{1,40}${VALUE}`),
  // A declaration with a type.
  layout('=', `(?<![\\w.-])${NAME}: {0,2}\\w{1,30}(?:\\[\\w{1,30}\\])? {1,2}= {1,2}["']${VALUE}`),
  // Markdown: a bold label, and a row of a table.
  layout('**', `\\*\\*([\\w -]{2,40})(?::\\*\\*|\\*\\*:) {1,4}\`?${VALUE}`, true),
  layout('|', `\\| {0,40}(\\w[\\w -]{1,40})\\| {0,40}\`?${VALUE}(?=\`? {0,40}\\|)`, true),
  // SQL, and .netrc.
  layout("'", `\\b(password) '${VALUE}(?=')`),
  layout('login', `\\blogin\\s{1,20}\\S{1,200}\\s{1,20}(password)\\s{1,20}${VALUE}`, true),
];

const CURL_USER = /\s(?:-u|--user)[ =]["']?[^\s:"']{1,200}:([^\s"']{1,512})/g;

/** Secrets that file formats and commands set beside their name in other ways than `name=value`. */
export function findInLayouts(text: string, { isSecret }: Vocabulary): Find[] {
  const atEnd = ({ 0: whole, index }: RegExpExecArray, name: string, value: string): Find[] =>
    shifted(findInNamedValue(name, value), index + whole.length - value.length);
  const named = LAYOUTS.filter(({ sign }) => text.includes(sign)).flatMap(({ pattern, isLoose }) =>
    [...text.matchAll(pattern)].flatMap((match) => {
      const [, name = '', value = ''] = match;
      return isSecret(name.trim()) && (!isLoose || looksRandom(value)) ? atEnd(match, name, value) : [];
    }),
  );
  const logins = text.includes('curl') ? [...text.matchAll(CURL_USER)] : [];
  return [...named, ...logins.flatMap((match) => atEnd(match, 'password', match[1] ?? ''))];
}
