import type { Frame } from '../protocol/frame.ts';
import { idKey } from '../protocol/message.ts';
import { opensConversation } from '../protocol/methods.ts';
import type { Dial, Link, Peer } from '../transport/link.ts';

/**
 * Lets a client connect while a large recording is still being read. `greeter` answers its opening requests.
 * `whole` then gets all that the client has sent, and only those answers are not sent again.
 */
export function withHeadStart(greeter: Dial, whole: Promise<Dial>): Dial {
  let ready: Dial | undefined;
  whole
    .then((dial) => {
      ready = dial;
    })
    .catch(() => {});
  return (peer) => (ready ? ready(peer) : earlyLink(greeter, whole, peer));
}

function earlyLink(greeter: Dial, whole: Promise<Dial>, peer: Peer): Link {
  const greeted = new Set<string>();
  const answerKey = ({ messages: [message] }: Frame): string | undefined =>
    message?.kind === 'response' && message.id !== undefined ? idKey(message.id) : undefined;
  const greeting = greeter({
    lost: () => {},
    receive: (frame, about) => (answerKey(frame) === undefined ? undefined : peer.receive(frame, about)),
  });
  let link: Link | undefined;
  const linked = whole.then((dial) => {
    link = dial({
      ...peer,
      receive: (frame, about) =>
        greeted.size > 0 && greeted.delete(answerKey(frame) ?? '') ? undefined : peer.receive(frame, about),
    });
    return link;
  });
  let sending: Promise<unknown> = linked.catch(() => {});
  return {
    async send(frame) {
      const [message, more] = frame.messages;
      sending = sending.then(() => link?.send(frame));
      if (link || more || message?.kind !== 'request' || !opensConversation(message.method)) return;
      greeted.add(idKey(message.id));
      await greeting.send(frame);
    },
    async close() {
      await sending;
      await Promise.all([greeting.close(), link?.close()]);
    },
  };
}
