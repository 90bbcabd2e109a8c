import { once } from 'node:events';
import { connect } from 'node:net';
import type { Readable, Writable } from 'node:stream';
import { errorMessage } from '../../../core/base/failure.ts';
import { english, msg } from '../../../core/base/text.ts';

interface Streams {
  readonly stdin: Readable;
  readonly stdout: Writable;
  readonly stderr: Writable;
}

/**
 * The command that a test's client launches, up to its exit code. The mock itself runs behind `pipe`, in the test's
 * process or in `mcptap run`, which so learns of every miss.
 */
export async function relay(pipe: string, { stdin, stdout, stderr }: Streams): Promise<number> {
  try {
    const socket = connect({ path: pipe });
    stdout.on('error', () => socket.destroy());
    stdin.pipe(socket).pipe(stdout);
    await once(socket, 'close');
    return 0;
  } catch (error) {
    const text = msg`The test's mock cannot be reached (${errorMessage(error)}). Its command works only until it is closed.`;
    stderr.write(`mcptap: ${english(text)}\n`);
    return 1;
  } finally {
    stdin.destroy();
  }
}
