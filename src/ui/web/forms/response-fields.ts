import { asObject, at, type Json, type JsonObject, members, objectsIn } from '../../../core/base/json.ts';
import { sameJson, writeJson } from '../../../core/base/json-write.ts';
import { msg, type Text } from '../../../core/base/text.ts';
import { legacy } from '../../../core/protocol/era.ts';
import { textAt } from '../state/model.ts';
import { type Field, OTHERS, typedIn, type Values } from './field.ts';

export const RESPONSE_KINDS: readonly (readonly [string, Text])[] = [
  ['text', msg`Text`],
  ['json', msg`JSON`],
  ['error', msg`Error result`],
  ['fault', msg`Fault`],
  ['ask', msg`Ask the client`],
];

const FAULT: Field = {
  path: 'fault',
  label: msg`What goes wrong`,
  type: 'choice',
  initial: 'rpc_error',
  options: [
    ['rpc_error', msg`a JSON-RPC error`],
    ['hang', msg`no answer, ever`],
    ['drop', msg`the connection is dropped`],
    ['malformed_json', msg`the JSON is cut off`],
    ['wrong_id', msg`the answer has a wrong id`],
    ['huge_result', msg`a very large result`],
    ['session_expired', msg`the session has expired`],
    ['http_401', msg`unauthorized`],
    ['http_429', msg`too many requests`],
    ['http_500', msg`an internal server error`],
  ],
};

const FAULT_DETAILS: Readonly<Record<string, readonly Field[]>> = {
  rpc_error: [
    { path: 'error.code', label: msg`Code`, type: 'number', placeholder: '-32603' },
    { path: 'error.message', label: msg`Message`, type: 'line' },
    { path: 'error.data', label: msg`Error data, as JSON`, type: 'json', isRare: true },
  ],
  huge_result: [{ path: 'bytes', label: msg`Bytes`, type: 'number', placeholder: '16777216' }],
  http_429: [{ path: 'retry_after_s', label: msg`Retry after (s)`, type: 'number', placeholder: '1' }],
};

const ASK: Field = {
  path: 'ask.method',
  label: msg`What to ask for`,
  type: 'choice',
  initial: 'elicitation/create',
  options: [
    ['elicitation/create', msg`input from the user`],
    ['sampling/createMessage', msg`a message from the model`],
    ['roots/list', msg`the client's roots`],
  ],
};

const SAMPLE_PARAMS: JsonObject = {
  'elicitation/create': {
    message: 'OK?',
    requestedSchema: { type: 'object', properties: { ok: { type: 'boolean' } } },
  },
  'sampling/createMessage': {
    messages: [{ role: 'user', content: { type: 'text', text: '1 + 1 = ?' } }],
    maxTokens: 100,
  },
};

const LATER: readonly Field[] = [
  { path: 'delay_s', label: msg`Delay (s)`, type: 'number', placeholder: '0', isRare: true },
  {
    path: 'progress',
    label: msg`Progress to send first, as a JSON list`,
    type: 'json',
    placeholder: '[{"progress": 1, "total": 2, "delay_s": 0.5}]',
    isRare: true,
  },
  OTHERS,
];

/** The fields of a response, for held calls and presets alike. `values.kind` says of which kind. */
export function responseFields(values: Values): Field[] {
  return [...ownFields(values), ...LATER];
}

function ownFields(values: Values): Field[] {
  const text: Field = { path: 'text', label: msg`Answer`, type: 'text', whenEmpty: '' };
  const isError: Field = { path: 'is_error', label: msg`Mark it as an error result`, type: 'check' };
  if (values.kind === 'error')
    return [
      { ...text, label: msg`Error message` },
      { ...isError, id: 'always', type: 'hidden', initial: 'true' },
    ];
  if (values.kind === 'fault') return [FAULT, ...(FAULT_DETAILS[typedIn(FAULT, values)] ?? [])];
  if (values.kind === 'ask') {
    const method = typedIn(ASK, values);
    const initial = writeJson(at(SAMPLE_PARAMS, method) ?? {}, { indent: 2 });
    return [ASK, { path: 'ask.params', id: method, label: msg`Parameters`, type: 'json', initial }];
  }
  if (values.kind !== 'json') return [text];
  return [
    {
      path: 'content',
      label: msg`Content blocks`,
      type: 'json',
      placeholder: '[{"type": "text", "text": "…"}]',
      // Structured content alone is also sent as text.
      whenEmpty: values.structured_content?.trim() ? undefined : [],
    },
    { path: 'structured_content', label: msg`Structured content`, type: 'json', placeholder: '{"id": 42}' },
    isError,
  ];
}

/** The choices that decide which fields a response has. */
export function choicesIn(response: JsonObject): Values {
  const { fault, text, content, structured_content, is_error, ask } = response;
  if (typeof fault === 'string') return { kind: 'fault', [FAULT.path]: fault };
  if (text !== undefined) return { kind: is_error ? 'error' : 'text' };
  if (content !== undefined || structured_content !== undefined) return { kind: 'json' };
  return ask ? { kind: 'ask', [ASK.path]: textAt(ask, 'method') } : { kind: 'text' };
}

/** The response that repeats a JSON-RPC `{result}` or `{error}`. */
export function responseLike(outcome: Json | undefined): JsonObject {
  const error = at(outcome, 'error');
  if (error !== undefined) return { fault: 'rpc_error', error };
  const sent = asObject(at(outcome, 'result'));
  if (!sent) return {};
  // The legacy form is without what the 2026 protocol adds to every result, which the server adds again.
  const {
    content = [],
    structuredContent: structured_content,
    isError,
    _meta,
    ...others
  } = legacy.encodeResult('tools/call', sent, { info: {}, capabilities: {} });
  const rest = {
    is_error: isError === true || undefined,
    _meta,
    extra: members(others).length > 0 ? others : undefined,
  };
  const text = textAt(objectsIn(content)[0], 'text');
  const isPlain = structured_content === undefined && sameJson(content, [{ type: 'text', text }]);
  return isPlain ? { text, ...rest } : { content, structured_content, ...rest };
}
