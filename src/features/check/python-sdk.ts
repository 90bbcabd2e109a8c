import { asString, at, isObject, type Json, members } from '../../core/base/json.ts';
import { legacy } from '../../core/protocol/era.ts';
import { INVALID_PARAMS } from '../../core/protocol/errors.ts';
import type { Fault } from './check.ts';
import type { CheckEvent } from './check-events.ts';
import type { ConnectionState } from './connection-state.ts';
import { memory } from './memory.ts';

/** The official Python SDK, on which the fastmcp package is built too. */
export const PYTHON_SDK = 'Python SDK';

const LIST_CAPABILITIES = ['tools', 'prompts', 'resources'];

type Sign = (event: CheckEvent, fault: Fault) => boolean;

const bodyOf = ({ message }: CheckEvent, ...path: string[]): Json | undefined => at(message?.body, ...path);

/** Its one answer to every request that fits none of its models. */
const failsValidation = (event: CheckEvent): boolean =>
  bodyOf(event, 'error', 'code') === INVALID_PARAMS &&
  bodyOf(event, 'error', 'message') === 'Invalid request parameters';

/** Its HTTP transport puts this id in every refusal. */
export const isHttpRefusal = (event: CheckEvent): boolean =>
  bodyOf(event, 'id') === 'server-error' && event.http?.isOk === false;

/** It logs to the client when it cannot read a line. */
const logsBadInput = (event: CheckEvent): boolean =>
  bodyOf(event, 'params', 'logger') === 'mcp.server.exception_handler';

/** An exception in a handler becomes error 0. These are the ones that its high-level servers raise themselves. */
const raisesItself = (event: CheckEvent): boolean =>
  bodyOf(event, 'error', 'code') === 0 &&
  /^(?:Unknown (?:prompt|resource)|Missing required arguments|Error rendering prompt)/.test(
    asString(bodyOf(event, 'error', 'message')) ?? '',
  );

/** A return value that is no object is wrapped in the structured content, but not in the text. */
function wrapsResult(event: CheckEvent): boolean {
  const keys = members(bodyOf(event, 'result', 'structuredContent')).map(([key]) => key);
  return keys.length === 1 && keys[0] === 'result';
}

/** It starts with an empty `experimental`, and spells out `listChanged` even where that is false. */
function declaresLikeSdk(capabilities: Json | undefined): boolean {
  const [[name, value] = []] = members(capabilities);
  const lists = LIST_CAPABILITIES.flatMap((key) => at(capabilities, key) ?? []);
  return (
    name === 'experimental' &&
    isObject(value) &&
    members(value).length === 0 &&
    lists.length > 0 &&
    lists.every((list) => typeof at(list, 'listChanged') === 'boolean')
  );
}

/** The high-level servers declare every list, and let a tool log without any way to declare that. */
const isHighLevel = ({ connection }: CheckEvent): boolean =>
  declaresLikeSdk(connection.serverCapabilities) &&
  LIST_CAPABILITIES.every((key) => connection.declares(key));

const isLikeOtherSdks: Sign = (_event, fault) => fault.isLikeSdk === true;

/** For each rule that the SDK breaks by itself, what tells its fault from one that the server's author made. */
const DEVIATIONS = new Map<string, Sign>([
  ['rpc.unknown-method', failsValidation],
  ['rpc.id-echo', isHttpRefusal],
  ['rpc.batch-accepted', (event, fault) => isHttpRefusal(event) || isLikeOtherSdks(event, fault)],
  ['rpc.parse-error', isLikeOtherSdks],
  ['rpc.invalid-request', isLikeOtherSdks],
  ['log.declared', (event) => logsBadInput(event) || isHighLevel(event)],
  ['page.bad-cursor', isLikeOtherSdks],
  ['tools.unknown-tool', isLikeOtherSdks],
  ['tools.structured-text', wrapsResult],
  ['prompts.unknown', raisesItself],
  ['prompts.missing-argument', raisesItself],
  ['resources.not-found-legacy', raisesItself],
]);

export function isPythonDeviation(rule: string, event: CheckEvent, fault: Fault): boolean {
  return DEVIATIONS.get(rule)?.(event, fault) ?? false;
}

const servers = memory(() => ({ usesSdk: false }));

/** All connections of a live check reach one server. Those of a recording may not. */
const serverOf = (connection: ConnectionState): { usesSdk: boolean } =>
  servers(connection.isLive ? connection.run : connection);

/** Looks for the SDK's marks in a message from the server. */
export function notePythonSdk(event: CheckEvent): void {
  serverOf(event.connection).usesSdk ||=
    failsValidation(event) ||
    isHttpRefusal(event) ||
    logsBadInput(event) ||
    (event.call?.request.method === legacy.opening &&
      declaresLikeSdk(bodyOf(event, 'result', 'capabilities')));
}

export function usesPythonSdk(connection: ConnectionState): boolean {
  return serverOf(connection).usesSdk;
}
