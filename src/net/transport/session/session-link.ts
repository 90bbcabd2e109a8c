import { connect, type Socket } from 'node:net';
import { Failure } from '../../../core/base/failure.ts';
import { asString, type JsonObject } from '../../../core/base/json.ts';
import { msg, type Text } from '../../../core/base/text.ts';
import type { Opened } from '../../../core/trace/event.ts';
import type { Tap } from '../../../core/trace/tap.ts';
import type { Dial } from '../link.ts';
import type { SessionAddress } from '../server-address.ts';
import { decodeFailure, decodeText, readChannel, writeControl, writeFrame } from './channel.ts';

/** `connect` begins a conversation. Each of the others gets one answer. */
export type SessionAction = 'connect' | 'status' | 'describe' | 'restart' | 'stop';

export interface SessionLinkOptions {
  readonly tap: Tap;
  readonly note: (text: Text) => void;
  /** The server behind the session. */
  readonly origin: Pick<Opened, 'command' | 'url'>;
}

/** Joins a session's one connection. Closing the link leaves the server running. */
export function dialSession(address: SessionAddress, { tap, note, origin }: SessionLinkOptions): Dial {
  return (peer) => {
    const socket = open(address, 'connect');
    const tapped = tap.open({ transport: 'stdio', ...origin });
    let failure: Failure | undefined;
    let isClosed = false;
    readChannel(socket, {
      frame(frame) {
        tapped.emit({ kind: 'frame', from: 'server', frame });
        const wait = peer.receive(frame);
        if (wait) socket.pause();
        wait?.then(() => socket.resume());
      },
      control(message) {
        if (message.note) note(decodeText(message.note));
        if (message.failure) failure = decodeFailure(message.failure);
        const text = asString(message.stderr);
        if (text !== undefined) tapped.emit({ kind: 'stderr', text });
      },
    });
    socket.on('close', () => {
      if (isClosed) return;
      isClosed = true;
      tapped.emit({ kind: 'close', by: 'server' });
      peer.lost(failure ?? sessionGone(address.name));
    });
    return {
      async send(frame) {
        tapped.emit({ kind: 'frame', from: 'client', frame });
        await writeFrame(socket, frame);
      },
      async close() {
        if (isClosed) return;
        isClosed = true;
        tapped.emit({ kind: 'close', by: 'client' });
        socket.removeAllListeners('data').destroySoon();
      },
    };
  };
}

/** The session's answer, or `undefined` if nothing listens there any more. */
export function askSession(
  address: SessionAddress,
  action: SessionAction,
  note: (text: Text) => void,
): Promise<JsonObject | undefined> {
  return new Promise((resolve, reject) => {
    const socket = open(address, action);
    let answer: JsonObject | undefined;
    readChannel(socket, {
      control(message) {
        if (message.note) note(decodeText(message.note));
        else if (message.failure) reject(decodeFailure(message.failure));
        else answer = message;
      },
    });
    // A session that stops keeps this connection to its very end.
    socket.on('close', () => resolve(answer));
  });
}

function open({ socket: path, token }: SessionAddress, action: SessionAction): Socket {
  // Every error is followed by `close`.
  const socket = connect(path).on('error', () => {});
  writeControl(socket, { token, action });
  return socket;
}

export function sessionGone(name: string): Failure {
  return new Failure('unreachable', msg`The session ${name} is no longer running, and its state is lost.`, {
    hint: msg`Start it again with: mcptap session start ${name} SERVER`,
  });
}
