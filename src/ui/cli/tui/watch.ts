import { observer } from '../../../app/taps/recording-sink.ts';
import { errorMessage, Failure } from '../../../core/base/failure.ts';
import { msg } from '../../../core/base/text.ts';
import type { Sink } from '../../../core/trace/sink.ts';
import type { CloseReason, Driver } from '../../tui/driver.ts';
import type { Context } from '../context.ts';
import { listenFlag } from '../listen-flags.ts';
import { runProxy } from '../proxy-command.ts';
import { printConfigFlag } from '../proxy-flags.ts';
import { controllingDevice } from './devices.ts';
import { listCommand } from './no-tty-hint.ts';
import { OPENING_MS, showSession, startDriver } from './start-driver.ts';

/** `watch --tui`: the proxy as ever, with the screen as one more of its observers. */
export async function watchOnScreen(
  context: Context,
  recording: (serverName: string | undefined) => Sink[],
  showsHttp: boolean,
): Promise<number> {
  if (context.get(printConfigFlag)) return runProxy(context, recording);
  const { host } = context;
  const isListening = context.has(listenFlag);
  const device = controllingDevice(
    context,
    msg`Leave --tui out, and run mcptap tui in another terminal. To see what the server offers, run: ${listCommand(context)}`,
  );
  if (!isListening && host.stdin.isTTY) {
    throw new Failure(
      'usage',
      msg`Standard input is the wire, so it cannot also be the terminal that --tui reads keys from.`,
      {
        hint: msg`Let a client start this command, or add --listen. To be the client yourself, run mcptap tui SERVER.`,
      },
    );
  }
  const driver = startDriver(context, device, isListening ? 'listener' : 'proxy');
  const client = process.ppid;
  // A client that exits without closing its server hands the terminal back to the shell while we still run.
  driver.isDisplaced = () => !isListening && process.ppid !== client && host.stdin.readableEnded;
  void driver.ended.then((ending) => afterScreen(context, ending, isListening));
  try {
    return await runProxy(context, (name) => {
      const session = showSession(context, driver, { showsHttp });
      const screen = screenSink(context, driver, session, !isListening && host.stdout.isTTY === true);
      return [...recording(name), observer(context.runtime, screen)];
    });
  } finally {
    driver.close('closed');
  }
}

function screenSink(context: Context, driver: Driver, session: Sink, sharesTerminal: boolean): Sink {
  // The proxy acts on these too, and a second one may end the process before it can tidy up.
  const stopListening = context.host.onSignals(['SIGINT', 'SIGTERM', 'SIGHUP'], () => driver.close('closed'));
  const opening = setTimeout(() => driver.open(), OPENING_MS);
  driver.closing.addEventListener('abort', () => {
    stopListening();
    clearTimeout(opening);
  });
  return {
    write(event) {
      if (driver.closing.aborted) return;
      session.write(event);
      if (event.kind === 'frame') driver.open();
      if (sharesTerminal && event.kind === 'frame' && event.from === 'server') driver.stepAside();
    },
    flush: driver.refresh,
  };
}

/** A conversation on stdio belongs to its client, so only Ctrl-C ends it. */
function afterScreen({ host, note }: Context, ending: CloseReason, isListening: boolean): void {
  if (ending === 'interrupt' || (ending === 'quit' && isListening)) host.kill(host.pid, 'SIGINT');
  else if (ending === 'quit')
    note(msg`The view is closed. The conversation goes on until the client ends it.`);
  else if (ending !== 'closed')
    note(msg`Warning: an observer failed: ${errorMessage(ending.error)}. The conversation goes on.`);
}
