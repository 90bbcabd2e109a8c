import { spawn } from 'node:child_process';
import { msg } from '../../core/base/text.ts';
import type { LoginUser } from '../../net/auth/options.ts';
import type { Context } from './context.ts';
import type { Host } from './host.ts';
import { noBrowserFlag } from './server-flags.ts';

/** Takes a person through a login: by their browser if there is one here, and by copy and paste if not. */
export function personAtTerminal(context: Context): LoginUser {
  const { err, host } = context;
  return {
    say: (text) => err.say(text),
    show(url, code) {
      err.print(err.say(msg`Open this page to log in:`), '', err.say(msg`  ${url.href}`), '');
      if (code !== undefined) err.print(err.say(msg`Enter or confirm this code there: ${code}`), '');
      if (!context.get(noBrowserFlag)) openInBrowser(host, url.href);
    },
    async paste(signal, problem) {
      if (problem) context.note(problem);
      return (await import('./ask-line.ts')).askLine(
        context,
        msg`Waiting. If the browser is on another machine, paste the address that it ends at:`,
        signal,
      );
    },
  };
}

/** Does nothing where there is no browser. */
export function openInBrowser(host: Host, url: string): void {
  const [program, ...args] = browserCommand(host);
  if (program)
    spawn(program, [...args, url], { stdio: 'ignore', detached: true })
      .on('error', () => {})
      .unref();
}

function browserCommand({ env, platform }: Host): string[] {
  if (env.BROWSER) return [env.BROWSER];
  if (env.SSH_CONNECTION) return [];
  if (platform === 'darwin') return ['open'];
  // Unlike `start`, this takes the address without a shell reading it.
  if (platform === 'win32') return ['rundll32', 'url.dll,FileProtocolHandler'];
  return env.DISPLAY || env.WAYLAND_DISPLAY ? ['xdg-open'] : [];
}
