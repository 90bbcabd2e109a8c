import { at } from '../../core/base/json.ts';
import type { Answerer } from '../../net/client/options.ts';
import { methodOf } from '../scenario/format/answers.ts';
import type { Step } from '../scenario/format/step.ts';
import { fillText, type Variables } from '../scenario/format/template.ts';
import { StepInputs } from '../scenario/run/step-inputs.ts';
import type { Mix } from './mix.ts';

interface OpenAnswer {
  readonly step: Step;
  readonly variables: Variables;
  readonly written: NonNullable<Step['answers']>[number];
}

/**
 * Answers a server's requests for input from the steps in flight. Such a request does not say which call it belongs
 * to, so an answer that was written for the same message is preferred, and then the oldest.
 */
export class MixInputs {
  readonly #open = new Set<OpenAnswer>();
  readonly #used = new WeakSet<OpenAnswer>();
  readonly #roots: readonly string[] | undefined;
  readonly #fallback: Answerer;

  constructor({ scenario, variables }: Mix, fallback: Answerer) {
    this.#roots = scenario.roots?.map((uri) => fillText(uri, variables));
    this.#fallback = fallback;
  }

  async during<T>(step: Step, variables: Variables, send: () => Promise<T>): Promise<T> {
    const answers = step.answers?.map((written) => ({ step, variables, written })) ?? [];
    for (const answer of answers) this.#open.add(answer);
    try {
      return await send();
    } finally {
      for (const answer of answers) this.#open.delete(answer);
    }
  }

  readonly answer: Answerer = (method, params, withdrawn) => {
    const inputs = new StepInputs(this.#roots ?? []);
    if (method === 'roots/list' && this.#roots) return inputs.answer(method, params, withdrawn);
    const fitting = [...this.#open].filter(
      ({ written: { elicit, sample } }) => methodOf({ elicit, sample }) === method,
    );
    const isSameMessage = ({ written, variables }: OpenAnswer): boolean => {
      const message = at(written.asked, 'message');
      return typeof message === 'string' && fillText(message, variables) === params.message;
    };
    const same = fitting.filter(isSameMessage);
    const likely = same.length > 0 ? same : fitting;
    // A call that has ended may have used this call's answer in place of its own equal one.
    const chosen = likely.find((each) => !this.#used.has(each)) ?? likely[0];
    if (!chosen) return this.#fallback(method, params, withdrawn);
    this.#used.add(chosen);
    inputs.begin({ ...chosen.step, answers: [chosen.written] }, chosen.variables);
    return inputs.answer(method, params, withdrawn);
  };
}
