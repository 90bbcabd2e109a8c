import { Failure } from '../../core/base/failure.ts';
import type { JsonObject } from '../../core/base/json.ts';
import { forEachLeaf } from '../../core/base/json-leaves.ts';
import { english, msg } from '../../core/base/text.ts';
import { pause } from '../../core/base/timers.ts';
import type { ResultOrError } from '../../core/protocol/message.ts';
import type { Client } from '../../net/client/client.ts';
import { Refusal, Unauthorized } from '../../net/transport/link.ts';
import { answerFaults } from '../faults/answer-faults.ts';
import { isSuccess } from '../faults/error-texts.ts';
import type { Fault } from '../faults/fault.ts';
import type { SecretContext } from '../faults/leaked-secret.ts';
import { exitFault, lateExit, noiseFault } from '../faults/process-faults.ts';
import { capturedValue, type Exchange, originalOf, type Step, withLinks } from './step.ts';

/** Once a tool is known to hang, a call that takes this long, or ten times its slowest answer, is taken to. */
const SHORT_TIMEOUT_MS = 1000;
/** No secret is longer, so longer arguments need not be remembered. */
const MAX_SECRET_LENGTH = 4000;

/** How a run reaches its server. */
export interface Target extends Pick<SecretContext, 'secretsIn'> {
  /** Starts the server anew, or connects again. */
  open(): Promise<{ readonly client: Client; close(): Promise<void> }>;
  /** False for a server at a URL, whose state outlasts a connection. */
  readonly canRestart: boolean;
  readonly timeoutMs: number;
  /** The least time between two calls. */
  readonly gapMs: number;
}

export interface CallOptions {
  /** The tool is known to hang, so it gets a short time-out. */
  readonly isImpatient?: boolean;
  readonly rename?: ((args: JsonObject) => JsonObject) | undefined;
}

/** Takes steps on a server, starts it again when it is gone, and says what went wrong in each. */
export class Caller {
  calls = 0;
  starts = 0;
  /** How long the server last took to start. */
  startMs = 0;
  /** Every tool that the server lists. */
  listed: readonly JsonObject[] = [];
  /** What the server wrote to stdout as it first started. */
  startNoise: Fault | undefined;
  readonly #target: Target;
  readonly #sent = new Set<string>();
  #open: Awaited<ReturnType<Target['open']>> | undefined;
  #isSpent = false;
  #callsSinceStart = 0;
  #straysSeen = 0;
  #serial = 0;
  #lastCallAt = Number.NEGATIVE_INFINITY;

  constructor(target: Target) {
    this.#target = target;
  }

  get canRestart(): boolean {
    return this.#target.canRestart;
  }

  /** Whether the next call is the first that its server gets. */
  get isFresh(): boolean {
    return this.#callsSinceStart === 0 || this.#isSpent;
  }

  /** The next call gets a server that has had none. */
  startAfresh(): void {
    this.#isSpent ||= this.#callsSinceStart > 0;
  }

