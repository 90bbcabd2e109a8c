import { asFailure, type Failure } from '../../core/base/failure.ts';
import { msg } from '../../core/base/text.ts';
import { within } from '../../core/base/timers.ts';
import { INTERNAL_ERROR, rpcError } from '../../core/protocol/errors.ts';
import { type Frame, responseFrame } from '../../core/protocol/frame.ts';
import { cancelledId, idKey } from '../../core/protocol/message.ts';
import type { Dial } from '../transport/link.ts';

/** How long answers are waited for once the client has stopped sending. */
const LAST_ANSWERS_MS = 60_000;

export interface BridgeOptions {
  readonly onFailure: (failure: Failure) => void;
  /** Ends the wait for last answers. */
  readonly stopped: Promise<void>;
}

/**
 * Makes a remote server behave like one on a pipe: a request that cannot be delivered gets an error instead of
 * silence, and one that is under way is still answered after the client's input has ended.
 */
export function bridgeDial(dial: Dial, { onFailure, stopped }: BridgeOptions): Dial {
  return (peer) => {
    const pendingIds = new Set<string>();
    const sending = new Set<Promise<void>>();
    let onSettled: (() => void) | undefined;
    const settle = (key: string): void => {
      if (pendingIds.delete(key) && pendingIds.size === 0) onSettled?.();
    };
    const receive = (frame: Frame): Promise<void> | undefined => {
      const wait = peer.receive(frame);
      for (const message of frame.messages)
        if (message.kind === 'response' && message.id !== undefined) settle(idKey(message.id));
      return wait;
    };
    const link = dial({
      receive,
      lost(reason) {
        for (const key of pendingIds) settle(key);
        peer.lost(reason);
      },
    });
    const fail = (frame: Frame, error: unknown): void => {
      const failure = asFailure(error, 'unreachable');
      // A legacy server is expected to refuse the probe, so that is not reported.
      const requests = frame.messages.filter((message) => message.kind === 'request');
      if (requests[0]?.method !== 'server/discover') onFailure(failure);
      for (const { id } of requests)
        void receive(
          responseFrame(id, rpcError(INTERNAL_ERROR, msg`mcptap: ${failure.text} ${failure.hint ?? ''}`)),
        );
    };
    return {
      async send(frame) {
        for (const message of frame.messages) {
          const cancelled = cancelledId(message);
          if (cancelled !== undefined) settle(idKey(cancelled));
          if (message.kind === 'request' && message.method !== 'subscriptions/listen')
            pendingIds.add(idKey(message.id));
        }
        const delivery = link.send(frame).catch((error: unknown) => fail(frame, error));
        if (frame.messages.some((message) => message.kind === 'request')) return;
        sending.add(delivery);
        await delivery;
        sending.delete(delivery);
      },
      async close() {
        const answered = new Promise<void>((resolve) => {
          onSettled = resolve;
          if (pendingIds.size === 0) resolve();
        });
        await within(LAST_ANSWERS_MS, Promise.race([Promise.all([answered, ...sending]), stopped]));
        await link.close();
      },
    };
  };
}
