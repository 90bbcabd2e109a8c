import { asObject, asString, type Json, type JsonObject } from '../../core/base/json.ts';
import { Timers } from '../../core/base/timers.ts';
import type { Outcome } from '../../core/protocol/frame.ts';
import { progressTokenOf } from '../../core/protocol/meta.ts';
import type { Dialogue } from '../../net/server/dialogue.ts';
import type { FaultName } from '../../net/server/faults.ts';
import type { ToolResponse } from './bodies/response.ts';

export const CALL_STATUSES = ['running', 'pending', 'completed', 'timeout', 'cancelled'] as const;

/** What a person does with a held call. */
export type Decision =
  | { readonly kind: 'respond'; readonly response: ToolResponse }
  | { readonly kind: 'forward'; readonly args: JsonObject | undefined; readonly review: boolean }
  | { readonly kind: 'release'; readonly outcome: Outcome };

/** One use of a tool, from its arrival to its end. */
export class ToolCall {
  readonly id = crypto.randomUUID();
  readonly sessionId: string;
  readonly dialogue: Dialogue;
  readonly tool: string;
  readonly args: JsonObject;
  status: (typeof CALL_STATUSES)[number] = 'running';
  answeredBy: 'preset' | 'person' | 'auto' | 'upstream' | 'server' | undefined;
  /** How the arguments break the tool's schema. */
  argumentProblem: string | undefined;
  /** The client's answers to what it was asked. */
  readonly inputs: Json[] = [];
  fault: FaultName | undefined;
  isCutOff = false;
  /** The delay, progress and the like of the response that it was given last. */
  settings: JsonObject | undefined;
  /** Sends the call to the real server. It is set only if there is one that may have this tool. */
  forward: ((args: JsonObject) => Promise<Outcome>) | undefined;
  forwardedArgs: JsonObject | undefined;
  upstreamOutcome: Outcome | undefined;
  /** It is set only while the call is held. */
  decide: ((decision: Decision) => void) | undefined;
  readonly #startedAt = Date.now();
  #expiresAt: number | undefined;

  constructor(sessionId: string, dialogue: Dialogue) {
    const { params } = dialogue.call.request;
    this.sessionId = sessionId;
    this.dialogue = dialogue;
    this.tool = asString(params.name) ?? '';
    this.args = asObject(params.arguments) ?? {};
  }

  /** Waits for a person's decision. Resolves to `undefined` if the time runs out or the client leaves. */
  hold(ms: number): Promise<Decision | undefined> {
    const { dialogue } = this;
    const { ended } = dialogue.call.session;
    return new Promise((resolve) => {
      const settle = (decision?: Decision): void => {
        stopTimer();
        ended.removeEventListener('abort', abandon);
        dialogue.signal.removeEventListener('abort', giveUp);
        this.decide = undefined;
        this.#expiresAt = undefined;
        if (this.status === 'pending') this.status = 'running';
        resolve(decision);
      };
      const abandon = (): void => dialogue.abandon();
      const giveUp = (): void => settle();
      const stopTimer = new Timers().start(ms, giveUp);
      this.status = 'pending';
      this.decide = settle;
      this.#expiresAt = Date.now() + ms;
      dialogue.signal.addEventListener('abort', giveUp);
      ended.addEventListener('abort', abandon);
      if (ended.aborted) abandon();
    });
  }

  toJson(): JsonObject {
    const { outcome, call, signal } = this.dialogue;
    const expiresAt = this.status === 'pending' ? this.#expiresAt : undefined;
    return {
      call_id: this.id,
      session_id: this.sessionId,
      tool: this.tool,
      arguments: this.args,
      status: this.status,
      started_at: new Date(this.#startedAt).toISOString(),
      ...(expiresAt && {
        expires_at: new Date(expiresAt).toISOString(),
        seconds_left: Math.max(0, expiresAt - Date.now()) / 1000,
        wants_progress: progressTokenOf(call.request) !== undefined,
        can_forward: this.forward !== undefined,
      }),
      argument_problem: this.argumentProblem,
      inputs: this.inputs.length > 0 ? this.inputs : undefined,
      forwarded_arguments: this.forwardedArgs,
      upstream: this.upstreamOutcome,
      answered_by: this.answeredBy,
      fault: this.fault,
      settings: this.settings,
      is_cut_off: this.isCutOff || undefined,
      ...outcome,
      duration_s: signal.aborted ? (Date.now() - this.#startedAt) / 1000 : undefined,
    };
  }
}
