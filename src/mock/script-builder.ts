import { groupBy } from '../base/group-by.ts';
import { HEADER_MISMATCH } from '../protocol/errors.ts';
import { errorCodeOf } from '../protocol/message.ts';
import type { Opened, TraceEvent } from '../trace/event.ts';
import { Pairing } from '../trace/pairing.ts';
import { Conversation } from './conversation.ts';
import type { Scene, Script } from './script.ts';

/** Folds a recording's events into a script. */
export class ScriptBuilder {
  readonly #pairing = new Pairing();
  readonly #conversations = new Map<string, Conversation>();
  #newest: Opened | undefined;
  #order = 0;

  add(event: TraceEvent): void {
    const conversation = this.#conversations.get(event.conn) ?? new Conversation(this.#conversations.size);
    this.#conversations.set(event.conn, conversation);
    if (event.kind === 'open') this.#newest = event;
    if (event.kind === 'close') conversation.close(event.t);
    const messages = this.#pairing.observe(event);
    if (event.kind !== 'frame') return;
    for (const paired of messages) conversation.add(paired, event, { order: this.#order++, t: event.t });
  }

  build(): Script {
    const conversations = [...this.#conversations.values()];
    for (const conversation of conversations) conversation.finish();
    const scenes = conversations.flatMap((conversation) => conversation.scenes).filter(reachedServer);
    const reactions = conversations.flatMap((conversation) => conversation.reactions);
    return {
      scenes: groupBy(scenes, ({ message }) => message.method),
      reactions: groupBy(reactions, ({ message }) => message.method),
      origin: { command: this.#newest?.command, url: this.#newest?.url },
    };
  }
}

/** A request that HTTP turned away, for want of a login or a session, says nothing about the server's answer. */
function reachedServer({ call: { httpStatus = 200, response, request } }: Scene): boolean {
  if (httpStatus < 300) return true;
  if (!response || response.id === undefined || [401, 403, 429].includes(httpStatus)) {
    // Of a probe, though, such a refusal is the answer: the server is a legacy one.
    return request.method === 'server/discover' && [400, 404, 405].includes(httpStatus);
  }
  const code = errorCodeOf(response);
  return code !== HEADER_MISMATCH && !(httpStatus < 500 && (code === -32000 || code === -32001));
}
