import { BoundedMap } from '../base/bounded-map.ts';
import { asString, at, type Json, type JsonObject, without } from '../base/json.ts';
import { canonicalJson } from '../base/json-write.ts';
import type { Request, ResultOrError } from '../protocol/message.ts';
import { type Call, endCall, type FinalOutcome, finalOutcome, isError } from './call.ts';
import type { Connection } from './connection.ts';
import type { TraceEvent } from './event.ts';
import { type Step, Steps } from './steps.ts';

/** In characters, over the requests that are open, and again over those that wait for a retry or a task. */
const CAPACITY = 32_000_000;
const CALL_OVERHEAD = 1000;
export const MAX_OPEN = CAPACITY / CALL_OVERHEAD;

/** A client's call as its user sees it: one request and one answer, whatever input rounds or task polls lay between. */
export interface JoinedCall {
  /** The request that began it. */
  readonly first: Call;
  readonly line: number;
  /** The latest request that was made for it, and the line on which that ended. */
  last: Call;
  endLine: number;
  outcome: FinalOutcome;
  answer: ResultOrError | undefined;
  /** How long the server took to answer. The time between two input rounds is the user's, and is left out. */
  latencyMs: number | undefined;
}

export interface JoinedCallObserver {
  /** Gets each step, before the calls that it ends. */
  step?(step: Step): void;
  /** Once for each call, when it has its outcome. */
  ended(call: JoinedCall): void;
}

interface Progress {
  readonly joined: JoinedCall;
  /** Spent on the rounds that have ended. */
  spentMs: number;
  /** The request that was answered with a task. */
  taskStart?: Call;
  taskKey?: string;
  hasEnded: boolean;
}

/** Folds events into the client's calls, in bounded memory. Past the bound, the oldest call counts as unanswered. */
export class JoinedCalls {
  readonly #observer: JoinedCallObserver;
  readonly #steps = new Steps(MAX_OPEN);
  readonly #open = new BoundedMap<Call, Progress>(CAPACITY, (oldest) => this.#end(oldest, 'unanswered'));
  /** By what the next request for them must hold. The same call may be under way several times. */
  readonly #waiting = new BoundedMap<string, Progress[]>(CAPACITY, (oldest) => this.#giveUp(oldest));

  constructor(observer: JoinedCallObserver) {
    this.#observer = observer;
  }

  add(event: TraceEvent, line: number): void {
    // Files joined with cat may use a connection's name again.
    if (event.kind === 'open') this.#steps.forget(event.conn);
    for (const step of this.#steps.of(event)) {
      this.#observer.step?.(step);
      if (step.kind === 'request' && step.call?.from === 'client') this.begin(step.call, line);
      this.endCalls(step, line);
    }
  }

  /** This and `begin` are for a caller that has the steps already. */
  endCalls({ ended = [] }: Step, line: number): void {
    for (const call of ended) this.#take(call, line);
  }

  /** The call that became this task. */
  withTask(connection: Connection, taskId: string): JoinedCall | undefined {
    return this.#waiting.get(taskKey({ connection }, taskId))?.[0]?.joined;
  }

  /** Ends the calls that are still under way where the events end. */
  finish(): void {
    for (const { joined } of this.#open.values()) {
      endCall(joined.last);
      this.#take(joined.last, joined.endLine);
    }
    this.#giveUp(this.#waiting.values().flat());
  }

