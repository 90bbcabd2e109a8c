import { BoundedMap } from '../../base/bounded-map.ts';
import { type Id, idKey } from '../../protocol/message.ts';
import { opensConversation } from '../../protocol/methods.ts';
import type { Call } from '../call.ts';
import type { Side } from '../event.ts';
import type { CallGroup } from './call-group.ts';

/** Standard error is a pipe of its own, so what a tool logs last may arrive just after its answer. */
const LATE_LOG_MS = 25;
/** The tokens of calls that have ended are dropped in bulk, since a last progress may follow the answer. */
const MIN_TOKENS = 1000;
const MAX_REMEMBERED = 10_000;
const MAX_SEARCHED = 256;

interface Work {
  readonly call: Call;
  readonly group: CallGroup;
}

/** An HTTP request comes before the frames that say whose it is, so its list of groups is filled later. */
export interface ExchangeGroups {
  readonly groups: CallGroup[];
  readonly start: number;
}

/** What one connection has to remember, to tell whose a later step is. */
export class ConnectionGroups {
  readonly exchanges = new BoundedMap<number, ExchangeGroups>(MAX_REMEMBERED);
  #byToken = new Map<string, CallGroup>();
  #maxTokens = MIN_TOKENS;
  #working: Work[] = [];
  #lastEnded: { readonly group: CallGroup; readonly t: number } | undefined;

  /** `from` sent the request that offered the token. */
  noteToken(from: Side, token: Id, group: CallGroup): void {
    if (this.#byToken.size >= this.#maxTokens) {
      this.#byToken = new Map([...this.#byToken].filter(([, { isPending }]) => isPending));
      this.#maxTokens = MIN_TOKENS + 2 * this.#byToken.size;
    }
    this.#byToken.set(`${from} ${idKey(token)}`, group);
  }

  withToken(from: Side, token: Id): CallGroup | undefined {
    return this.#byToken.get(`${from} ${idKey(token)}`);
  }

  noteRequest(call: Call, group: CallGroup): void {
    const { method } = call.request;
    if (
      call.from !== 'client' ||
      opensConversation(method) ||
      ['ping', 'subscriptions/listen'].includes(method)
    )
      return;
    this.#dropEnded();
    if (this.#working.length >= 2 * MAX_REMEMBERED)
      this.#working = this.#working.filter((each) => each.call.outcome === 'open').slice(-MAX_REMEMBERED);
    this.#working.push({ call, group });
    this.#lastEnded = undefined;
  }

  noteEnd(call: Call, t: number): void {
    const newest = this.#working.at(-1);
    if (newest?.call === call) this.#lastEnded = { group: newest.group, t };
    this.#dropEnded();
  }

  /** The newest request that the server is at work on. Stdio has nothing better to tell whose a line is. */
  get working(): Work | undefined {
    return this.#working.at(-1);
  }

  /** A task's first status may overtake the answer that gives its id. */
  get awaitingTask(): CallGroup | undefined {
    return this.#working
      .slice(-MAX_SEARCHED)
      .findLast(({ call }) => call.outcome === 'open' && call.request.params.task !== undefined)?.group;
  }

  ownerOfLog(t: number): CallGroup | undefined {
    const ended = this.#lastEnded;
    return ended && t - ended.t <= LATE_LOG_MS ? ended.group : this.working?.group;
  }

  #dropEnded(): void {
    while (this.working && this.working.call.outcome !== 'open') this.#working.pop();
  }
}
