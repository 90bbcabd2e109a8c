import { groupBy } from '../base/group-by.ts';
import type { Opened, TraceEvent } from '../trace/event.ts';
import { Pairing } from '../trace/pairing.ts';
import { reachedServer, requestKey } from '../trace/recorded-calls.ts';
import { Conversation } from './conversation.ts';
import type { Script } from './script.ts';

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
    const recorded = conversations.flatMap((conversation) => conversation.scenes);
    const scenes = recorded.filter(({ call }) => reachedServer(call));
    const refused = recorded.filter(({ call }) => !reachedServer(call));
    const reactions = conversations.flatMap((conversation) => conversation.reactions);
    return {
      scenes: groupBy(scenes, ({ message }) => message.method),
      reactions: groupBy(reactions, ({ message }) => message.method),
      refusals: new Map(refused.map(({ call }) => [requestKey(call.request), call.httpStatus])),
      origin: { command: this.#newest?.command, url: this.#newest?.url },
    };
  }
}
