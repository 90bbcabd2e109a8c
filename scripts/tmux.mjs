import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** A real terminal: a tmux server of its own, with its socket in `folder`, running a shell. */
export function startTmux(folder, env, columns, rows) {
  const run = (...args) =>
    execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', join(folder, 'tmux'), ...args], {
      cwd: folder,
      env: { ...env, LANG: 'C.UTF-8', SHELL: '/bin/sh', PS1: '$ ' },
      encoding: 'utf8',
      stdio: 'pipe',
    });
  const resize = (x, y) => run('resize-window', '-x', String(x), '-y', String(y));
  run('new-session', '-d', "PS1='$ ' exec sh", ';', 'set', 'status', 'off');
  resize(columns, rows);
  return {
    run,
    resize,
    press: (...keys) => run('send-keys', ...keys),
    type: (text) => run('send-keys', '-l', text),
    enter: (line) => run('send-keys', '-l', line, ';', 'send-keys', 'Enter'),
    capture: (...flags) => run('capture-pane', '-p', ...flags),
    stop: () => run('kill-server'),
  };
}
