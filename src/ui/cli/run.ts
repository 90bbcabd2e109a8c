import { VERSION } from '../../core/base/version.ts';
import { Screen } from '../view/screen.ts';
import { mainHelp } from './help.ts';
import type { Host } from './host.ts';

/** Runs one command line to its exit code. It never rejects. */
export async function runCli(argv: readonly string[], host: Host): Promise<number> {
  const isJsonAlone = argv.length === 1 && argv[0] === '--json';
  const words =
    argv[0] === 'help' && argv[1] ? [argv[1], '--help'] : isJsonAlone ? ['discover', '--json'] : argv;
  const [name = 'discover', ...rest] = words;
  // `run` gives this to its test's clients. It is no command, so that neither a config nor the current folder matters.
  if (name === '--relay' && rest[0])
    return (await import('../library/testing/relay.ts')).relay(rest[0], host);
  const isHelp = ['help', '--help', '-h'].includes(name);
  if (!isHelp && !['--version', '-V', '-v'].includes(name))
    return (await import('./run-command.ts')).runCommand(name, rest, host);
  const screen = new Screen(host.stdout, host.env, host.dictionary);
  screen.print(isHelp ? mainHelp(screen) : VERSION);
  return 0;
}
