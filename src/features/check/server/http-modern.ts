import { msg } from '../../../core/base/text.ts';
import {
  CAPABILITY_MISSING,
  HEADER_MISMATCH,
  INVALID_PARAMS,
  METHOD_NOT_FOUND,
  VERSION_UNSUPPORTED,
} from '../../../core/protocol/errors.ts';
import { errorCodeOf } from '../../../core/protocol/message.ts';
import { SESSION_HEADER, VERSION_HEADER } from '../../../net/transport/http/header-map.ts';
import { type Check, type CheckResult, deviation, type Listeners, must, should } from '../check.ts';
import type { CheckedExchange } from '../checked-exchange.ts';
import { isModernOnly } from '../connection-state.ts';
import { expectStatus, isInvented, wrongStatus } from '../expectations.ts';
import { MODERN_HTTP } from '../scope.ts';
import { type HeaderFault, headerFaults, lacksMeta } from '../soundness.ts';
import { toolOf } from './tool-calls.ts';

const VALIDATION = ['http', 'Server Validation'] as const;
const CUSTOM = ['http', 'Server Behavior for Custom Headers'] as const;
const EARLIER = ['http', 'Earlier Streamable HTTP Revisions'] as const;
const VERSIONING = ['http', 'Protocol Version Header'] as const;

const codeOf = ({ response }: CheckedExchange): number | undefined => response && errorCodeOf(response);
const paramValues = ({ headers }: CheckedExchange): string[] =>
  Object.entries(headers).flatMap(([name, value]) => (name.startsWith('mcp-param-') ? [value] : []));
const hasDecimal = (http: CheckedExchange): boolean =>
  paramValues(http).some((value) => /^-?\d+\.0+$/.test(value));

/** A request with such a fault in its headers is refused as a mismatch. */
function refuses(isMeant: (fault: HeaderFault) => boolean): Listeners {
  return {
    httpEnd({ http, connection }): CheckResult {
      const fault = headerFaults(http, connection).find(isMeant);
      if (!fault || !http.request || lacksMeta(http.request) || http.isGated) return undefined;
      const isCodeRight =
        codeOf(http) === HEADER_MISMATCH ||
        (fault.name === VERSION_HEADER && codeOf(http) === VERSION_UNSUPPORTED);
      if (http.status === 400 && isCodeRight) return true;
      if (!fault.isMissing)
        return msg`A request with a wrong ${fault.name} header did not get HTTP 400 with error -32020.`;
      // The TypeScript SDK 2.0 takes the revision from the body alone.
      return deviation(
        fault.name === VERSION_HEADER && http.isOk,
        msg`A request without the ${fault.name} header did not get HTTP 400 with error -32020.`,
      );
    },
  };
}

/** A request of this kind, with headers that match its body, is not refused as a mismatch. */
function accepts(isMeant: (http: CheckedExchange) => boolean): Listeners {
  return {
    httpEnd({ http, connection }): CheckResult {
      const { request } = http;
      if (
        !request ||
        http.isGated ||
        lacksMeta(request) ||
        !isMeant(http) ||
        headerFaults(http, connection).length > 0
      )
        return undefined;
      // The tool may want headers that we cannot know of.
      const isKnown = toolOf({ ...request, connection }) || isInvented(request.params.name);
      if (request.method === 'tools/call' && !isKnown) return undefined;
      if (codeOf(http) === HEADER_MISMATCH)
        return msg`A request whose headers match its body got error -32020.`;
      return (
        http.status !== 400 ||
        http.response !== undefined ||
        msg`A request whose headers match its body got HTTP 400.`
      );
    },
  };
}

export const httpModernChecks: readonly Check[] = [
  must(
    'http.headers-required',
    MODERN_HTTP,
    VALIDATION,
    msg`A request that lacks a standard header is refused`,
    refuses(({ isMissing, isParam }) => isMissing && !isParam),
  ),
  must(
    'http.headers-match',
    MODERN_HTTP,
    VALIDATION,
    msg`A request whose headers differ from its body is refused`,
    refuses(({ isMissing, isParam }) => !isMissing && !isParam),
  ),
  must(
    'http.header-name-case',
    MODERN_HTTP,
    ['http', 'Case Sensitivity'],
    msg`Header names are read in any letter case`,
    accepts((http) => http.hasUpperCaseNames),
  ),
  must(
    'http.name-decoded',
    MODERN_HTTP,
    ['http', 'Value Encoding'],
    msg`A Base64-wrapped Mcp-Name is decoded`,
    accepts(({ headers }) => headers['mcp-name']?.startsWith('=?base64?') === true),
  ),
  must(
    'http.param-validated',
    MODERN_HTTP,
    CUSTOM,
    msg`A missing or wrong Mcp-Param header is refused`,
    refuses(({ isParam }) => isParam),
  ),
  must(
    'http.param-accepted',
    MODERN_HTTP,
    CUSTOM,
    msg`Mcp-Param headers that match the arguments are accepted`,
    accepts((http) => paramValues(http).length > 0 && !hasDecimal(http)),
  ),
  should(
    'http.param-numeric',
    MODERN_HTTP,
    VALIDATION,
    msg`A number in a header is compared by its value`,
    accepts(hasDecimal),
  ),
  must(
    'http.status-400',
    MODERN_HTTP,
    VERSIONING,
    msg`An error about the revision, capabilities or _meta comes with HTTP 400`,
    {
      response: ({ code, call, http }) =>
        http &&
        (code === CAPABILITY_MISSING ||
          code === VERSION_UNSUPPORTED ||
          (code === INVALID_PARAMS && lacksMeta(call.request)))
          ? expectStatus(http, 400)
          : undefined,
    },
  ),
  must('http.status-404', MODERN_HTTP, VERSIONING, msg`Error -32601 comes with HTTP 404`, {
    answer: ({ code, http }) => (http && code === METHOD_NOT_FOUND ? expectStatus(http, 404) : undefined),
  }),
  should(
    'http.get-delete-405',
    MODERN_HTTP,
    EARLIER,
    msg`A modern-only server answers GET and DELETE with HTTP 405`,
    {
      httpStatus: ({ http, connection }) =>
        ['GET', 'DELETE'].includes(http.method) &&
        !http.isGated &&
        http.url === connection.url?.href &&
        isModernOnly(connection.run)
          ? expectStatus(http, 405)
          : undefined,
    },
  ),
  should(
    'http.no-session',
    MODERN_HTTP,
    EARLIER,
    msg`A modern-only server neither issues nor reads session ids`,
    {
      httpEnd({ http, connection }) {
        if (!http.request || http.isGated || !isModernOnly(connection.run)) return undefined;
        if (isInvented(http.headers[SESSION_HEADER]) && !http.isOk) return wrongStatus(http, 200);
        return (
          http.responseHeaders[SESSION_HEADER] === undefined || msg`A response has an Mcp-Session-Id header.`
        );
      },
    },
  ),
  should(
    'http.no-buffering',
    MODERN_HTTP,
    ['http', 'Receiving Messages'],
    msg`An event stream has X-Accel-Buffering: no`,
    {
      httpEnd: ({ http }) =>
        http.isStream
          ? http.responseHeaders['x-accel-buffering']?.toLowerCase() === 'no' ||
            msg`An event stream lacks X-Accel-Buffering: no, so a proxy may hold its events back.`
          : undefined,
    },
  ),
];
