import { at } from '../../../core/base/json.ts';
import { isJsonText } from '../../../core/base/json-parse.ts';
import { msg, type Text } from '../../../core/base/text.ts';
import {
  CAPABILITY_MISSING,
  HEADER_MISMATCH,
  INTERNAL_ERROR,
  INVALID_PARAMS,
  INVALID_REQUEST,
  METHOD_NOT_FOUND,
  PARSE_ERROR,
  VERSION_UNSUPPORTED,
} from '../../../core/protocol/errors.ts';
import { EVENTS_EXTENSION, hasExtension } from '../../../core/protocol/extensions.ts';
import { errorCodeOf } from '../../../core/protocol/message.ts';
import { CLIENT_CAPABILITIES, metaOf } from '../../../core/protocol/meta.ts';
import { type Check, type CheckResult, deviation, must, note, should } from '../check.ts';
import type { AnswerEvent, AnyMessageEvent, EndEvent } from '../check-events.ts';
import { errorSays, expectCode, isInvented, wrongOutcome } from '../expectations.ts';
import { memory } from '../memory.ts';
import { isHttpRefusal } from '../python-sdk.ts';
import { ANY, MODERN, only, V2503 } from '../scope.ts';
import { isKnownMethod } from '../shapes/messages.ts';
import { isMalformed } from '../soundness.ts';

interface BadInputState {
  sent?: string | undefined;
  isRefused: boolean;
  isRefusedLikeSdk?: boolean;
}

const garbage = memory((): BadInputState => ({ isRefused: false }));
const malformed = memory((): BadInputState => ({ isRefused: false }));

function codeIn({ message }: AnyMessageEvent): number | undefined {
  return message.kind === 'response' ? errorCodeOf(message) : undefined;
}

function judgeProvocation(
  { sent, isRefused, isRefusedLikeSdk = false }: BadInputState,
  { connection, closed }: EndEvent,
  message: Text,
): CheckResult {
  if (sent === undefined || (!closed && !isRefused)) return undefined;
  return (
    isRefused || { message, proof: [sent], isLikeSdk: connection.transport === 'stdio' || isRefusedLikeSdk }
  );
}

/** Whether the Events extension, which defines five of the reserved codes, is in use. */
function hasEvents({ connection, method, params }: AnswerEvent): boolean {
  // A modern client need not ask what the server declares.
  const byServer = connection.declares('extensions', EVENTS_EXTENSION) ?? method.startsWith('events/');
  return byServer || hasExtension(metaOf(params, CLIENT_CAPABILITIES), EVENTS_EXTENSION);
}