  /** Takes a client's request. Returns the call that it begins or continues. */
  begin(call: Call, line: number): JoinedCall {
    const progress = this.#continuedBy(call) ?? {
      joined: {
        first: call,
        line,
        last: call,
        endLine: line,
        outcome: 'unanswered',
        answer: undefined,
        latencyMs: undefined,
      },
      spentMs: 0,
      hasEnded: false,
    };
    if (!progress.hasEnded) progress.joined.last = call;
    this.#open.set(call, progress, weightOf(call));
    return progress.joined;
  }

  #continuedBy(call: Call): Progress | undefined {
    const { method, params } = call.request;
    if (method.startsWith('tasks/')) return this.#waiting.get(taskKey(call, params.taskId))?.[0];
    if (params.inputResponses === undefined && params.requestState === undefined) return undefined;
    const key = retryKey(call, params.requestState);
    const [oldest, ...others] = this.#waiting.get(key) ?? [];
    if (others.length > 0) this.#waiting.set(key, others, weightOf(call) * others.length);
    else this.#waiting.delete(key);
    return oldest;
  }

  #take(call: Call, line: number): void {
    const progress = this.#open.get(call);
    this.#open.delete(call);
    if (!progress || progress.hasEnded) return;
    progress.joined.endLine = line;
    if (progress.taskStart) this.#takeTaskAnswer(progress, call);
    else this.#takeAnswer(progress, call);
  }

  #takeAnswer(progress: Progress, call: Call): void {
    const result = call.outcome === 'result' ? call.response?.result : undefined;
    const type = at(result, 'resultType');
    const task = type === 'task' ? result : call.request.params.task && at(result, 'task');
    const taskId = asString(at(task, 'taskId'));
    if (taskId !== undefined) {
      progress.taskStart = call;
      progress.taskKey = taskKey(call, taskId);
      this.#wait(progress.taskKey, progress, []);
      this.#takeTaskState(progress, call, task);
      return;
    }
    progress.spentMs += call.latencyMs ?? 0;
    if (type === 'input_required') {
      const key = retryKey(call, at(result, 'requestState'));
      this.#wait(key, progress, this.#waiting.get(key) ?? []);
    } else this.#end(progress, finalOutcome(call), call.response);
  }

  #takeTaskAnswer(progress: Progress, call: Call): void {
    const { request, response, outcome } = call;
    if (!response || outcome === 'cancelled' || outcome === 'http_failure') return;
    if (request.method === 'tasks/result') this.#endTask(progress, call, response);
    else if (request.method === 'tasks/cancel' && outcome === 'result') this.#end(progress, 'cancelled');
    else this.#takeTaskState(progress, call, response.result);
  }

  #takeTaskState(progress: Progress, call: Call, task: Json | undefined): void {
    const answer = { result: at(task, 'result'), error: at(task, 'error') };
    const status = at(task, 'status');
    if (answer.result !== undefined || answer.error !== undefined) this.#endTask(progress, call, answer);
    else if (status === 'cancelled') this.#end(progress, 'cancelled');
    // This stands if the client never fetches the task's result.
    else if (status === 'failed') progress.joined.outcome = 'tool_error';
  }

  #endTask(progress: Progress, last: Call, answer: ResultOrError): void {
    progress.spentMs += clockOf(last) + (last.latencyMs ?? 0) - clockOf(progress.taskStart ?? last);
    const isToolError = at(answer.result, 'isError') === true;
    const outcome = answer.error === undefined ? (isToolError ? 'tool_error' : 'result') : 'protocol_error';
    this.#end(progress, outcome, answer);
    // Later requests about the task still belong to the call, which now holds its answer too.
    this.#waiting.set(progress.taskKey ?? '', [progress], weightOf(progress.joined.first) + weightOf(last));
  }

  #wait(key: string, progress: Progress, others: Progress[]): void {
    const replaced = this.#waiting.get(key);
    if (replaced && replaced !== others) this.#giveUp(replaced);
    others.push(progress);
    this.#waiting.set(key, others, weightOf(progress.joined.first) * others.length);
  }

  #giveUp(calls: readonly Progress[]): void {
    for (const progress of calls) this.#end(progress, progress.joined.outcome);
  }

  #end(progress: Progress, outcome: FinalOutcome, answer?: ResultOrError): void {
    if (progress.hasEnded) return;
    progress.hasEnded = true;
    const { joined } = progress;
    joined.outcome = outcome;
    if (answer && outcome !== 'cancelled') {
      joined.answer = { result: answer.result, error: answer.error };
      joined.latencyMs = Math.max(0, Math.round(progress.spentMs * 1000) / 1000);
    }
    this.#observer.ended(joined);
  }
}

/** Whether the call counts as an error. Cancelled and unanswered calls are counted apart. */
export function isFailure({ outcome, last }: JoinedCall): boolean {
  return outcome === 'http_failure'
    ? isError(last)
    : outcome === 'tool_error' || outcome === 'protocol_error';
}

/** What a request asks, without what only its era, its round or its task has added. */
export function ownParams({ params }: Pick<Request, 'params'>): JsonObject {
  return without(params, '_meta', 'task', 'inputResponses', 'requestState');
}

/** When a request was sent, on a clock that connections share. */
export function clockOf({ connection, sentAt }: Call): number {
  return (Date.parse(connection.opened?.at ?? '') || 0) + sentAt;
}

function weightOf({ request, response }: Call): number {
  return Math.min(request.source.length + (response?.source.length ?? 0) + CALL_OVERHEAD, CAPACITY / 4);
}

/** A retry may come on another connection to the same server. */
function retryKey({ connection, request }: Call, state: Json | undefined): string {
  return canonicalJson([
    connection.address,
    request.method,
    { arguments: {}, ...ownParams(request) },
    state ?? null,
  ]);
}

/** Each launch has tasks of its own, while HTTP clients share a server. */
function taskKey({ connection }: Pick<Call, 'connection'>, taskId: Json | undefined): string {
  return canonicalJson([connection.opened?.url ?? connection.id, taskId ?? null]);
}
