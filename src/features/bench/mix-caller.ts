import { hasFailed } from '../../core/answer/answer-view.ts';
import type { FlowRequest } from '../../core/answer/data-flow.ts';
import type { ResultOrError } from '../../core/protocol/message.ts';
import { requestOf, type Step, sentParts } from '../scenario/format/step.ts';
import { unsetIn, type Variables } from '../scenario/format/template.ts';
import { savedValues, unexpectedError, unmetExpectations } from '../scenario/run/judge-answer.ts';
import { afterSaving, DEFAULT_POLL_SECONDS } from '../scenario/run/scenario-run.ts';
import { reasonNotToSend } from '../verify/replay.ts';
import type { Mix, MixStep } from './mix.ts';
import type { Caller, PlannedCall } from './workload.ts';

export interface StepSender {
  send(step: Step, request: FlowRequest, variables: Variables): Promise<ResultOrError>;
  /** The step lacks a value that an earlier one should have saved. */
  onSkipped(name: string): void;
}

/** Takes the steps of a mix in order, over and over. What a round saves is known only to that round. */
export class MixCaller implements Caller {
  readonly #mix: Mix;
  readonly #sender: StepSender;
  #variables: Variables;
  #index = 0;
  /** When a step that waits for its `expect` is given up. */
  #waitsUntil: number | undefined;

  constructor(mix: Mix, sender: StepSender) {
    this.#mix = mix;
    this.#sender = sender;
    this.#variables = mix.variables;
  }

  /** The first step of a mix needs nothing saved, so there is always one to send. */
  next(): PlannedCall {
    for (;;) {
      const current = this.#mix.steps[this.#index];
      if (!current) {
        this.#index = 0;
        this.#variables = this.#mix.variables;
        continue;
      }
      const call = this.#plan(current);
      if (call) return call;
      this.#sender.onSkipped(current.name);
      this.#advance(current.step, undefined);
    }
  }

  nextCleanUp(): PlannedCall | undefined {
    const { steps } = this.#mix;
    if (this.#index === 0 && this.#waitsUntil === undefined) return undefined;
    for (let current = steps[this.#index]; current; current = steps[++this.#index]) {
      const call = current.isCleanUp ? this.#plan(current) : undefined;
      if (call) return call;
      this.#waitsUntil = undefined;
    }
    return undefined;
  }

  #plan({ step, name }: MixStep): PlannedCall | undefined {
    const variables = this.#variables;
    if (unsetIn(sentParts(step), variables) !== undefined) return undefined;
    const request = requestOf(step, variables);
    // A saved value may name another tool than the one that was allowed.
    if (reasonNotToSend(request, this.#mix.mayCall)) return undefined;
    return {
      name,
      send: () => this.#sender.send(step, request, variables),
      expects: (answer) => hasFailed(answer) && unexpectedError(step, answer).length === 0,
      onEnd: (answer) => this.#end(step, answer),
    };
  }

  #end(step: Step, answer: ResultOrError | undefined): number {
    const { wait, every = DEFAULT_POLL_SECONDS, save } = step;
    const isUsable = answer && save.size > 0 && unexpectedError(step, answer).length === 0;
    const saved = isUsable ? savedValues(step, answer).saved : undefined;
    if (answer && wait) {
      this.#waitsUntil ??= performance.now() + wait * 1000;
      const leftMs = this.#waitsUntil - performance.now();
      const unmet = unmetExpectations(step, answer, afterSaving(this.#variables, step, saved));
      if (unmet.length > 0 && leftMs > 0) return Math.min(every * 1000, leftMs);
    }
    this.#advance(step, saved);
    return 0;
  }

  #advance(step: Step, saved: Variables | undefined): void {
    this.#variables = afterSaving(this.#variables, step, saved);
    this.#waitsUntil = undefined;
    this.#index++;
  }
}
