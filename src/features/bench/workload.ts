import type { JsonObject } from '../../core/base/json.ts';
import type { ResultOrError } from '../../core/protocol/message.ts';
import type { Client } from '../../net/client/client.ts';

export interface PlannedCall {
  /** One of its workload's names. */
  readonly name: string;
  send(): Promise<ResultOrError>;
  /** Whether this error is the answer that the call is meant to get. */
  expects?(answer: ResultOrError): boolean;
  /** Gets the answer, if one came. Returns how many milliseconds its caller waits before the next call. */
  onEnd?(answer: ResultOrError | undefined): number;
}

/** Makes one call at a time, each of which may depend on those before it. */
export interface Caller {
  next(): PlannedCall;
  /** The next call that undoes what was left half done, once the load is over. */
  nextCleanUp?(): PlannedCall | undefined;
}

/** What to call. */
export interface Workload {
  /** The tools, and the methods of other requests. */
  readonly names: readonly string[];
  /** By name, the calls that lacked a value which an earlier one should have given. */
  readonly skipped?: ReadonlyMap<string, number>;
  newCaller(): Caller;
}

export function oneTool(
  client: Client,
  name: string,
  args: JsonObject,
  definition: JsonObject | undefined,
): Workload {
  const call: PlannedCall = { name, send: () => client.callTool(name, args, { definition }) };
  return { names: [name], newCaller: () => ({ next: () => call }) };
}
