import { existsSync } from 'node:fs';
import { DEFAULT_CONFIG } from '../configs/default-config.ts';
import { commandIn, formOf } from '../transport/server-word.ts';
import { ServerProcess } from '../transport/stdio/server-process.ts';
import type { Host } from './host.ts';

/**
 * Starts the server of a plain `ls` while the rest of mcptap still loads, which saves a sixth of the wait.
 * The line is then read as any other, and its first launch gets this process.
 */
export function withEarlyServer(args: readonly string[], host: Host): Host {
  const command = plainCommand(args, host);
  if (!command?.[0] || host.cwd === '' || existsSync(DEFAULT_CONFIG)) return host;
  const waiting = [new ServerProcess({ command, env: host.env, cwd: host.cwd }, host)];
  return Object.assign(host, { takeEarlyServer: () => waiting.pop() });
}

/** Nothing if a flag could change the launch, or the line might be refused. */
function plainCommand(args: readonly string[], host: Host): readonly string[] | undefined {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const own = args.slice(0, end).filter((word) => word !== '--json' && word !== '-v');
  const trailing = args.slice(end + 1);
  const [word = ''] = [...own, ...trailing];
  if (own.length !== (end < args.length ? 0 : 1) || word.startsWith('-') || formOf(word) !== 'command')
    return undefined;
  try {
    return own.length === 0 ? trailing : commandIn(word, host);
  } catch {
    return undefined;
  }
}
