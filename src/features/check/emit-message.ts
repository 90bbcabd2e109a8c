import { extended } from '../../core/base/extended.ts';
import {
  asArray,
  asObject,
  asString,
  at,
  isObject,
  type Json,
  type JsonObject,
  members,
  objectsIn,
} from '../../core/base/json.ts';
import { errorCodeOf, type Response } from '../../core/protocol/message.ts';
import { CLIENT_CAPABILITIES, metaOf } from '../../core/protocol/meta.ts';
import type { Call } from '../../core/trace/call.ts';
import type { AnswerEvent, AnyMessageEvent, Ask, CheckEvent, Emit, ResultEvent } from './check-events.ts';
import { listOf, nameOf } from './listings.ts';
import { notePythonSdk } from './python-sdk.ts';
import { noteRound, roundBefore } from './rounds.ts';
import { isSound } from './soundness.ts';

/** Tells of a message, and of each part of it that checks look at by itself. */
export function emitMessage(context: AnyMessageEvent, emit: Emit): void {
  emit(context.from === 'server' ? 'serverMessage' : 'clientMessage', context);
  if (context.from === 'server') fromServer(context, emit);
  else fromClient(context, emit);
}

export function answerOf(context: CheckEvent, call: Call, response: Response | undefined): AnswerEvent {
  const { method, params } = call.request;
  const code = response && errorCodeOf(response);
  const { connection, version, t, from, http, frame, message } = context;
  const { result, error } = response ?? {};
  // Every response comes here, and naming its members takes a fraction of the time of copying them.
  return { connection, version, t, from, http, frame, message, call, method, params, result, error, code };
}

export function isInterim(result: Json | undefined): boolean {
  return (
    (at(result, 'resultType') ?? 'complete') !== 'complete' || at(result, 'task', 'taskId') !== undefined
  );
}

function fromClient(context: AnyMessageEvent, emit: Emit): void {
  const { message, call, connection } = context;
  if (message.kind === 'response') {
    if (call) emit('reply', { ...answerOf(context, call, message), declared: connection.clientCapabilities });
    return;
  }
  const { method, params } = message;
  if (message.kind === 'notification') {
    emit('clientNotice', extended(context, { message, method, params }));
    connection.isInitialized ||= method === 'notifications/initialized';
    return;
  }
  const { version, t, from, http, frame } = context;
  emit('request', { connection, version, t, from, http, frame, message, call, method, params });
  for (const [key, result] of members(params.inputResponses)) {
    const asked = at(roundBefore(connection.run, message)?.asked, key);
    if (asked) emit('reply', { ...askOf(context, asked, undefined), result, code: undefined });
  }
}

function fromServer(context: AnyMessageEvent, emit: Emit): void {
  const { message, call, connection } = context;
  notePythonSdk(context);
  if (message.kind === 'request') tellAsk(askOf(context, message.body, connection.clientCapabilities), emit);
  else if (message.kind === 'notification') {
    const { method, params } = message;
    emit('notice', extended(context, { message, method, params }));
    connection.listings.noteNotification(method);
    if (method.startsWith('notifications/tasks')) tellTask(context, method, params, false, emit);
  } else if (call) {
    const answer = answerOf(context, call, message);
    emit('response', answer);
    if (!isSound(call.request, context)) return;
    emit('answer', answer);
    if (isObject(answer.result)) tellResult({ ...answer, result: answer.result }, emit);
  }
}

function tellResult(context: ResultEvent, emit: Emit): void {
  const { method, params, result, connection } = context;
  const isInput = result.resultType === 'input_required';
  if (isInput) noteRound(connection.run, context.call.request, result);
  if (isInput || method === 'tasks/get') {
    const declared = asObject(metaOf(params, CLIENT_CAPABILITIES));
    for (const [, asked] of members(result.inputRequests)) tellAsk(askOf(context, asked, declared), emit);
  }
  if (result.resultType === 'task') tellTask(context, method, result, true, emit);
  else if (params.task !== undefined && isObject(result.task))
    tellTask(context, method, result.task, true, emit);
  else if (method.startsWith('tasks/') && result.status !== undefined)
    tellTask(context, method, result, false, emit);
  if (isInterim(result)) return;
  const list = listOf(method);
  const names = list && connection.listings.add(list, params, result, context.message?.source.length ?? 0);
  emit('result', context);
  if (list)
    for (const item of objectsIn(result[list.key]))
      emit('item', extended(context, { key: list.key, item, subject: nameOf(item) }));
  if (list && names) emit('listing', extended(context, { list, names }));
  const blocks =
    method === 'tools/call'
      ? objectsIn(result.content)
      : method === 'prompts/get'
        ? blocksIn(result.messages)
        : [];
  for (const block of blocks) emit('content', extended(context, { block }));
}

function askOf(context: CheckEvent, asked: Json, declared: JsonObject | undefined): Ask {
  return {
    ...context,
    method: asString(at(asked, 'method')) ?? '',
    params: asObject(at(asked, 'params')) ?? {},
    declared,
  };
}

function tellAsk(ask: Ask, emit: Emit): void {
  emit('ask', ask);
  for (const block of blocksIn(ask.params.messages)) emit('content', extended(ask, { block }));
}

function tellTask(context: CheckEvent, method: string, task: JsonObject, isNew: boolean, emit: Emit): void {
  emit('task', extended(context, { method, task, isNew, id: asString(task.taskId) ?? '' }));
}

export function blocksIn(messages: Json | undefined): JsonObject[] {
  return objectsIn(messages).flatMap(({ content }) => objectsIn(asArray(content) ?? [content ?? null]));
}
