import { stripVTControlCharacters } from 'node:util';
import { Driver } from '../../tui/driver.ts';
import { Session } from '../../tui/model/session.ts';
import type { Source } from '../../tui/state.ts';
import type { Device } from '../../tui/terminal/terminal.ts';
import { Screen } from '../../view/screen.ts';
import type { Context } from '../context.ts';
import { quietServerFlag } from '../server-flags.ts';

/** A server that fails sooner than this is reported without a screen. */
export const OPENING_MS = 500;

/** A driver that gives the terminal back even if the process ends under it. */
export function startDriver(context: Context, device: Device, source: Source): Driver {
  const { host } = context;
  const driver = new Driver({
    device,
    source,
    screen: new Screen(device.output, host.env),
    suspend: () => host.platform !== 'win32' && host.kill(0, 'SIGTSTP'),
  });
  const close = (): void => driver.close('closed');
  process.once('exit', close);
  context.afterwards(() => {
    process.off('exit', close);
    close();
  });
  return driver;
}

export function newSession(context: Context, driver: Driver): Session {
  return new Session(driver.state.screen, { hidesStderr: context.get(quietServerFlag) });
}

/** The only session of a source. What mcptap says on stderr goes into its wire pane, rather than over the screen. */
export function showSession(context: Context, driver: Driver, title?: string, isLive = true): Session {
  const session = newSession(context, driver);
  driver.dispatch({ kind: 'feeds', feeds: [{ id: '', session, title, isLive }] });
  context.err.intercept = (lines) => {
    for (const line of lines) session.note(stripVTControlCharacters(line).trim());
    driver.refresh();
    return driver.isOpen && context.host.stderr.isTTY === true;
  };
  return session;
}
