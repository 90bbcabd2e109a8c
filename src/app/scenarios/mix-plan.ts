import { LISTS } from '../../core/protocol/methods.ts';
import { namesOf } from '../../features/bench/mix.ts';
import { MixInputs } from '../../features/bench/mix-inputs.ts';
import { MixWorkload } from '../../features/bench/mix-workload.ts';
import type { Workload } from '../../features/bench/workload.ts';
import { defaultAnswer } from '../../net/client/answers.ts';
import type { Client } from '../../net/client/client.ts';
import { listAll } from '../../net/client/listing.ts';
import type { Runtime } from '../runtime.ts';
import type { ConnectOptions, OpenOptions } from '../servers/open-server.ts';
import { type MixOptions, openMix } from './open-mix.ts';
import { connectingAs } from './open-scenario.ts';

/** What is known of a load's calls before the server starts. */
export interface Plan {
  readonly names: readonly string[];
  readonly connecting: OpenOptions;
  workloadOn(client: Client): Promise<Workload>;
}

export async function mixPlan(
  runtime: Runtime,
  path: string,
  mixOptions: MixOptions,
  options: ConnectOptions,
): Promise<Plan> {
  const mix = await openMix(runtime, path, mixOptions);
  const inputs = new MixInputs(mix, options.answer ?? (async (method) => defaultAnswer(method)));
  return {
    names: namesOf(mix.steps),
    connecting: { ...connectingAs(mix.scenario, options), answer: inputs.answer },
    async workloadOn(client) {
      const { items } = await listAll(client, LISTS[0]);
      return new MixWorkload(client, mix, inputs, items);
    },
  };
}
