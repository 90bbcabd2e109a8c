import { errorMessage, Failure } from '../../core/base/failure.ts';
import { asObject, asString, at, type Json, type JsonObject, members } from '../../core/base/json.ts';
import { msg, plural } from '../../core/base/text.ts';
import { unlessAborted, within } from '../../core/base/timers.ts';
import type { Era, Party } from '../../core/protocol/era.ts';
import type { Frame } from '../../core/protocol/frame.ts';
import type { Response, ResultOrError } from '../../core/protocol/message.ts';
import { withMeta } from '../../core/protocol/meta.ts';
import { awaitStep } from './await-step.ts';
import type { Connection } from './connection.ts';
import { type Agreement, Negotiation } from './negotiation.ts';
import type { ClientOptions } from './options.ts';
import { followTask, type OnStatus } from './tasks.ts';

const MAX_ROUNDS = 20;
const MAX_KEPT_STRAYS = 1000;
/** A cancellation is a courtesy, and not worth a long wait. */
const CANCEL_TIMEOUT_MS = 500;

/** Whom a request is made for. */
type Asker = Pick<ClientOptions, 'answer' | 'signal'>;

export interface CallToolOptions {
  /** The tool as the server lists it, which says whether it runs only as a task. */
  readonly definition?: JsonObject | undefined;
  /** Asks the server for progress, under this token. */
  readonly progressToken?: string | undefined;
  readonly onTaskStatus?: OnStatus | undefined;
}

/** A conversation with a server whose era is known. */
export class Client {
  readonly connection: Connection;
  readonly era: Era;
  readonly version: string;
  readonly server: Party;
  readonly options: ClientOptions;
  /** The lines from the server that were neither messages nor answers to us. Past a limit, the last stands for each. */
  readonly strays: readonly Frame[];

  private constructor(
    { connection, era, version, server }: Agreement,
    options: ClientOptions,
    strays: readonly Frame[],
  ) {
    this.connection = connection;
    this.era = era;
    this.version = version;
    this.server = server;
    this.options = options;
    this.strays = strays;
  }

  static async connect(options: ClientOptions): Promise<Client> {
    const strays: Frame[] = [];
    const negotiation = new Negotiation(options, {
      request: async ({ method, params }, withdrawn) =>
        method === 'ping' ? { result: {} } : options.answer(method, params, withdrawn),
      notification: (notification) => options.onNotification?.(notification),
      stray: (frame) => strays.push(strays[MAX_KEPT_STRAYS] ?? frame),
    });
    return new Client(await negotiation.run(), options, strays);
  }

  declares(capability: string): boolean {
    return Boolean(at(this.server.capabilities, capability));
  }

  /** One request and its response, cancelled at the server if we stop waiting. */
  async exchange(method: string, params?: JsonObject, signal = this.options.signal): Promise<Response> {
    const { connection, options } = this;
    const { id, response } = connection.request(
      method,
      this.era.encodeParams(params, this.version, options.identity),
    );
    try {
      return await awaitStep(method, response, connection, { ...options, signal });
    } catch (error) {
      if (signal?.aborted || (error instanceof Failure && error.kind === 'timeout')) {
        const cancellation = connection.notify('notifications/cancelled', {
          requestId: id,
          reason: errorMessage(error),
        });
        await within(
          CANCEL_TIMEOUT_MS,
          cancellation.catch(() => {}),
        );
      }
      throw error;
    }
  }

  /** A request with all the rounds in which the server asks for input. */
  async request(method: string, params?: JsonObject, asker: Asker = this.options): Promise<Response> {
    let response = await this.exchange(method, params, asker.signal);
    for (let round = 1; at(response.result, 'resultType') === 'input_required'; round++) {
      if (round > MAX_ROUNDS) {
        throw new Failure('protocol', msg`The server still asks for input after ${MAX_ROUNDS} rounds.`, {
          hint: msg`It may not accept the answers. Look at its requests in the frames.`,
        });
      }
      const asked = at(response.result, 'inputRequests');
      const inputResponses = members(asked).length > 0 ? await this.answerAll(asked, asker) : undefined;
      response = await this.exchange(
        method,
        {
          ...params,
          inputResponses,
          requestState: at(response.result, 'requestState'),
        },
        asker.signal,
      );
    }
    return response;
  }

  /** Calls a tool. If the call becomes a task, in either design, it is followed to its outcome. */
  async callTool(
    name: string,
    args: Json | undefined,
    options: CallToolOptions = {},
  ): Promise<ResultOrError> {
    const { definition, progressToken, onTaskStatus = () => {} } = options;
    // In 2025-11-25 it is the client that asks for a task, and some tools run in no other way.
    const needsTask =
      at(definition, 'execution', 'taskSupport') === 'required' && this.era.has('tasks/result');
    const params = { name, arguments: args, task: needsTask ? {} : undefined };
    const response = await this.request(
      'tools/call',
      progressToken === undefined ? params : withMeta(params, { progressToken }),
    );
    return followTask(this, response, onTaskStatus);
  }

  async answerAll(inputRequests: Json | undefined, asker: Asker = this.options): Promise<JsonObject> {
    const answers: [string, Json][] = [];
    for (const [key, request] of members(inputRequests)) {
      const method = asString(at(request, 'method')) ?? '';
      const params = asObject(at(request, 'params')) ?? {};
      const answer = this.connection.answering((withdrawn) => asker.answer(method, params, withdrawn));
      const outcome = await unlessAborted(asker.signal, answer);
      if ('error' in outcome) {
        throw new Failure('protocol', msg`The server cannot go on without an answer to ${method}.`, {
          hint: msg`Give one with --elicit, --sample or --root, or run this on a terminal.`,
        });
      }
      answers.push([key, outcome.result]);
    }
    return Object.fromEntries(answers);
  }

  async close(): Promise<void> {
    await this.connection.close();
    const [first] = this.strays;
    if (!first) return;
    const count = this.strays.length;
    this.options.note(
      plural(
        count,
        msg`Ignored a stray line from the server, neither an MCP message nor an answer to us (logs belong on stderr, not stdout): ${first.text}`,
        msg`Ignored ${count} stray lines from the server, neither MCP messages nor answers to us (logs belong on stderr, not stdout). The first: ${first.text}`,
      ),
    );
  }
}
