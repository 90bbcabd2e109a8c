import { asString, at, isArray, isObject, members } from '../../../core/base/json.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { msg } from '../../../core/base/text.ts';
import { legacy, MODERN_VERSION, modern } from '../../../core/protocol/era.ts';
import {
  CAPABILITY_MISSING,
  HEADER_MISMATCH,
  INTERNAL_ERROR,
  INVALID_PARAMS,
  METHOD_NOT_FOUND,
  VERSION_UNSUPPORTED,
} from '../../../core/protocol/errors.ts';
import { CLIENT_INFO, metaOf, PROTOCOL_VERSION, SERVER_INFO } from '../../../core/protocol/meta.ts';
import { type Check, type CheckResult, deviation, must, should } from '../check.ts';
import type { AnswerEvent } from '../check-events.ts';
import { isModernOnly } from '../connection-state.ts';
import { errorSays, expectCode, expectResult, shown, wrongOutcome } from '../expectations.ts';
import { listOf } from '../listings.ts';
import { memory } from '../memory.ts';
import { ANY, MODERN } from '../scope.ts';
import { foreignVersion, isCarriedWell, lacksMeta } from '../soundness.ts';
import { isMetaKey } from './meta.ts';

/** The methods that have had a result on this connection, as far as checks ask. */
const served = memory(() => ({ isAnything: false, isBeyondDiscovery: false, methods: new Set<string>() }));
const refusals = memory((): { discovery?: AnswerEvent } => ({}));
const handshakes = memory((): { refusal?: AnswerEvent } => ({}));

function proofIn({ call, message }: AnswerEvent): string[] {
  return [call.request.source, message?.source ?? ''];
}

function judgeForeignVersion(answer: AnswerEvent, isLater: boolean): CheckResult {
  const { call, connection, http, code, error, result } = answer;
  const version = foreignVersion(call.request, connection);
  if (version === undefined || lacksMeta(call.request) || served(connection).isBeyondDiscovery !== isLater)
    return undefined;
  // Without the server's own list, a date that is not far off may be a revision that it knows.
  const isDoubtful =
    connection.supportedVersions.length === 0 &&
    !connection.isLive &&
    result !== undefined &&
    /^202[4-9]-/.test(version);
  if (isDoubtful || (http && !isCarriedWell(http, connection))) return undefined;
  // The request reached its handler, which may fail for reasons of its own.
  const isHandled = result !== undefined || code === INTERNAL_ERROR;
  if (code !== VERSION_UNSUPPORTED)
    return deviation(isLater && !http && isHandled, wrongOutcome(answer, VERSION_UNSUPPORTED));
  const isWhole = isArray(at(error, 'data', 'supported')) && at(error, 'data', 'requested') === version;
  return (
    isWhole ||
    msg`Error -32022 lacks data.supported, or its data.requested is not the revision that was sent.`
  );
}

