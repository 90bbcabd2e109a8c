import { stripVTControlCharacters } from 'node:util';
import { Driver } from '../../tui/driver.ts';
import { Session } from '../../tui/model/session.ts';
import type { Source } from '../../tui/state.ts';
import { parseScript } from '../../tui/terminal/script.ts';
import type { TerminalStreams } from '../../tui/terminal/terminal.ts';
import { Screen } from '../../view/screen.ts';
import type { Context } from '../context.ts';
import { filterFlag } from '../filter-flag.ts';
import { quietServerFlag } from '../server-flags.ts';
import { scriptFlag } from './flags.ts';

/** A server that fails sooner than this is reported without a screen. */
export const OPENING_MS = 500;

/** A driver that gives the terminal back even if the process ends under it. */
export function startDriver(context: Context, device: TerminalStreams, source: Source): Driver {
  const { host } = context;
  const driver = new Driver({
    device,
    source,
    filter: context.get(filterFlag)?.text,
    screen: new Screen(device.output, host.env, host.dictionary),
    suspend() {
      if (host.platform === 'win32') return;
      host.kill(0, 'SIGTSTP');
      // Only the shell hears of a resize in between.
      host.kill(host.pid, 'SIGWINCH');
    },
  });
  const close = (): void => driver.close('closed');
  process.once('exit', close);
  context.runtime.afterwards(() => {
    process.off('exit', close);
    close();
  });
  void driver.play(parseScript(context.get(scriptFlag) ?? ''));
  return driver;
}

export function newSession(context: Context, driver: Driver, showsHttp = false): Session {
  return new Session(driver.state.screen, { showsHttp, hidesStderr: context.get(quietServerFlag) });
}

/** The only session of a source. What mcptap says on stderr goes into its wire pane, rather than over the screen. */
export function showSession(
  context: Context,
  driver: Driver,
  { title, showsHttp }: { title?: string; showsHttp?: boolean } = {},
): Session {
  const session = newSession(context, driver, showsHttp);
  const isLive = driver.state.source !== 'recording';
  driver.dispatch({ kind: 'feeds', feeds: [{ id: '', session, title, isLive }] });
  context.err.intercept = (lines) => {
    for (const line of lines) session.note(stripVTControlCharacters(line).trim());
    driver.refresh();
    return driver.isOpen && context.host.stderr.isTTY === true;
  };
  return session;
}
