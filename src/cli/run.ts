import { closestNames } from '../base/closest.ts';
import { Failure } from '../base/failure.ts';
import { msg } from '../base/text.ts';
import { VERSION } from '../base/version.ts';
import { isFile } from '../transport/stdio/find-program.ts';
import { Screen } from '../view/screen.ts';
import { type Arguments, commandHelp, mainHelp, parseArguments } from './arguments.ts';
import type { Command } from './command.ts';
import { COMMANDS, type CommandEntry } from './command-table.ts';
import { SUCCESS } from './exit-codes.ts';
import type { Flag } from './flag.ts';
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
      const { entry, command, parsed } = await understand(name, rest, configFlag).catch(
        async (error: unknown) => {
          // Other tools' spellings are looked at only when a line is not ours, so they cost our own nothing.
          if (!(error instanceof Failure)) throw error;
          const translation = await (await import('./aliases/translate.ts')).translate(name, rest, host);
          if (!translation) throw error;
          for (const note of translation.notes) context.note(note);
          return understand(translation.name, translation.args, configFlag);
        },
      );
      if (!parsed.wantsHelp) return await context.run(entry.name, command, parsed);
      screen.print(commandHelp(screen, entry, command));
    } catch (error) {
      return context.report(error);
    }
  }
  return SUCCESS;
}

async function understand(
  name: string,
  args: readonly string[],
  configFlag: Flag,
): Promise<{ entry: CommandEntry; command: Command; parsed: Arguments }> {
  const entry = findCommand(name);
  const { command: own } = await entry.load();
  const command = { ...own, flags: [...own.flags, configFlag] };
  const parsed = parseArguments(entry, command, args, isFile);
  // A value that we do not know, such as the level "breaking", may be another tool's.
  for (const { flag, text } of parsed.wantsHelp ? [] : parsed.given) flag.read([text]);
  return { entry, command, parsed };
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
