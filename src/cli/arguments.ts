import { CommanderError, Option, Command as Parser } from 'commander';
import { Failure } from '../base/failure.ts';
import { msg } from '../base/text.ts';
import type { Screen } from '../view/screen.ts';
import type { Command } from './command.ts';
import { COMMANDS, type CommandEntry } from './command-table.ts';
import { type Flag, nameOf, takesValue } from './flag.ts';

const WIDEST_HELP = 100;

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
  command: Command,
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
  command: Command,
  { own, trailing }: ReturnType<typeof splitOffServer>,
): Arguments {
  const given: { flag: Flag; text: string }[] = [];
  const parser = new Parser()
    .helpOption(false)
    .allowExcessArguments()
    .exitOverride()
    .configureOutput({ writeErr: () => {} });
  for (const flag of command.flags) {
    const option = new Option(flag.spec);
    parser
      .addOption(option)
      .on(`option:${option.name()}`, (text?: string) => given.push({ flag, text: text ?? '' }));
  }
  try {
    parser.option('-h, --help').parse(own, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    const problem = error.message.replace(/^error: /, '').replace(/\n/g, ' ');
    throw new Failure('usage', msg`Bad usage: ${problem}`, {
      hint: msg`See mcptap ${entry.name} --help. A server's own flags go inside its quotes, or after --.`,
    });
  }
  return { words: parser.args, trailing, given, wantsHelp: parser.getOptionValue('help') === true };
}

function splitOffServer(
  { flags, takesBareCommand }: Command,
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

export function commandHelp(screen: Screen, entry: CommandEntry, command: Command): string {
  const parser = helpParser(screen, `mcptap ${entry.name}`, command.usage).description(
    screen.say(entry.summary),
  );
  for (const { spec, help, isHidden } of command.flags)
    parser.addOption(new Option(spec, screen.say(help)).hideHelp(isHidden === true));
  const server = /SERVER|TARGET/.test(command.usage) ? [...serverHelp(screen), ''] : [];
  return [
    parser.helpInformation(),
    ...server,
    screen.say(msg`Examples:`),
    ...command.examples.map((example) => `  mcptap ${example}`),
  ].join('\n');
}

export function mainHelp(screen: Screen): string {
  const parser = helpParser(screen, 'mcptap', 'COMMAND …')
    .description(screen.say(msg`The black box for the Model Context Protocol.`))
    .option('-V, --version', screen.say(msg`print the version`))
    .helpCommand(false);
  for (const { name, summary } of COMMANDS) parser.command(name).description(screen.say(summary));
  return [
    parser.helpInformation(),
    ...serverHelp(screen),
    '',
    screen.say(msg`New here? Run: mcptap demo`),
  ].join('\n');
}

function helpParser(screen: Screen, name: string, usage: string): Parser {
  return new Parser(name)
    .usage(usage)
    .helpOption('-h, --help', screen.say(msg`show this help`))
    .configureHelp({ helpWidth: Math.min(WIDEST_HELP, screen.columns) });
}

function serverHelp(screen: Screen): string[] {
  return [
    screen.say(msg`SERVER is a quoted command ("node server.js"), a URL, an @name, or -- and a command.`),
  ];
}
