import { hash } from 'node:crypto';
import { shorten } from '../../../core/base/text.ts';
import { targetOf } from '../../../core/protocol/message.ts';
import type { Closed } from '../../../core/trace/event.ts';
import { type CallError, closeError, errorOf } from '../call-error.ts';
import type { EndedCall } from '../call-tracker.ts';
import type { TimedConnection } from '../connection.ts';
import { sensibleMs } from '../wall-clock.ts';
import { type Attribute, attributesOf, type Values, wellFormed } from './attributes.ts';
import { callAttributes, connectionAttributes, payloadAttributes } from './call-attributes.ts';
import type { Sampler } from './sampler.ts';
import { type Parent, parentOf } from './trace-context.ts';

const KIND = { server: 2, client: 3 };
const STATUS = { unset: 0, error: 2 };
const FLAG = { sampled: 0x1, knowsIfRemote: 0x100, hasRemoteParent: 0x200 };
/** The sender's fault, so no error in the span of the receiver. */
const SENDER_FAULTS = ['-32700', '-32600', '-32601', '-32602', '-32002'];
const MAX_NAME_LENGTH = 256;
const MAX_DETAIL_LENGTH = 2048;

export interface SpanOptions {
  readonly hasPayloads: boolean;
  /** In characters. */
  readonly longestValue: number;
  readonly sampler?: Sampler | undefined;
}

/** As OTLP's JSON encoding has it. */
export interface Span {
  readonly traceId: string;
  readonly spanId: string;
  readonly parentSpanId: string | undefined;
  readonly traceState: string | undefined;
  readonly flags: number;
  readonly name: string;
  readonly kind: number;
  readonly startTimeUnixNano: string;
  readonly endTimeUnixNano: string;
  readonly attributes: readonly Attribute[];
  readonly status: { readonly code: number; readonly message?: string | undefined };
}

interface Operation {
  readonly connection: TimedConnection;
  readonly number: number;
  readonly name: string;
  readonly kind: number;
  readonly from: number;
  readonly parent?: Parent | undefined;
  readonly error: CallError | undefined;
  readonly details: Values;
  readonly payloads?: Values | undefined;
}

/** The call as the MCP client saw it: it sends the client's requests, and receives the server's. */
export function callSpan(ended: EndedCall, options: SpanOptions): Span | undefined {
  const { call, connection, number } = ended;
  const { method } = call.request;
  const target = method === 'tools/call' || method === 'prompts/get' ? targetOf(call.request) : undefined;
  const error = errorOf(ended);
  const isExempt = call.from === 'server' && SENDER_FAULTS.includes(error?.type ?? '');
  const operation: Operation = {
    connection,
    number,
    name: target ? `${method} ${target}` : method,
    kind: call.from === 'client' ? KIND.client : KIND.server,
    from: call.sentAt,
    parent: parentOf(ended),
    error: isExempt ? undefined : error,
    details: callAttributes(ended),
    payloads: options.hasPayloads ? payloadAttributes(call) : undefined,
  };
  return spanOf(operation, options);
}

/** A server that fails before its first call would otherwise leave no trace. */
export function failedStartSpan(
  connection: TimedConnection,
  closed: Closed,
  options: SpanOptions,
): Span | undefined {
  const error = { ...closeError(closed), type: 'connection_error' };
  const details = connectionAttributes(connection);
  return spanOf(
    { connection, number: 0, name: 'connect', kind: KIND.client, from: 0, error, details },
    options,
  );
}

/** Returns `undefined` if the sampler leaves the span out. */
function spanOf(operation: Operation, { longestValue, sampler }: SpanOptions): Span | undefined {
  const { connection, number, name, kind, from, parent, error, details, payloads = {} } = operation;
  // The same call always gets the same ids, so a recording that is imported twice does not count twice.
  const digest = hash('sha256', `${connection.id} ${connection.startedAt} ${number} ${from} ${name}`);
  const traceId = parent?.traceId ?? digest.slice(0, 32);
  if (sampler?.(traceId, parent) === false) return undefined;
  const longestDetail = Math.min(longestValue, MAX_DETAIL_LENGTH);
  const message = error?.message && wellFormed(shorten(error.message, MAX_DETAIL_LENGTH));
  return {
    traceId,
    spanId: digest.slice(32, 48),
    parentSpanId: parent?.spanId,
    traceState: parent?.state,
    flags: FLAG.sampled | FLAG.knowsIfRemote | (parent ? FLAG.hasRemoteParent : 0),
    name: wellFormed(shorten(name, MAX_NAME_LENGTH)),
    kind,
    startTimeUnixNano: nanoseconds(connection, from),
    endTimeUnixNano: nanoseconds(connection, Math.max(from, connection.now)),
    attributes: [
      ...attributesOf(details, longestDetail),
      ...attributesOf({ 'error.type': error?.type }, longestDetail),
      ...attributesOf(payloads, longestValue),
    ],
    status: error ? { code: STATUS.error, message } : { code: STATUS.unset },
  };
}

/** They are past what a double holds. */
function nanoseconds({ startedAt }: TimedConnection, t: number): string {
  return String(BigInt(startedAt) * 1_000_000n + BigInt(Math.round(sensibleMs(t) * 1000)) * 1000n);
}
