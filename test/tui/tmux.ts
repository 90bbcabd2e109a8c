import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { describe, expect, onTestFinished } from 'vitest';
import { startTmux } from '../../scripts/tmux.mjs';
import { MCPTAP, quoted, until } from '../support/cli.ts';

/** Tests that need tmux. Without it they are skipped aloud, or fail where MCPTAP_REQUIRE_TOOLS is set. */
export function describeInTmux(name, body) {
  if (spawnSync('tmux', ['-V']).status === 0) return describe(name, body);
  if (process.env.MCPTAP_REQUIRE_TOOLS) throw new Error(`"${name}" needs tmux, and it was not found.`);
  process.stderr.write(`Skipped "${name}": no tmux on the PATH.\n`);
  return describe.skip(name, body);
}

export const mcptap = (...args) => quoted([...MCPTAP, ...args]);

/** Runs a shell line in a real terminal, whose settings are noted before and after. */
export function inTerminal(box, line, columns = 80, rows = 24) {
  const tmux = startTmux(box.folder, box.env, columns, rows);
  onTestFinished(() => void tmux.stop());
  tmux.enter(
    `clear; stty -g >before; echo earlier output; ${line}; code=$?; stty -g >after; echo $code >code`,
  );
  const modes = () => tmux.run('display', '-p', '#{cursor_flag} #{wrap_flag} #{alternate_on}').trim();
  const waitFor = (check) =>
    until(check).catch((error) => {
      throw new Error(`${error.message}\n${tmux.capture()}`);
    });
  return {
    ...tmux,
    modes,
    sees: (pattern) =>
      waitFor(() =>
        [tmux.capture()].find((text) => (pattern.test ? pattern.test(text) : text.includes(pattern))),
      ),
    /** The exit code, once the terminal has been found as it was. */
    async restored() {
      const code = await waitFor(() => existsSync(box.path('code')) && box.read('code'));
      expect(box.read('after')).toBe(box.read('before'));
      await waitFor(() => modes() === '1 1 0');
      return Number(code);
    },
  };
}