export const modernChecks: readonly Check[] = [
  must(
    'discover.implemented',
    ANY,
    ['discover', 'Response'],
    msg`server/discover gives versions and capabilities`,
    {
      answer(answer) {
        const { method, result, connection, version } = answer;
        if (method !== modern.opening) return undefined;
        // Whether a refusal is a fault shows only later, if the server goes on to speak the modern revision.
        refusals(connection).discovery = result === undefined || version === '' ? answer : undefined;
        if (result === undefined || version !== MODERN_VERSION) return undefined;
        return (
          (isArray(at(result, 'supportedVersions')) && isObject(at(result, 'capabilities'))) ||
          msg`The result of server/discover lacks supportedVersions or capabilities.`
        );
      },
      end({ connection }) {
        const { discovery } = refusals(connection);
        if (!discovery || connection.agreed !== undefined || !served(connection).isAnything) return undefined;
        return {
          message: msg`The server speaks ${MODERN_VERSION}, but does not serve server/discover.`,
          proof: proofIn(discovery),
        };
      },
    },
  ),
  must(
    'discover.versions-work',
    MODERN,
    ['versioning', 'Protocol Version Negotiation'],
    msg`Each revision that the server lists is accepted`,
    {
      answer({ method, params, connection, code }) {
        const version = asString(metaOf(params, PROTOCOL_VERSION)) ?? '';
        if (
          method === modern.opening ||
          version < MODERN_VERSION ||
          !connection.supportedVersions.includes(version)
        )
          return undefined;
        return code !== VERSION_UNSUPPORTED || msg`The server lists ${version}, but refuses a request in it.`;
      },
    },
  ),
  must(
    'modern.no-setup',
    MODERN,
    ['basic', 'Statelessness'],
    msg`A request works as the very first message`,
    {
      needsWhole: true,
      answer(answer) {
        const { method, params, connection, code } = answer;
        if (
          !listOf(method) ||
          params.cursor !== undefined ||
          served(connection).isAnything ||
          !connection.isModern
        )
          return undefined;
        // A list that is simply broken is the business of caps.served.
        const isBroken = code === INTERNAL_ERROR || (answer.error ?? answer.result) === undefined;
        if (code === METHOD_NOT_FOUND || isBroken || refusals(connection).discovery) return undefined;
        return expectResult(answer);
      },
    },
  ),
  must(
    'modern.meta-required',
    MODERN,
    ['basic', '_meta'],
    msg`A request without its _meta fields gets error -32602`,
    {
      response(answer) {
        const { call, connection, http, code } = answer;
        // A dual-era server may read a bare request as a legacy one, until it is told otherwise.
        if (
          !lacksMeta(call.request) ||
          (http
            ? http.isGated || http.headers['mcp-protocol-version'] !== MODERN_VERSION
            : !served(connection).isBeyondDiscovery)
        )
          return undefined;
        return (http && code === HEADER_MISMATCH) || expectCode(answer, INVALID_PARAMS);
      },
    },
  ),
  must(
    'modern.client-info-optional',
    MODERN,
    ['basic', '_meta'],
    msg`A request without clientInfo is served`,
    {
      answer(answer) {
        const { method, params, connection, result } = answer;
        if (metaOf(params, CLIENT_INFO) !== undefined) return undefined;
        const isOnlyDifference = served(connection).methods.has(method) && members(params).length === 1;
        return result !== undefined || isOnlyDifference || errorSays(answer, /client.?info/i)
          ? expectResult(answer)
          : undefined;
      },
    },
  ),
  must(
    'modern.version-unsupported',
    MODERN,
    ['versioning', 'Protocol Version Negotiation'],
    msg`An unknown revision gets error -32022`,
    {
      response: (answer) => judgeForeignVersion(answer, false),
    },
  ),
  must(
    'modern.version-every-request',
    MODERN,
    ['basic', 'Statelessness'],
    msg`The revision is checked on every request`,
    {
      response: (answer) => judgeForeignVersion(answer, true),
      result({ method, connection }) {
        const state = served(connection);
        state.isAnything = true;
        state.isBeyondDiscovery ||= method !== modern.opening;
        if (method === modern.opening || listOf(method)) state.methods.add(method);
        return undefined;
      },
    },
  ),
  must(
    'modern.result-type',
    MODERN,
    ['basic', 'Result Responses'],
    msg`Every result has a known resultType`,
    {
      answer({ result, connection }) {
        if (!isObject(result)) return undefined;
        const type = result.resultType;
        if (typeof type !== 'string') return msg`A result has no resultType.`;
        const mayBeExtension = connection.serverCapabilities
          ? members(connection.serverCapabilities.extensions).length > 0
          : type === 'task';
        return (
          type === 'complete' ||
          type === 'input_required' ||
          mayBeExtension ||
          msg`The resultType ${shown(type)} belongs to no declared extension.`
        );
      },
    },
  ),
  should('modern.server-info', MODERN, ['basic', '_meta'], msg`Every result names the server in _meta`, {
    answer: ({ result }) =>
      isObject(result)
        ? isObject(metaOf(result, SERVER_INFO)) || msg`A result has no serverInfo in its _meta.`
        : undefined,
  }),
  must('modern.no-server-requests', MODERN, ['transports', 'Messages'], msg`The server sends no request`, {
    serverMessage: ({ message }) =>
      message.kind !== 'request' || msg`The server sent the request ${message.method}.`,
  }),
  should(
    'modern.removed-methods',
    MODERN,
    ['changelog', 'Major changes'],
    msg`Methods that were removed get error -32601`,
    {
      answer: (answer) => (modern.has(answer.method) ? undefined : expectCode(answer, METHOD_NOT_FOUND)),
    },
  ),
  should(
    'modern.initialize-hint',
    ANY,
    ['versioning', 'Backward Compatibility with Initialization-Based Versions'],
    msg`A modern-only server names its revisions when it refuses initialize`,
    {
      response(answer) {
        if (answer.method === legacy.opening && answer.error !== undefined && !answer.http?.isGated)
          handshakes(answer.connection.run).refusal ??= answer;
        return undefined;
      },
      finish({ run }) {
        const { refusal } = handshakes(run);
        if (!refusal || !isModernOnly(run)) return undefined;
        const isNamed = writeJson(refusal.error ?? null).includes(MODERN_VERSION);
        return (
          isNamed || {
            message: msg`The error for initialize does not name the revisions that the server speaks.`,
            proof: proofIn(refusal),
          }
        );
      },
    },
  ),
  must(
    'modern.missing-capability',
    MODERN,
    ['basic', '_meta'],
    msg`Error -32021 names the capabilities that are required`,
    {
      answer: ({ code, error }) =>
        code === CAPABILITY_MISSING
          ? isObject(at(error, 'data', 'requiredCapabilities')) ||
            msg`Error -32021 has no object in data.requiredCapabilities.`
          : undefined,
    },
  ),
  must(
    'modern.extension-ids',
    MODERN,
    ['versioning', 'Extension Negotiation'],
    msg`Extension ids are _meta keys with a prefix`,
    {
      result({ method, result }) {
        const ids =
          method === modern.opening
            ? members(at(result, 'capabilities', 'extensions')).map(([id]) => id)
            : [];
        const bad = ids.find((id) => !id.includes('/') || !isMetaKey(id));
        return ids.length === 0 ? undefined : bad === undefined || msg`"${bad}" is not a valid extension id.`;
      },
    },
  ),
];
