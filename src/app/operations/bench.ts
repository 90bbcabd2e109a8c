import type { Failure } from '../../core/base/failure.ts';
import type { JsonObject } from '../../core/base/json.ts';
import { firstFew, msg } from '../../core/base/text.ts';
import { type Judgement, judgeRun } from '../../features/bench/judge-run.ts';
import { type Load, LoadRun } from '../../features/bench/load-run.ts';
import type { Measurement } from '../../features/bench/measurement.ts';
import { expectKnownNames, type Threshold } from '../../features/bench/threshold.ts';
import { oneTool } from '../../features/bench/workload.ts';
import type { Server } from '../../net/transport/server-address.ts';
import type { Runtime } from '../runtime.ts';
import type { Plan } from '../scenarios/mix-plan.ts';
import type { MixOptions } from '../scenarios/open-mix.ts';
import { findListed } from '../servers/find-listed.ts';
import { type ConnectOptions, withClient } from '../servers/open-server.ts';
import type { ServerSpec } from '../servers/server-settings.ts';
import { argumentsFor, type ToolArguments } from './call.ts';

/** Tools may cost money or write data, so a run that names no amount is small. */
export const DEFAULT_CALLS = 100;
export const DEFAULT_SECONDS = 10;
export const DEFAULT_MOST_IN_FLIGHT = 1000;

const PROGRESS_MS = 200;
const MAX_NAMED = 10;

export type BenchSubject =
  (ToolArguments & { readonly tool: string }) | (MixOptions & { readonly path: string });

export interface BenchOptions extends ConnectOptions {
  readonly rate?: number | undefined;
  readonly concurrency?: number | undefined;
  readonly calls?: number | undefined;
  readonly durationMs?: number | undefined;
  /** Made first, under the same load, and counted apart. */
  readonly warmUpCalls?: number | undefined;
  readonly thresholds?: readonly Threshold[] | undefined;
  /** Called a few times a second with what has been measured so far. */
  readonly onProgress?: ((measurement: Measurement, isWarmUp: boolean) => void) | undefined;
}

export interface BenchReport extends Judgement {
  readonly ok: boolean;
  readonly server: JsonObject;
  readonly version: string;
  readonly load: Load;
  /** From starting to connect until the server had answered the opening request. */
  readonly startUpMs: number;
  readonly warmUp: Measurement | undefined;
  readonly measurement: Measurement;
  /** By name, the steps of a mix that lacked a value which an earlier step should have saved. */
  readonly skipped: ReadonlyMap<string, number>;
  /** Why the run was cut short. */
  readonly failure: Failure | undefined;
}

/** Puts load on a server, over one connection. Once the load has begun, a failure is a part of the report. */
export async function bench(
  runtime: Runtime,
  server: ServerSpec | Server,
  subject: BenchSubject,
  options: BenchOptions,
): Promise<BenchReport> {
  const { thresholds = [], warmUpCalls = 0, onProgress } = options;
  const plan: Plan =
    'tool' in subject
      ? toolPlan(runtime, subject, options)
      : await (await import('../scenarios/mix-plan.ts')).mixPlan(runtime, subject.path, subject, options);
  expectKnownNames(thresholds, plan.names);
  const load = loadOf(options);
  const began = performance.now();
  return withClient(runtime, server, plan.connecting, async (client) => {
    const startUpMs = performance.now() - began;
    const workload = await plan.workloadOn(client);
    const run = new LoadRun(client, workload);
    const measure = async (stretch: Load, isWarmUp: boolean): Promise<Measurement> => {
      let timer: NodeJS.Timeout | undefined;
      const follow = (measurement: Measurement): void => {
        timer = onProgress && setInterval(onProgress, PROGRESS_MS, measurement, isWarmUp);
      };
      return run.measure(stretch, follow).finally(() => clearInterval(timer));
    };
    const warmUpLoad = { ...load, calls: warmUpCalls, durationMs: Number.POSITIVE_INFINITY };
    const warmUp = warmUpCalls > 0 ? await measure(warmUpLoad, true) : undefined;
    const measurement = await measure(load, false);
    noteCleanUp(runtime, await run.cleanUp());
    const { failure } = run;
    const { skipped = new Map<string, number>() } = workload;
    const judged = judgeRun(measurement, skipped, thresholds);
    return {
      ...judged,
      ok: !failure && judged.problem === undefined,
      server: client.server.info,
      version: client.version,
      load,
      startUpMs,
      warmUp,
      measurement,
      skipped,
      failure,
    };
  });
}

function toolPlan(
  runtime: Runtime,
  { tool, ...given }: ToolArguments & { tool: string },
  options: ConnectOptions,
): Plan {
  return {
    names: [tool],
    connecting: options,
    async workloadOn(client) {
      const definition = await findListed(client, 'tools', tool);
      return oneTool(client, tool, argumentsFor(runtime, definition, given), definition);
    },
  };
}

function loadOf({ rate, concurrency, calls, durationMs }: BenchOptions): Load {
  const isUnbounded = calls === undefined && durationMs === undefined;
  return {
    rate,
    concurrency: concurrency ?? (rate === undefined ? 1 : DEFAULT_MOST_IN_FLIGHT),
    calls: calls ?? (isUnbounded && rate === undefined ? DEFAULT_CALLS : Number.POSITIVE_INFINITY),
    durationMs: durationMs ?? (isUnbounded ? DEFAULT_SECONDS * 1000 : Number.POSITIVE_INFINITY),
  };
}

function noteCleanUp({ note }: Runtime, { byName }: Measurement): void {
  const failed = [...byName].filter(([, { errors }]) => errors > 0);
  if (failed.length > 0)
    note(
      msg`The last clean-up failed in ${firstFew(failed, MAX_NAMED, ([name]) => name)}, so data may be left behind.`,
    );
}
