import type { FlowRequest } from '../../core/answer/data-flow.ts';
import { asObject, type Json, type JsonObject } from '../../core/base/json.ts';
import { type ResultOrError, targetOf } from '../../core/protocol/message.ts';
import type { Client } from '../../net/client/client.ts';
import type { Step } from '../scenario/format/step.ts';
import type { Variables } from '../scenario/format/template.ts';
import { type Mix, namesOf } from './mix.ts';
import { MixCaller, type StepSender } from './mix-caller.ts';
import type { MixInputs } from './mix-inputs.ts';
import type { Caller, Workload } from './workload.ts';

/** The steps of a mix, on one connection. */
export class MixWorkload implements Workload, StepSender {
  readonly names: readonly string[];
  readonly skipped = new Map<string, number>();
  readonly #client: Client;
  readonly #mix: Mix;
  readonly #inputs: MixInputs;
  readonly #tools: ReadonlyMap<Json | undefined, JsonObject>;

  constructor(client: Client, mix: Mix, inputs: MixInputs, tools: readonly JsonObject[]) {
    this.names = namesOf(mix.steps);
    this.#client = client;
    this.#mix = mix;
    this.#inputs = inputs;
    this.#tools = new Map(tools.map((tool) => [tool.name, tool]));
  }

  newCaller(): Caller {
    return new MixCaller(this.#mix, this);
  }

  send(step: Step, request: FlowRequest, variables: Variables): Promise<ResultOrError> {
    const { method, params } = request;
    const name = targetOf(request) ?? '';
    return this.#inputs.during(step, variables, () =>
      step.kind === 'call'
        ? this.#client.callTool(name, asObject(params.arguments) ?? {}, { definition: this.#tools.get(name) })
        : this.#client.request(method, params),
    );
  }

  onSkipped(name: string): void {
    this.skipped.set(name, (this.skipped.get(name) ?? 0) + 1);
  }
}
