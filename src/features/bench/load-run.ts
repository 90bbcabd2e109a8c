import { setMaxListeners } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { Failure } from '../../core/base/failure.ts';
import { pause } from '../../core/base/timers.ts';
import type { ResultOrError } from '../../core/protocol/message.ts';
import type { Client } from '../../net/client/client.ts';
import { Refusal } from '../../net/transport/link.ts';
import { errorIn, errorOf } from './call-error.ts';
import { Measurement } from './measurement.ts';
import type { Caller, PlannedCall, Workload } from './workload.ts';

/** After this many sends in a row, the answers get a turn. */
const MAX_BURST = 64;
/** A send that is later than this is dropped, so that a rate beyond our own speed does not prolong the run. */
const MAX_LAG_MS = 1000;
/** Keeps an inexact quotient, such as 11.000000000000002, from adding a call. */
const ROUNDING = 1e-9;

/** It ends at whichever of `calls` and `durationMs` comes first. One of them is finite. */
export interface Load {
  /** Calls a second, sent whether or not the earlier ones were answered. */
  readonly rate: number | undefined;
  /** The calls in flight. With a rate, it is the most that may be. */
  readonly concurrency: number;
  readonly calls: number;
  readonly durationMs: number;
}

/** Puts load on one connection. */
export class LoadRun {
  readonly #client: Client;
  readonly #workload: Workload;
  readonly #idle: Caller[] = [];
  readonly #stop = new AbortController();
  readonly #stopped: AbortSignal;
  #inFlight = 0;
  #probe: Promise<void> | undefined;

  constructor(client: Client, workload: Workload) {
    this.#client = client;
    this.#workload = workload;
    const { signal } = client.options;
    this.#stopped = AbortSignal.any(signal ? [signal, this.#stop.signal] : [this.#stop.signal]);
    // Each call in flight listens to them.
    setMaxListeners(0, this.#stopped, ...(signal ? [signal] : []));
  }

  /** Why the load was cut short: an interruption, or a server that is gone. Throws what is a bug of ours. */
  get failure(): Failure | undefined {
    const { aborted, reason } = this.#stopped;
    if (!aborted) return undefined;
    if (reason instanceof Failure) return reason;
    throw reason;
  }

  /** Resolves when the load has been sent, and each call has ended. */
  async measure(load: Load, onStart?: (measurement: Measurement) => void): Promise<Measurement> {
    const measurement = new Measurement(this.#workload.names);
    onStart?.(measurement);
    await (load.rate === undefined
      ? this.#closedLoop(load, measurement)
      : this.#openLoop(load, load.rate, measurement));
    await this.#probe;
    return measurement;
  }

  async cleanUp(): Promise<Measurement> {
    const measurement = new Measurement(this.#workload.names);
    const finish = async (caller: Caller): Promise<void> => {
      for (let call = caller.nextCleanUp?.(); call && !this.#stopped.aborted; call = caller.nextCleanUp?.())
        await this.#make(call, performance.now(), measurement);
    };
    await Promise.all(this.#idle.splice(0).map(finish));
    return measurement;
  }

  async #closedLoop({ concurrency, calls, durationMs }: Load, measurement: Measurement): Promise<void> {
    const deadline = measurement.startedAt + durationMs;
    let sent = 0;
    const work = async (): Promise<void> => {
      const caller = this.#takeCaller();
      while (sent < calls && performance.now() < deadline && !this.#stopped.aborted) {
        sent++;
        const call = caller.next();
        await this.#make(call, performance.now(), measurement);
      }
      this.#idle.push(caller);
    };
    const workers = Array.from({ length: Math.min(concurrency, calls) }, work);
    // The first to finish found nothing more to send.
    await Promise.race(workers);
    measurement.endSending(Math.min(performance.now(), deadline));
    await Promise.all(workers);
  }

  async #openLoop(load: Load, rate: number, measurement: Measurement): Promise<void> {
    const { startedAt } = measurement;
    const intervalMs = 1000 / rate;
    const count = Math.min(load.calls, Math.ceil(load.durationMs / intervalMs - ROUNDING));
    const dueBy = (time: number): number => Math.min(count, Math.floor((time - startedAt) / intervalMs) + 1);
    const running = new Set<Promise<void>>();
    let index = 0;
    for (let burst = 0; index < count && !this.#stopped.aborted; burst++) {
      const now = performance.now();
      const dueAt = startedAt + index * intervalMs;
      if (now < dueAt || burst >= MAX_BURST) {
        await (now < dueAt ? pause(dueAt - now, this.#stopped) : setImmediate());
        burst = 0;
      } else if (now - dueAt > MAX_LAG_MS) {
        const skipped = Math.max(1, dueBy(now - MAX_LAG_MS / 2) - index);
        measurement.droppedLate += skipped;
        index += skipped;
      } else if (running.size >= load.concurrency) {
        measurement.droppedAtLimit++;
        index++;
      } else {
        const caller = this.#takeCaller();
        measurement.sendLag.add(now - dueAt);
        // Timing from the schedule charges a stall to every call that it delayed.
        const work = this.#make(caller.next(), dueAt, measurement).then(() => {
          running.delete(work);
          this.#idle.push(caller);
        });
        running.add(work);
        index++;
      }
    }
    const now = performance.now();
    measurement.endSending(
      index < count ? now : Math.max(now, startedAt + Math.min(load.durationMs, count * intervalMs)),
    );
    await Promise.all(running);
  }

  #takeCaller(): Caller {
    return this.#idle.shift() ?? this.#workload.newCaller();
  }

  async #make(call: PlannedCall, since: number, measurement: Measurement): Promise<void> {
    measurement.mostInFlight = Math.max(measurement.mostInFlight, ++this.#inFlight);
    let answer: ResultOrError | undefined;
    try {
      answer = await call.send();
      const now = performance.now();
      const error = errorIn(answer);
      measurement.add(call.name, since, now, error && call.expects?.(answer) ? undefined : error);
    } catch (error) {
      if (!(error instanceof Failure)) this.#stop.abort(error);
      else if (error.kind === 'interrupted') {
        measurement.cancelled++;
        this.#stop.abort(error);
      } else {
        measurement.add(call.name, since, performance.now(), errorOf(error));
        this.#stopIfGone(error);
        // A call may fail without any I/O, and a loop of those would keep signals from being heard.
        await setImmediate();
      }
    }
    this.#inFlight--;
    const waitMs = call.onEnd?.(answer) ?? 0;
    if (waitMs > 0) await pause(waitMs, this.#stopped);
  }

  /** Over HTTP, only another request tells a server that is gone from one that cut a connection under load. */
  #stopIfGone(failure: Failure): void {
    if (this.#client.connection.isLost) this.#stop.abort(failure);
    else if (meansGone(failure) && !this.#stopped.aborted) this.#probe ??= this.#probeServer();
  }

  async #probeServer(): Promise<void> {
    try {
      await this.#client.exchange('ping');
    } catch (error) {
      if (meansGone(error)) this.#stop.abort(error);
    }
    this.#probe = undefined;
  }
}

function meansGone(error: unknown): boolean {
  return error instanceof Failure && error.kind === 'unreachable' && !(error instanceof Refusal);
}
