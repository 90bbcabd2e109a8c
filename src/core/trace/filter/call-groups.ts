import { asString, at } from '../../base/json.ts';
import { oncePer } from '../../base/once-per.ts';
import { joinWords } from '../../base/shell-words.ts';
import type { Notification, Request } from '../../protocol/message.ts';
import { metaOf, progressTokenOf, RELATED_TASK } from '../../protocol/meta.ts';
import { INPUT_CAPABILITIES, mayAskForInput } from '../../protocol/methods.ts';
import { type Call, finalOutcome, isUnanswered } from '../call.ts';
import type { Connection } from '../connection.ts';
import { type HttpStep, otherSide, type Side } from '../event.ts';
import { type JoinedCall, JoinedCalls } from '../joined-calls.ts';
import type { Step } from '../steps.ts';
import { factsOf } from './call-facts.ts';
import { CallGroup, endingOf } from './call-group.ts';
import { ConnectionGroups } from './connection-groups.ts';

export interface CallGroupsOptions {
  /** What a group keeps of a step's text: all of it, or just the words that a filter looks for. */
  keep(text: string, group: CallGroup, step: Step): readonly string[];
  /** The server's name where the traffic gives none. */
  readonly server?: string | undefined;
  /** Gets a group whenever it has got a step, or its outcome. */
  onChange?(group: CallGroup): void;
}

/** Tells which call each step belongs to: its progress, input rounds, task polls, logs, HTTP and answer. */
export class CallGroups {
  readonly #options: CallGroupsOptions;
  readonly #joined = new JoinedCalls({ ended: (call) => this.#endJoined(call) });
  readonly #byCall = new WeakMap<Call, CallGroup>();
  readonly #groupsOn = oncePer<Connection, ConnectionGroups>(() => new ConnectionGroups());
  /** The server's open requests that are no part of a client's call. */
  readonly #fromServer = new Set<Call>();

  constructor(options: CallGroupsOptions) {
    this.#options = options;
  }

