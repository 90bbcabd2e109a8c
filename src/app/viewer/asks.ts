import { Failure } from '../../core/base/failure.ts';
import { asObject, asString, type JsonObject } from '../../core/base/json.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { msg } from '../../core/base/text.ts';
import type { Outcome } from '../../core/protocol/frame.ts';
import type { Ask } from '../../features/viewer/shapes.ts';
import { defaultAnswer } from '../../net/client/answers.ts';
import type { Answerer } from '../../net/client/options.ts';
import type { Runtime } from '../runtime.ts';
import { paramsOf } from './typed-request.ts';

/** What the page can answer. A recorded answer is never repeated, since it may be a yes to something else. */
export const CAPABILITIES: JsonObject = { elicitation: { form: {} } };

/** The forms that servers want filled in, for calls that were sent from the page. */
export class Asks {
  readonly #runtime: Runtime;
  readonly #open = new Map<number, { readonly ask: Ask; settle(outcome: Outcome): void }>();
  #count = 0;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  get open(): Ask[] {
    return [...this.#open.values()].map(({ ask }) => ask);
  }

  answererFor(server: string): Answerer {
    const { redactor, clean, timers } = this.#runtime;
    return async (method, params, withdrawn) => {
      if (method !== 'elicitation/create' || params.mode === 'url') return defaultAnswer(method);
      const id = ++this.#count;
      const message = redactor.text(asString(params.message) ?? '');
      const schema = redactor.text(writeJson(asObject(params.requestedSchema) ?? {}));
      const answered = new Promise<Outcome>((settle) => {
        this.#open.set(id, { ask: { id, server: clean(server), message, schema }, settle });
        withdrawn.addEventListener('abort', () => settle(defaultAnswer(method)));
      });
      return timers.pausedFor(answered).finally(() => this.#open.delete(id));
    };
  }

  /** Without content it declines. */
  answer(id: number, content: string | undefined): void {
    const open = this.#open.get(id);
    if (!open) throw new Failure('usage', msg`The server no longer waits for this answer.`);
    const accepted =
      content !== undefined && (paramsOf({ method: 'elicitation/create', text: content }) ?? {});
    open.settle({ result: accepted ? { action: 'accept', content: accepted } : { action: 'decline' } });
  }
}
