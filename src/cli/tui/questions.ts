import type { JsonObject } from '../../base/json.ts';
import { SAMPLING_REFUSED } from '../../client/answers.ts';
import type { Answerer } from '../../client/options.ts';
import type { Outcome } from '../../protocol/frame.ts';
import type { TraceEvent } from '../../trace/event.ts';
import { MOST_OPEN_CALLS, Steps } from '../../trace/steps.ts';
import type { Driver } from '../../tui/driver.ts';
import { answering } from '../answer-flags.ts';
import type { Context } from '../context.ts';

interface Asked {
  readonly method: string;
  readonly params: JsonObject;
  readonly resolve: (outcome: Outcome) => void;
}

/** Puts a server's requests for input on the screen. Time-outs stand still until they are answered. */
export class Questions {
  readonly capabilities: JsonObject = { elicitation: { form: {}, url: {} }, sampling: {} };
  readonly #context: Context;
  readonly #driver: Driver;
  readonly #fromFlags: Answerer;
  readonly #steps = new Steps(MOST_OPEN_CALLS);
  readonly #open = new Map<number, Asked>();
  #count = 0;

  constructor(context: Context, driver: Driver) {
    this.#context = context;
    this.#driver = driver;
    this.#fromFlags = answering(context, false).answer;
  }

  readonly ask: Answerer = (method, params) => {
    if (method !== 'elicitation/create' && method !== 'sampling/createMessage')
      return this.#fromFlags(method, params);
    const id = ++this.#count;
    const answered = new Promise<Outcome>((resolve) => this.#open.set(id, { method, params, resolve }));
    this.#driver.dispatch({ kind: 'asked', question: { id, method, params } });
    return this.#context.timers.pausedFor(answered);
  };

  settle(id: number, outcome: Outcome): void {
    this.#open.get(id)?.resolve(outcome);
    this.#open.delete(id);
  }

  /** A question goes from the screen when the server cancels it, or is gone. */
  observe(event: TraceEvent): void {
    for (const { kind, call } of this.#steps.of(event)) {
      for (const [id, { method, params }] of this.#open) {
        if (kind !== 'close' && !(kind === 'cancellation' && call?.request.params === params)) continue;
        this.#driver.dispatch({ kind: 'withdrawn', id });
        this.settle(
          id,
          method === 'elicitation/create' ? { result: { action: 'cancel' } } : SAMPLING_REFUSED,
        );
      }
    }
  }
}
