import type { LaunchedExchange } from '../../../core/answer/current-exchanges.ts';
import { asObject, asString, at, isObject, type Json, members, without } from '../../../core/base/json.ts';
import { canonicalJson } from '../../../core/base/json-write.ts';
import { legacy } from '../../../core/protocol/era.ts';
import { type Request, type ResultOrError, targetOf } from '../../../core/protocol/message.ts';
import { RELATED_TASK } from '../../../core/protocol/meta.ts';
import { ownParams } from '../../../core/trace/joined-calls.ts';
import type { RecordedExchange } from '../../mock/recorded-exchange.ts';
import type { Input } from '../format/answers.ts';

/** A client's request with its final answer, whatever rounds or polls lay between them. */
export interface RecordedRequest extends LaunchedExchange {
  readonly request: Request;
  readonly inputs: Input[];
  answer: ResultOrError | undefined;
  isTask: boolean;
  /** The numbers of its first and last message. */
  readonly start: number;
  end: number;
}

/** Joins the input rounds of a call, and the requests about its task, in either era's design. */
export class RecordedRequests {
  readonly all: RecordedRequest[] = [];
  /** Those whose last answer asked for input, by what their retry must hold. */
  readonly #suspended = new Map<string, RecordedRequest[]>();
  readonly #tasks = new Map<Json | undefined, RecordedRequest>();
  /** The open requests for input of each, by their keys. */
  readonly #asked = new Map<RecordedRequest, Json | undefined>();

  add(exchange: RecordedExchange, launch: number): void {
    const { request, response, start, end, during, cancelledAfterMs } = exchange;
    const task = request.method.startsWith('tasks/') ? this.#tasks.get(request.params.taskId) : undefined;
    const owner = task ?? this.#resumedBy(request) ?? this.#begin(request, launch, start.order);
    owner.end = end?.order ?? owner.end;
    for (const [key, result] of members(request.params.inputResponses)) {
      const ask = at(this.#asked.get(owner), key);
      const method = asString(at(ask, 'method'));
      if (method)
        owner.inputs.push({ method, params: asObject(at(ask, 'params')) ?? {}, answer: { result } });
    }
    for (const action of during)
      if (action.kind === 'await')
        owner.inputs.push({
          method: action.request.method,
          params: action.request.params,
          answer: action.answer,
        });
    if (!response || cancelledAfterMs !== undefined) return;
    if (task) this.#addTaskAnswer(task, request, response);
    else this.#addAnswer(owner, response);
  }

  #begin(request: Request, launch: number, start: number): RecordedRequest {
    const { method } = request;
    const begun = {
      request,
      method,
      params: ownParams(request),
      launch,
      start,
      end: start,
      inputs: [],
      answer: undefined,
      isTask: false,
    };
    this.all.push(begun);
    return begun;
  }

  #resumedBy(retry: Request): RecordedRequest | undefined {
    const { inputResponses, requestState } = retry.params;
    if (inputResponses === undefined && requestState === undefined) return undefined;
    return this.#suspended.get(retryKey(retry, requestState))?.pop();
  }

  #addAnswer(owner: RecordedRequest, answer: ResultOrError): void {
    const { result } = answer;
    const taskId =
      at(result, 'resultType') === 'task'
        ? at(result, 'taskId')
        : owner.request.params.task && at(result, 'task', 'taskId');
    if (at(result, 'resultType') === 'input_required') {
      const key = retryKey(owner.request, at(result, 'requestState'));
      this.#asked.set(owner, at(result, 'inputRequests'));
      this.#suspended.set(key, [...(this.#suspended.get(key) ?? []), owner]);
    } else if (taskId) {
      owner.isTask = true;
      this.#tasks.set(taskId, owner);
      this.#addTaskState(owner, result);
    } else owner.answer = withoutEra(answer);
  }

  #addTaskAnswer(owner: RecordedRequest, { method }: Request, answer: ResultOrError): void {
    if (method === 'tasks/result') owner.answer = withoutEra(answer);
    else if (method === 'tasks/get') this.#addTaskState(owner, answer.result);
  }

  #addTaskState(owner: RecordedRequest, task: Json | undefined): void {
    const outcome = { result: at(task, 'result'), error: at(task, 'error') };
    if (at(task, 'inputRequests')) this.#asked.set(owner, at(task, 'inputRequests'));
    if (outcome.result !== undefined || outcome.error !== undefined) owner.answer = withoutEra(outcome);
  }
}

export function nameOf(request: Pick<Request, 'method' | 'params'>): string {
  return targetOf(request) ?? request.method;
}

/** An answer without what only its era, or its task, has added. */
export function withoutEra({ result, error }: ResultOrError): ResultOrError {
  if (error !== undefined) return { error };
  if (!isObject(result)) return { result };
  const plain = legacy.encodeResult('', result, { info: {}, capabilities: {} });
  if (!isObject(plain._meta) || plain._meta[RELATED_TASK] === undefined) return { result: plain };
  const meta = without(plain._meta, RELATED_TASK);
  return { result: { ...plain, _meta: members(meta).length > 0 ? meta : undefined } };
}

function retryKey(request: Request, state: Json | undefined): string {
  return canonicalJson([request.method, ownParams(request), state ?? null]);
}
