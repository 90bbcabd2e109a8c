import { closestNames } from '../base/closest.ts';
import { Failure } from '../base/failure.ts';
import { msg } from '../base/text.ts';
import { VERSION } from '../base/version.ts';
import { isFile } from '../transport/stdio/find-program.ts';
import { Screen } from '../view/screen.ts';
import { commandHelp, mainHelp, parseArguments } from './arguments.ts';
import { COMMANDS, type CommandEntry } from './command-table.ts';
import { SUCCESS } from './exit-codes.ts';
import type { Host } from './host.ts';

/** Runs one command line to its exit code. It never rejects. */
export async function runCli(argv: readonly string[], host: Host): Promise<number> {
  const screen = new Screen(host.stdout, host.env);
  const [name = 'discover', ...rest] = argv[0] === 'help' && argv[1] ? [argv[1], '--help'] : argv;
  if (['help', '--help', '-h'].includes(name)) screen.print(mainHelp(screen));
  else if (['--version', '-V'].includes(name)) screen.print(VERSION);
  else {
    const { Context, configFlag } = await import('./context.ts');
    // Until the arguments are understood, a failure can only guess whether JSON is wanted.
    const context = new Context(
      host,
      argv.slice(0, argv.includes('--') ? argv.indexOf('--') : undefined).includes('--json'),
    );
    try {
      const entry = findCommand(name);
      const { command: own } = await entry.load();
      const command = { ...own, flags: [...own.flags, configFlag] };
      const parsed = parseArguments(entry, command, rest, isFile);
      if (!parsed.wantsHelp) return await context.run(entry.name, command, parsed);
      screen.print(commandHelp(screen, entry, command));
    } catch (error) {
      return context.report(error);
    }
  }
  return SUCCESS;
}

function findCommand(name: string): CommandEntry {
  const entry = COMMANDS.find((each) => each.name === name);
  if (entry) return entry;
  const closest = closestNames(
    name,
    COMMANDS.map((each) => each.name),
    1,
  );
  throw new Failure('usage', msg`There is no command named ${name}.`, {
    hint: closest[0]
      ? msg`Did you mean ${closest[0]}?`
      : msg`The command comes first. mcptap --help lists them all.`,
  });
}
