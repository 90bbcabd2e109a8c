import { asNumber, at } from '../../base/json.ts';
import type { Connection } from '../connection.ts';
import { isFailure, type JoinedCall } from '../joined-calls.ts';
import { isTrouble, type Step } from '../steps.ts';
import { factsOf, toolOf } from './call-facts.ts';
import { type CallFacts, type Filter, type Status, wordsOf } from './filter.ts';
import { wordsIn } from './words.ts';

/** What a filter selects or leaves out as one: all the steps of a call, or a step that belongs to none. */
export class CallGroup implements CallFacts {
  readonly connection: Connection;
  /** The position of its first step, as its reader counts. */
  start: number;
  tool: string | undefined;
  method: string | undefined;
  /** Only a call has one. */
  status: Status | undefined;
  /** Its outcome is still to come. */
  isPending = false;
  isError = false;
  httpStatus: number | undefined;
  errorCode: number | undefined;
  durationMs: number | undefined;
  size = 0;
  readonly kept: string[] = [];
  readonly #unnamedServer: string | undefined;

  /** `unnamedServer` stands in while the traffic has not named the server. */
  constructor({ kind, call, message, connection }: Step, start: number, unnamedServer: string | undefined) {
    this.connection = connection;
    this.start = start;
    this.#unnamedServer = unnamedServer;
    if (message?.kind === 'notification') this.method = message.method;
    if (kind !== 'request' || !call) return;
    this.tool = toolOf(call.request);
    this.method = call.request.method;
    this.status = 'open';
    this.isPending = true;
  }

  get server(): string | undefined {
    return this.connection.serverName ?? this.#unnamedServer;
  }

  get serverInfoName(): string | undefined {
    return this.connection.serverInfoName;
  }

  texts(): readonly string[] {
    return this.kept;
  }

  /** Its facts if nothing more will come. */
  asLeftOpen(): CallFacts {
    if (!this.isPending || this.method === 'subscriptions/listen') return this;
    const { tool, method, server, serverInfoName, size, kept } = this;
    return {
      tool,
      method,
      server,
      serverInfoName,
      size,
      status: 'unanswered',
      isError: false,
      texts: () => kept,
    };
  }

  /** Takes a step of a group that is no call. */
  noteLoneStep(step: Step): void {
    const { event } = step;
    this.isError ||= isTrouble(step);
    if (event.kind === 'http' && event.phase === 'response') this.httpStatus = event.status;
  }

  end({ status, isError, httpStatus, errorCode, durationMs }: CallFacts): void {
    this.status = status;
    this.isError = isError;
    this.httpStatus = httpStatus;
    this.errorCode = errorCode;
    this.durationMs = durationMs;
    this.isPending = false;
  }
}

/** For this filter, the words that were found in a text can stand for the text. */
export function keepingWordsOf(filter: Filter): (text: string, group: CallGroup) => string[] {
  const words = wordsOf(filter);
  return (text, { kept }) =>
    wordsIn(
      [text],
      words.filter((word) => !kept.includes(word)),
    );
}

/** Those of the last request, but with the outcome and the duration of the whole. */
export function endingOf(joined: JoinedCall): CallFacts {
  const { first, last, outcome, answer, latencyMs } = joined;
  const facts = factsOf(last);
  // A call that waits in vain for a retry or a poll has had a result, and still no answer.
  if (last === first && last.outcome === outcome && answer?.result === last.response?.result) return facts;
  return {
    ...facts,
    status: outcome === 'result' ? 'ok' : outcome,
    isError: isFailure(joined),
    errorCode: asNumber(at(answer?.error, 'code')),
    durationMs: latencyMs ?? (last.outcome === 'result' ? undefined : facts.durationMs),
  };
}
