import { asNumber, asObject, at, type Json, type JsonObject, objectsIn } from '../../../core/base/json.ts';
import { type Call, isOpen, readCall, readSession, type Session, textAt } from './model.ts';

const MAX_ENDED_CALLS = 200;
const MAX_FORMER_NAMES = 2000;

/** What the server has told us. Only the event stream changes it. */
class ServerState {
  isLoaded = false;
  defaults: JsonObject = {};
  timeoutS = 0;
  upstream: JsonObject | undefined;
  readonly sessions = new Map<string, Session>();
  /** The open calls, in the order of their arrival. */
  readonly openCalls = new Map<string, Call>();
  /** The latest to end comes first. */
  endedCalls: readonly Call[] = [];
  /** How many calls have ended before those. */
  earlierCalls = 0;
  /** The calls from before a restart, of which the server knows nothing. */
  formerCalls: readonly Call[] = [];
  /** When the server started, if it did so while this page was open and the reader has not dismissed that. */
  restartedAt: string | undefined;
  #startedAt: string | undefined;
  readonly #formerNames = new Map<string, string>();

  get heldCalls(): Call[] {
    return [...this.openCalls.values()].filter(({ status }) => status === 'pending');
  }

  /** It also knows the names of sessions that have closed recently. */
  nameOf(sessionId: string): string {
    return this.sessions.get(sessionId)?.name ?? this.#formerNames.get(sessionId) ?? sessionId.slice(0, 8);
  }

  apply(event: Json): void {
    const type = textAt(event, 'type');
    const id = textAt(event, 'session_id');
    const data = asObject(at(event, 'data')) ?? {};
    const session = this.sessions.get(id);
    if (type === 'state') this.#load(data);
    else if (type === 'defaults_updated') this.defaults = data;
    else if (type === 'journal_reset') this.#forgetEndedCalls();
    else if (type === 'session_closed') this.#forget(id);
    else if (type.startsWith('session_')) this.sessions.set(id, readSession(data));
    else if (type.startsWith('tool_call_')) this.#note(readCall(data));
    else if (type === 'tools_updated' && session)
      this.sessions.set(id, { ...session, ownTools: data.is_default ? undefined : objectsIn(data.tools) });
  }

  #load(state: JsonObject): void {
    const startedAt = textAt(state, 'started_at');
    if (this.isLoaded && startedAt !== this.#startedAt) this.#noteRestart(startedAt);
    this.#startedAt = startedAt;
    this.isLoaded = true;
    this.defaults = asObject(state.defaults) ?? {};
    this.timeoutS = asNumber(state.timeout_s) ?? 0;
    this.upstream = asObject(state.upstream);
    for (const id of this.sessions.keys()) this.#forget(id);
    for (const session of objectsIn(state.sessions).map(readSession)) this.sessions.set(session.id, session);
    this.openCalls.clear();
    this.endedCalls = [];
    this.earlierCalls = asNumber(state.earlier_calls) ?? 0;
    for (const call of objectsIn(state.calls)) this.#note(readCall(call));
  }

  #noteRestart(startedAt: string): void {
    const cutOff = [...this.openCalls.values()].reverse().map((call) => ({ ...call, status: 'cut_off' }));
    this.formerCalls = [...cutOff, ...this.endedCalls, ...this.formerCalls].slice(0, MAX_ENDED_CALLS);
    this.restartedAt = startedAt;
  }

  #forgetEndedCalls(): void {
    this.endedCalls = [];
    this.formerCalls = [];
    this.earlierCalls = 0;
  }

  #note(call: Call): void {
    if (isOpen(call)) this.openCalls.set(call.id, call);
    else {
      this.openCalls.delete(call.id);
      if (this.endedCalls.length === MAX_ENDED_CALLS) this.earlierCalls++;
      this.endedCalls = [call, ...this.endedCalls.slice(0, MAX_ENDED_CALLS - 1)];
    }
  }

  #forget(id: string): void {
    this.#formerNames.set(id, this.nameOf(id));
    this.sessions.delete(id);
    const [oldest = ''] = this.#formerNames.keys();
    if (this.#formerNames.size > MAX_FORMER_NAMES) this.#formerNames.delete(oldest);
  }
}

export const server = new ServerState();