  async client(): Promise<Client> {
    if (this.#isSpent) await this.close();
    if (this.#open) return this.#open.client;
    const began = performance.now();
    this.#open = await this.#target.open();
    this.startMs = performance.now() - began;
    const { client } = this.#open;
    if (this.starts++ === 0) this.startNoise = noiseFault(client.strays);
    this.#straysSeen = client.strays.length;
    return client;
  }

  async close(): Promise<void> {
    const open = this.#open;
    this.#open = undefined;
    this.#isSpent = false;
    this.#callsSinceStart = 0;
    await open?.close();
  }

  readonly nextSerial = (): number => ++this.#serial;

  /** `earlier` holds the answers that the step's links are read from. */
  async call(
    step: Step,
    earlier: readonly Exchange[],
    { isImpatient = false, rename = (args) => args }: CallOptions = {},
  ): Promise<Exchange> {
    const { tool } = step;
    const client = await this.client();
    const args = rename(
      withLinks(step, ({ from, capture, value }) =>
        capturedValue(earlier.findLast((each) => originalOf(each.step) === from)?.answer, capture, value),
      ),
    );
    if (
      tool.mayHarm(
        args,
        step.links.map(({ key }) => key),
      )
    )
      return { step, args, answer: undefined, isValid: true, isSuccess: false, faults: [] };
    forEachLeaf(
      args,
      (leaf) => typeof leaf === 'string' && leaf.length < MAX_SECRET_LENGTH && this.#sent.add(leaf),
    );
    const waitMs = this.#lastCallAt + this.#target.gapMs - performance.now();
    if (waitMs > 0) await pause(waitMs, client.options.signal);
    this.#lastCallAt = performance.now();
    this.calls++;
    this.#callsSinceStart++;
    const validity = tool.validate(args);
    const { answer, fault } = await this.#send(client, step, args, isImpatient);
    const context = {
      secretsIn: this.#target.secretsIn,
      tools: this.listed,
      wasSent: (value: string) => this.#sent.has(value),
    };
    const ofAnswer = answer
      ? await answerFaults(
          { tool: tool.definition, args, validity, answer, version: client.version },
          context,
        )
      : [];
    const isValid = validity.status !== 'invalid';
    return {
      step,
      args,
      answer,
      isValid,
      isSuccess: answer !== undefined && isSuccess(answer),
      faults: [...(fault ? [fault] : []), ...ofAnswer, ...this.#noise(client)],
    };
  }

  /** Waits for what a server does just after it has answered. */
  async lateFaults(): Promise<Fault[]> {
    const client = this.#isSpent ? undefined : this.#open?.client;
    if (!client) return [];
    const exit = await lateExit(client);
    this.#isSpent = exit !== undefined;
    return [...(exit ? [exit] : []), ...this.#noise(client)];
  }

  #noise({ strays }: Client): Fault[] {
    const fault = noiseFault(strays.slice(this.#straysSeen));
    this.#straysSeen = strays.length;
    return fault ? [fault] : [];
  }

  async #send(
    client: Client,
    { tool }: Step,
    args: JsonObject,
    isImpatient: boolean,
  ): Promise<{ answer?: ResultOrError; fault?: Fault }> {
    const { timeoutMs } = this.#target;
    const isWaiting = tool.isAskedToWait(args);
    const limitMs =
      isImpatient || isWaiting
        ? Math.min(timeoutMs, Math.max(SHORT_TIMEOUT_MS, 10 * tool.slowestMs))
        : timeoutMs;
    const began = performance.now();
    const { lastFrame } = client.connection;
    try {
      const calling = client.callTool(tool.name, args, {
        definition: tool.definition,
        progressToken: `mcptap-${this.calls}`,
      });
      const answer = await client.options.timers.within(limitMs, calling);
      const ms = performance.now() - began;
      if (answer) {
        if (!isWaiting) tool.slowestMs = Math.max(tool.slowestMs, ms);
        if (isSuccess(answer)) tool.fastestMs = Math.min(tool.fastestMs, ms);
        return { answer };
      }
      this.#isSpent = true;
      const latest = client.connection.lastFrame;
      const isWorking =
        latest !== lastFrame && /"(?:notifications\/progress|taskId)"/.test(latest?.text ?? '');
      if (isWaiting || isWorking) return {};
      return {
        fault: { rule: 'fuzz.hang', message: msg`The call gets no answer within ${timeoutMs / 1000} s.` },
      };
    } catch (error) {
      if (!(error instanceof Failure) || error.kind === 'interrupted' || error instanceof Unauthorized)
        throw error;
      if (error instanceof Refusal) return { fault: httpFault(error) };
      // A tool that cannot go on without input is left untested.
      if (error.kind === 'protocol' && !client.connection.isLost) return {};
      this.#isSpent = true;
      return { fault: exitFault(error, false) };
    }
  }
}

/** A 4xx, such as 413 for a large body, is a refusal like any other. */
function httpFault({ message, text, details }: Refusal): Fault | undefined {
  if (!/ HTTP 5\d\d /.test(message)) return undefined;
  return {
    rule: 'fuzz.internal-error',
    message: text,
    evidence: details.map((each) => english(each)).join('\n'),
  };
}