export const errorChecks: readonly Check[] = [
  must('rpc.unknown-method', ANY, ['basic', 'Messages'], msg`An unknown method gets error -32601`, {
    answer(answer) {
      if (isKnownMethod(answer.method)) return undefined;
      const isUnknown =
        isInvented(answer.method) ||
        answer.code === METHOD_NOT_FOUND ||
        errorSays(answer, /method not found|(?:unknown|unsupported) method/i);
      return isUnknown ? expectCode(answer, METHOD_NOT_FOUND) : undefined;
    },
  }),
  should('rpc.invalid-params', ANY, ['basic', 'Messages'], msg`Malformed params get error -32602`, {
    answer(answer) {
      const { method, params, code, connection } = answer;
      if (
        method !== 'tools/call' ||
        typeof params.name === 'string' ||
        connection.declares('tools') === false
      )
        return undefined;
      return (
        code === INVALID_PARAMS || deviation(code === INTERNAL_ERROR, wrongOutcome(answer, INVALID_PARAMS))
      );
    },
  }),
  note('rpc.parse-error', ANY, ['basic', 'Messages'], msg`Input that is not JSON gets error -32700`, {
    needsWhole: true,
    clientFrame({ frame, connection, http }) {
      if (frame.json === undefined && !frame.isBlank && (!http || connection.transport === 'http'))
        garbage(connection).sent ??= frame.text;
      return undefined;
    },
    httpStatus({ http: { sentText }, connection }) {
      if (sentText !== undefined && !isJsonText(sentText)) garbage(connection).sent ??= sentText;
      return undefined;
    },
    serverMessage(context) {
      garbage(context.connection).isRefused ||= codeIn(context) === PARSE_ERROR;
      return undefined;
    },
    end: (ending) =>
      judgeProvocation(
        garbage(ending.connection),
        ending,
        msg`Input that is not JSON did not get error -32700.`,
      ),
  }),
  note('rpc.invalid-request', ANY, ['basic', 'Requests'], msg`An invalid request object gets error -32600`, {
    needsWhole: true,
    clientMessage({ message, connection }) {
      if (message.kind !== 'response' && isMalformed(message) && connection.transport !== 'sse')
        malformed(connection).sent ??= message.source;
      return undefined;
    },
    serverMessage(context) {
      const { message, call, connection } = context;
      const state = malformed(connection);
      // Some servers use this code for a valid request that they dislike.
      const isAboutBadInput = state.sent !== undefined && (!call || isMalformed(call.request));
      state.isRefused ||= isAboutBadInput && codeIn(context) === INVALID_REQUEST;
      state.isRefusedLikeSdk ||= isAboutBadInput && isHttpRefusal(context);
      if (state.sent === undefined || message.kind !== 'response' || message.result === undefined)
        return undefined;
      return (call ? isMalformed(call.request) : message.id === undefined)
        ? msg`An invalid request got a result.`
        : undefined;
    },
    end: (ending) =>
      judgeProvocation(
        malformed(ending.connection),
        ending,
        msg`An invalid request did not get error -32600.`,
      ),
  }),
  note('rpc.survives-bad-input', ANY, ['basic', 'Messages'], msg`The server carries on after bad input`, {
    needsWhole: true,
    end({ connection, closed, leftOpen }) {
      const { badInputAt, answeredUpTo, isLive } = connection;
      if (badInputAt === undefined) return undefined;
      const ignored = leftOpen.findLast(
        ({ from, request, sentAt }) =>
          from === 'client' &&
          sentAt > Math.max(badInputAt, answeredUpTo) &&
          sentAt < (connection.deletedAt ?? Number.POSITIVE_INFINITY) &&
          !isMalformed(request),
      );
      if (closed?.by !== 'server' && !(ignored && isLive)) return answeredUpTo > badInputAt || undefined;
      return {
        message: msg`The server stopped answering after input that is no valid request.`,
        proof: ignored ? [ignored.request.source] : [],
      };
    },
  }),
  must('rpc.batch-accepted', only(V2503), ['basic', 'Batching'], msg`A batch is answered`, {
    response: ({ call, connection, http, error }) =>
      connection.batched.has(call.request) && !http?.isGated
        ? error === undefined || http?.isOk !== false || msg`The server refused a batch.`
        : undefined,
    end({ connection, leftOpen, closed }) {
      const ignored = leftOpen.find(
        ({ request, sentAt, exchange }) =>
          connection.batched.has(request) &&
          !exchange?.isRefused &&
          (connection.answeredUpTo > sentAt || closed?.by === 'server'),
      );
      return (
        ignored && {
          message: msg`A request in a batch got no response.`,
          proof: [ignored.request.source],
          isLikeSdk: connection.transport !== 'http' && connection.answeredUpTo > ignored.sentAt,
        }
      );
    },
  }),
  must(
    'rpc.reserved-codes',
    MODERN,
    ['basic', 'Error Codes'],
    msg`Reserved error codes are used only as defined`,
    {
      response(answer) {
        const { code, error, http } = answer;
        if (code === undefined) return undefined;
        if (code <= -32023 && code >= -32027 && hasEvents(answer)) return true;
        if (code === -32002 || (code <= -32023 && code >= -32099))
          return msg`The code ${code} is reserved, and may not be sent in this revision.`;
        const isMisused =
          (code === HEADER_MISMATCH && !http) ||
          (code === CAPABILITY_MISSING && at(error, 'data', 'requiredCapabilities') === undefined) ||
          (code === VERSION_UNSUPPORTED && at(error, 'data', 'supported') === undefined);
        return !isMisused || msg`The code ${code} is used without its defined meaning or data.`;
      },
    },
  ),
  should(
    'rpc.old-code-range',
    MODERN,
    ['basic', 'Error Codes'],
    msg`No error code lies between -32000 and -32019`,
    {
      serverMessage(context) {
        const code = codeIn(context);
        if (code === undefined || code === -32002) return undefined;
        const isLikeSdk = code === -32000 && [403, 405, 415].includes(context.http?.status ?? 0);
        return (
          code > -32000 ||
          code < -32019 ||
          deviation(isLikeSdk, msg`The code ${code} has no portable meaning in this revision.`)
        );
      },
    },
  ),
];
