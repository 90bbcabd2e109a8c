import type { FileTarget, ServerTarget } from '../../../app/targets/target.ts';
import { resolveTarget } from '../../../app/targets/target.ts';
import type { Driver } from '../../tui/driver.ts';
import { ANSWER_FLAGS } from '../answer-flags.ts';
import { timeoutFlag, versionFlag } from '../client-flags.ts';
import type { Command, Context } from '../context.ts';
import { SUCCESS, signalCode } from '../exit-codes.ts';
import { filterFlag } from '../filter-flag.ts';
import { nameOf } from '../flag.ts';
import { serverSettings, takeServerSpec } from '../operands.ts';
import { SERVER_FLAGS } from '../server-flags.ts';
import { ClientSource } from '../tui/client.ts';
import { standardDevice } from '../tui/devices.ts';
import { scriptFlag } from '../tui/flags.ts';
import { plainAlternative } from '../tui/no-tty-hint.ts';
import { showRecording } from '../tui/recording.ts';
import { startDriver } from '../tui/start-driver.ts';
import { TapsSource } from '../tui/taps.ts';
import { noRedactFlag } from '../view-flags.ts';

const ENDING_SIGNALS: readonly NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];

export const command: Command = {
  usage: '[SERVER | FILE]',
  flags: [
    filterFlag,
    scriptFlag,
    noRedactFlag,
    // The other requests for input are answered on the screen.
    ...ANSWER_FLAGS.filter((flag) => nameOf(flag) === '--root'),
    timeoutFlag,
    versionFlag,
    ...SERVER_FLAGS,
  ],
  examples: [
    'tui',
    'tui "node server.js"',
    'tui session.jsonl --filter status:error',
    'tui "node server.js" --script "enter,hello,enter,q"',
  ],
  async run(context) {
    const device = standardDevice(context, plainAlternative(context));
    const target = await takeTarget(context);
    context.expectNoMore();
    const driver = startDriver(
      context,
      device,
      !target ? 'taps' : target.kind === 'server' ? 'client' : 'recording',
    );
    let code = SUCCESS;
    const stopListening = context.host.onSignals(ENDING_SIGNALS, (signal) => {
      code = signalCode(signal);
      driver.close('closed');
    });
    driver.closing.addEventListener('abort', stopListening);
    const feeding = feed(context, driver, target).catch((error: unknown) => driver.close({ error }));
    const [ending] = await Promise.all([driver.ended, feeding]);
    if (typeof ending !== 'string') throw ending.error;
    return ending === 'interrupt' ? signalCode('SIGINT') : code;
  },
};

async function takeTarget(context: Context): Promise<ServerTarget | FileTarget | undefined> {
  const { words, trailing } = context.arguments;
  if (!trailing && words.length === 0) return undefined;
  return resolveTarget(context.runtime, takeServerSpec(context), serverSettings(context));
}

function feed(
  context: Context,
  driver: Driver,
  target: ServerTarget | FileTarget | undefined,
): Promise<void> {
  if (!target) return new TapsSource(context, driver).run();
  if (target.kind === 'server') return new ClientSource(context, driver).run(target.server);
  return showRecording(context, driver, target.path, target.name);
}