  /**
   * Most steps have one group. The exchange of a batch has several, and so has a close that cuts calls off. For an
   * HTTP request the list is empty, and fills with the next step of its exchange. Calls must hold their whole request.
   */
  add(step: Step, position: number): readonly CallGroup[] {
    const { event, ended = [] } = step;
    const known = this.#groupsOn(step.connection);
    const groups =
      event.kind === 'http'
        ? this.#addHttp(step, event, known, position)
        : this.#addOther(step, known, position);
    for (const group of groups) {
      if (group.status === undefined) group.noteLoneStep(step);
      this.#keepText(step, group);
    }
    for (const call of ended) {
      known.noteEnd(call, event.t);
      if (this.#fromServer.has(call)) this.#endServerCall(call);
    }
    this.#joined.endCalls(step, position);
    for (const group of groups) this.#options.onChange?.(group);
    return groups;
  }

  groupOf(call: Call): CallGroup | undefined {
    return this.#byCall.get(call);
  }

  /** Ends the calls that are still under way where the steps end. */
  finish(): void {
    this.#joined.finish();
    for (const call of this.#fromServer) this.#endServerCall(call);
  }

  #addHttp(step: Step, event: HttpStep, known: ConnectionGroups, position: number): CallGroup[] {
    const isNew = event.phase === 'request';
    const exchange = (isNew ? undefined : known.exchanges.get(event.exchange)) ?? {
      groups: [],
      start: position,
    };
    if (event.phase === 'end') known.exchanges.delete(event.exchange);
    else known.exchanges.set(event.exchange, exchange);
    if (exchange.groups.length === 0 && !(isNew && event.method === 'POST'))
      exchange.groups.push(this.#newGroup(step, exchange.start));
    return exchange.groups;
  }

  #addOther(step: Step, known: ConnectionGroups, position: number): CallGroup[] {
    const { event, message, call, ended = [] } = step;
    if (event.kind === 'close') {
      const cutOff = ended.flatMap((each) => (isUnanswered(each) && this.#byCall.get(each)) || []);
      return [this.#newGroup(step, position), ...new Set(cutOff)];
    }
    if (event.kind !== 'frame')
      return [(event.kind === 'stderr' && known.ownerOfLog(event.t)) || this.#newGroup(step, position)];
    const exchange = event.exchange === undefined ? undefined : known.exchanges.get(event.exchange);
    const last = event.from === 'server' ? exchange?.groups.at(-1) : undefined;
    // What a subscription brings stands for itself.
    const carrier = last?.status !== undefined && last.method !== 'subscriptions/listen' ? last : undefined;
    const owner =
      message?.kind === 'request' && call
        ? this.#begin(step, call, known, carrier, position)
        : call
          ? this.#byCall.get(call)
          : message?.kind === 'notification'
            ? this.#ownerOfNotification(step, message, event.from, known, carrier)
            : undefined;
    const group = owner ?? this.#newGroup(step, position);
    if (call ? step.kind !== 'cancellation' : !owner)
      group.size += message ? Buffer.byteLength(message.source) : event.frame.bytes.length;
    if (exchange && event.from === 'client' && exchange.groups.at(-1) !== group) {
      exchange.groups.push(group);
      group.start = Math.min(group.start, exchange.start);
    }
    return [group];
  }

  #begin(
    step: Step,
    call: Call,
    known: ConnectionGroups,
    carrier: CallGroup | undefined,
    position: number,
  ): CallGroup {
    const owner =
      call.from === 'client'
        ? this.#byCall.get(this.#joined.begin(call, position).first)
        : this.#ownerOfAsk(call, known, carrier);
    const group = owner ?? this.#newGroup(step, position);
    if (!owner && call.from === 'server') this.#fromServer.add(call);
    this.#byCall.set(call, group);
    known.noteRequest(call, group);
    const token = progressTokenOf(call.request);
    if (token !== undefined) known.noteToken(call.from, token, group);
    return group;
  }

  #ownerOfAsk(
    { connection, request }: Call,
    { working }: ConnectionGroups,
    carrier?: CallGroup,
  ): CallGroup | undefined {
    const task = this.#ownerOfTask(connection, request);
    if (task || !INPUT_CAPABILITIES.has(request.method)) return task;
    return carrier ?? (working && mayAskForInput(working.call.request.method) ? working.group : undefined);
  }

  #ownerOfNotification(
    { connection, event }: Step,
    message: Notification,
    from: Side,
    known: ConnectionGroups,
    carrier?: CallGroup,
  ): CallGroup | undefined {
    const token = progressTokenOf(message);
    if (token !== undefined) return known.withToken(otherSide(from), token) ?? carrier;
    const task = this.#ownerOfTask(connection, message);
    if (message.method.startsWith('notifications/tasks')) return task ?? carrier ?? known.awaitingTask;
    return message.method === 'notifications/message' ? (task ?? carrier ?? known.ownerOfLog(event.t)) : task;
  }

  #ownerOfTask(connection: Connection, { method, params }: Request | Notification): CallGroup | undefined {
    const isStatus = method.startsWith('notifications/tasks');
    const taskId = asString(isStatus ? params.taskId : at(metaOf(params, RELATED_TASK), 'taskId'));
    const joined = taskId === undefined ? undefined : this.#joined.withTask(connection, taskId);
    return joined && this.#byCall.get(joined.first);
  }

  #newGroup(step: Step, position: number): CallGroup {
    return new CallGroup(step, position, this.#options.server);
  }

  #keepText(step: Step, group: CallGroup): void {
    const text = textOf(step);
    if (text) group.kept.push(...this.#options.keep(text, group, step));
  }

  #endJoined(joined: JoinedCall): void {
    const group = this.#byCall.get(joined.first);
    group?.end(endingOf(joined));
    if (group) this.#options.onChange?.(group);
  }

  #endServerCall(call: Call): void {
    const group = this.#byCall.get(call);
    this.#fromServer.delete(call);
    group?.end(factsOf({ ...call, outcome: finalOutcome(call) }));
    if (group) this.#options.onChange?.(group);
  }
}

/** What the words of a filter are looked for in. */
export function textOf({ event, message }: Pick<Step, 'event' | 'message'>): string | undefined {
  switch (event.kind) {
    case 'frame':
      return message?.source ?? event.frame.text;
    case 'stderr':
      return event.text;
    case 'open':
      return event.url ?? joinWords(event.command ?? []);
    case 'close':
      return event.error;
    case 'http':
      return event.phase === 'request' ? event.url : event.phase === 'body' ? event.text : undefined;
    case 'gap':
      return undefined;
  }
}
