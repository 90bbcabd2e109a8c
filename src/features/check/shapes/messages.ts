import { isObject, type Json } from '../../../core/base/json.ts';
import { msg, type Text } from '../../../core/base/text.ts';
import { LOG_LEVELS } from '../../../core/protocol/meta.ts';
import type { CheckResult } from '../check.ts';
import type { AnyMessageEvent } from '../check-events.ts';
import { isInterim } from '../emit-message.ts';
import { V2506, V2511 } from '../scope.ts';
import {
  block,
  clientCapabilities,
  contents,
  implementation,
  prompt,
  resource,
  role,
  sampled,
  serverCapabilities,
  task,
  template,
  tool,
} from './parts.ts';
import {
  anObject,
  anything,
  boolean,
  either,
  from,
  id,
  integer,
  listOf,
  mapOf,
  number,
  object,
  oneOf,
  type Shape,
  string,
  tagged,
} from './shape.ts';

const paging = object({ 'cursor?': string });
const atUri = object({ uri: string });
const aboutTask = object({ taskId: string });
const level = oneOf(...LOG_LEVELS);
const page = (key: string, item: Shape): Shape => object({ [key]: listOf(item), 'nextCursor?': string });
const withMeta = object({ '_meta?': object({ 'progressToken?': id }) });

/** Each method's params, and for a request its result. */
const METHODS = new Map<string, readonly [params: Shape, result?: Shape]>(
  Object.entries({
    initialize: [
      object({ protocolVersion: string, capabilities: clientCapabilities, clientInfo: implementation }),
      object({
        protocolVersion: string,
        capabilities: serverCapabilities,
        serverInfo: implementation,
        'instructions?': string,
      }),
    ],
    'server/discover': [
      anObject,
      object({
        supportedVersions: listOf(string),
        capabilities: serverCapabilities,
        'instructions?': string,
      }),
    ],
    ping: [anObject],
    'tools/list': [paging, page('tools', tool)],
    'tools/call': [
      object({ name: string, 'arguments?': anObject }),
      object({
        content: listOf(block),
        'isError?': boolean,
        'structuredContent?': from(V2506, anObject, V2511),
      }),
    ],
    'prompts/list': [paging, page('prompts', prompt)],
    'prompts/get': [
      object({ name: string, 'arguments?': mapOf(string) }),
      object({ messages: listOf(object({ role, content: block })), 'description?': string }),
    ],
    'resources/list': [paging, page('resources', resource)],
    'resources/templates/list': [paging, page('resourceTemplates', template)],
    'resources/read': [atUri, object({ contents: listOf(contents) })],
    'resources/subscribe': [atUri],
    'resources/unsubscribe': [atUri],
    'subscriptions/listen': [object({ notifications: anObject })],
    'logging/setLevel': [object({ level })],
    'completion/complete': [
      object({
        ref: tagged({ 'ref/prompt': object({ name: string }), 'ref/resource': atUri }),
        argument: object({ name: string, value: string }),
      }),
      object({ completion: object({ values: listOf(string), 'total?': integer, 'hasMore?': boolean }) }),
    ],
    'tasks/get': [aboutTask, task],
    'tasks/result': [aboutTask],
    'tasks/update': [aboutTask],
    'tasks/cancel': [aboutTask, from(V2511, task, V2511)],
    'tasks/list': [paging, page('tasks', task)],
    'roots/list': [anObject, object({ roots: listOf(object({ uri: string, 'name?': string })) })],
    'sampling/createMessage': [
      object({
        messages: listOf(object({ role, content: sampled })),
        maxTokens: integer,
        'systemPrompt?': string,
        'temperature?': number,
      }),
      object({ role, content: sampled, model: string, 'stopReason?': string }),
    ],
    'elicitation/create': [
      either(
        object({
          message: string,
          'mode?': oneOf('form'),
          requestedSchema: object({ type: oneOf('object'), properties: anObject }),
        }),
        object({ mode: oneOf('url'), message: string, url: string }),
      ),
      object({ action: oneOf('accept', 'decline', 'cancel'), 'content?': anObject }),
    ],
    'notifications/cancelled': [object({ 'requestId?': id, 'reason?': string })],
    'notifications/progress': [
      object({ progressToken: id, progress: number, 'total?': number, 'message?': string }),
    ],
    'notifications/message': [object({ level, data: anything, 'logger?': string })],
    'notifications/resources/updated': [atUri],
    'notifications/subscriptions/acknowledged': [object({ notifications: anObject })],
    'notifications/tasks/status': [task],
  } satisfies Record<string, readonly [Shape, Shape?]>),
);

export function isKnownMethod(method: string): boolean {
  return METHODS.has(method);
}

export function paramsProblem(method: string, params: Json | undefined, version: string): Text | undefined {
  const given = params === undefined ? {} : params;
  const mismatch = withMeta(given, version) ?? METHODS.get(method)?.[0](given, version);
  return (
    mismatch &&
    msg`In ${method}, /params${mismatch.pointer} does not fit the schema, which has: ${mismatch.wanted}.`
  );
}

export function resultProblem(method: string, result: Json | undefined, version: string): Text | undefined {
  const mismatch =
    withMeta(result, version) ??
    (isInterim(result) ? undefined : METHODS.get(method)?.[1]?.(result, version));
  return (
    mismatch &&
    msg`In the answer to ${method}, /result${mismatch.pointer} does not fit the schema, which has: ${mismatch.wanted}.`
  );
}

export function judgeShape({ message, call, version }: AnyMessageEvent): CheckResult {
  if (message.kind !== 'response') return paramsProblem(message.method, message.body.params, version) ?? true;
  if (!call || version === '' || !isObject(message.result)) return undefined;
  return resultProblem(call.request.method, message.result, version) ?? true;
}
