import { parseArgs } from 'node:util';
import { closestNames } from '../../core/base/closest.ts';
import { Failure } from '../../core/base/failure.ts';
import { msg, type Text } from '../../core/base/text.ts';
import { withNullDevice } from '../../core/base/windows-files.ts';
import type { CommandSyntax } from './command-syntax.ts';
import type { CommandEntry } from './command-table.ts';
import { type Flag, nameOf, takesValue, toggle } from './flag.ts';

const HELP = toggle('-h, --help', msg`show this help`);

export interface Arguments {
  readonly words: readonly string[];
  /** What follows `--`. */
  readonly trailing: readonly string[] | undefined;
  /** In the order typed. A toggle's text is empty. */
  readonly given: readonly { readonly flag: Flag; readonly text: string }[];
  readonly wantsHelp: boolean;
}

/** Whether a word is a whole SERVER: a URL, an @name, or a command in quotes. */
export function isWholeServer(word: string): boolean {
  return /^https?:\/\/|^@|\s/i.test(word);
}

export function parseArguments(
  entry: CommandEntry,
  command: CommandSyntax,
  argv: readonly string[],
  isProgram: (word: string) => boolean,
): Arguments {
  const parsed = parseWords(entry, command, splitOffServer(command, argv, isProgram));
  const hasServer =
    parsed.words.length > 0 || parsed.trailing || parsed.given.some(({ flag }) => nameOf(flag) === '--route');
  // In `health --otlp URL`, the only URL is the server's.
  const greedy = parsed.given.find(
    ({ flag, text }) => flag.isValue && isWholeServer(text) && argv.includes(text),
  );
  if (hasServer || !greedy) return parsed;
  const given = parsed.given.map((each) => (each === greedy ? { ...each, text: '' } : each));
  return { ...parsed, words: [greedy.text], given };
}

function parseWords(
  entry: CommandEntry,
  { flags }: CommandSyntax,
  { own, trailing }: ReturnType<typeof splitOffServer>,
): Arguments {
  const byName = new Map([...flags, HELP].map((flag) => [nameOf(flag).slice(2), flag]));
  const options = Object.fromEntries(
    [...byName].map(([name, flag]) => {
      const short = /^-(\w),/.exec(flag.spec)?.[1];
      return [
        name,
        { type: /[<[]/.test(flag.spec) ? 'string' : 'boolean', ...(short && { short }) } as const,
      ];
    }),
  );
  const refusal = (text: Text): Failure =>
    new Failure('usage', text, {
      hint: msg`See mcptap ${entry.name} --help. A server's own flags go inside its quotes, or after --.`,
    });
  // Not strict, so that the mistakes are ours to word and to translate.
  const { tokens } = parseArgs({ args: own, options, strict: false, tokens: true });
  const words: string[] = [];
  /** A flag such as `--usage <files...>` takes the words up to the next flag. */
  let gathering: Flag | undefined;
  const given = tokens.flatMap((token) => {
    if (token.kind === 'positional' && gathering) return [{ flag: gathering, text: token.value }];
    if (token.kind === 'positional') words.push(token.value);
    if (token.kind !== 'option') return [];
    const { name, rawName, value } = token;
    const flag = rawName.startsWith('--') || name.length > 1 ? byName.get(name) : undefined;
    if (!flag) {
      const [closest] = closestNames(name, [...byName.keys()], 1);
      const advice = closest && name.length > 1 ? msg` Did you mean ${`--${closest}`}?` : '';
      throw refusal(msg`Bad usage: unknown option ${rawName}.${advice}`);
    }
    const needsValue = options[name]?.type === 'string';
    // As in `-o $UNSET --json`. After "=", any value goes.
    const isNextFlag = !token.inlineValue && value?.startsWith('--') && byName.has(value.slice(2));
    if (needsValue && (value === undefined || isNextFlag))
      throw refusal(msg`Bad usage: ${flag.spec} lacks its value.`);
    if (!needsValue && value !== undefined) throw refusal(msg`Bad usage: ${rawName} takes no value.`);
    gathering = flag.spec.endsWith('...>') && !token.inlineValue ? flag : undefined;
    const text = value ?? '';
    return [{ flag, text: flag.spec.endsWith('<file>') ? withNullDevice(text) : text }];
  });
  const wantsHelp = given.some(({ flag }) => flag === HELP);
  return { words, trailing, given, wantsHelp };
}

function splitOffServer(
  { flags, takesBareCommand }: CommandSyntax,
  typed: readonly string[],
  isProgram: (word: string) => boolean,
): { own: string[]; trailing?: string[] } {
  const argv = [...typed];
  const valued = new Set(flags.filter(takesValue).flatMap(({ spec }) => spec.split(/[, ]+/).slice(0, -1)));
  let mayBeCommand = takesBareCommand;
  for (let index = 0; index < argv.length; index++) {
    const word = argv[index] ?? '';
    if (word === '--') return { own: argv.slice(0, index), trailing: argv.slice(index + 1) };
    const isValue = flags.find((flag) => flag.isValue && nameOf(flag) === word)?.isValue;
    // Joined by "=", an optional value that is left out cannot swallow the next word.
    if (isValue)
      argv[index] = `${word}=${isValue(argv[index + 1] ?? '') ? argv.splice(index + 1, 1)[0] : ''}`;
    if (valued.has(word)) index++;
    if (word.startsWith('-')) continue;
    if (
      mayBeCommand &&
      (!isWholeServer(word) || (isProgram(word) && argv[index + 1]?.startsWith('-') === false))
    ) {
      return { own: argv.slice(0, index), trailing: argv.slice(index) };
    }
    mayBeCommand = false;
  }
  return { own: argv };
}
