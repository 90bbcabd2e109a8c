import { stripVTControlCharacters } from 'node:util';
import { restartSession } from '../../../app/operations/session.ts';
import type { OpenOptions, OpenServer } from '../../../app/servers/open-server.ts';
import { openServer } from '../../../app/servers/open-server.ts';
import { errorMessage, Failure } from '../../../core/base/failure.ts';
import { at } from '../../../core/base/json.ts';
import { joinText, msg, type Text } from '../../../core/base/text.ts';
import { aborted, within } from '../../../core/base/timers.ts';
import type { ResultOrError } from '../../../core/protocol/message.ts';
import { LISTS } from '../../../core/protocol/methods.ts';
import { EventRedactor } from '../../../core/redaction/event-redactor.ts';
import type { Sink } from '../../../core/trace/sink.ts';
import type { Client } from '../../../net/client/client.ts';
import { listAll } from '../../../net/client/listing.ts';
import type { Server } from '../../../net/transport/server-address.ts';
import type { Driver } from '../../tui/driver.ts';
import type { Session } from '../../tui/model/session.ts';
import type { Effect, Notice, ToolCall } from '../../tui/state.ts';
import { errorLines, resultLines } from '../../view/result-view.ts';
import { connectOptions } from '../client-flags.ts';
import type { Context } from '../context.ts';
import { Questions } from './questions.ts';
import { OPENING_MS, showSession } from './start-driver.ts';

/** For the cancellations of the calls that were under way. */
const CANCEL_TIMEOUT_MS = 1500;
const MAX_RESULT_LINES = 50;

/** `tui SERVER`: turns the screen's effects into requests. */
export class ClientSource {
  readonly #context: Context;
  readonly #driver: Driver;
  readonly #session: Session;
  readonly #working = new Set<Promise<void>>();
  readonly #questions: Questions;
  #open: OpenServer | undefined;
  #reconnect: (() => Promise<Notice>) | undefined;
  #restarting: Promise<void> | undefined;
  #listings = 0;
  #calls = 0;

  constructor(context: Context, driver: Driver) {
    this.#context = context;
    this.#driver = driver;
    this.#session = showSession(context, driver);
    this.#questions = new Questions(context, driver);
    driver.onEffect = (effect) => this.#perform(effect);
  }

  /** Resolves when the screen has been left and the server is gone. */
  async run(server: Server): Promise<void> {
    const driver = this.#driver;
    const connected = driver.begin(msg`Connecting`);
    const opening = setTimeout(() => driver.open(), OPENING_MS);
    const stop = new AbortController();
    void driver.ended.then(() => stop.abort(new Failure('interrupted', msg`The user quit.`)));
    const fromFlags = connectOptions(this.#context);
    const options: OpenOptions = {
      ...fromFlags,
      signal: stop.signal,
      rawSink: this.#sink(),
      // The screen shows the server's stderr.
      observe: undefined,
      // A login would need the keyboard; its failure names `mcptap login`.
      person: undefined,
      capabilities: { ...fromFlags.capabilities, ...this.#questions.capabilities },
      answer: this.#questions.ask,
      onNotification: ({ method }) =>
        method === 'notifications/tools/list_changed' && this.#perform({ kind: 'list' }),
    };
    try {
      await this.#connect(server, options);
      connected();
      driver.open();
      this.#reconnect = () => this.#restart(server, options);
      await aborted(stop.signal);
      await within(CANCEL_TIMEOUT_MS, Promise.all(this.#working));
      await this.#restarting;
      await this.#open?.close();
    } catch (error) {
      if (error === stop.signal.reason) return;
      driver.stepAside();
      driver.close({ error });
    } finally {
      clearTimeout(opening);
    }
  }

  async #connect(server: Server, options: OpenOptions): Promise<void> {
    this.#open = await openServer(this.#context.runtime, server, options);
    this.#listings = 0;
    this.#perform({ kind: 'list' });
  }

  /** A server that does not start leaves the screen open, so that it can be mended and tried again. */
  async #restart(server: Server, options: OpenOptions): Promise<Notice> {
    const old = this.#open;
    this.#open = undefined;
    await old?.close();
    if (server.session) await restartSession(this.#context.runtime, server.session.name, options.signal);
    await this.#connect(server, options);
    return {
      tone: 'green',
      text:
        server.kind === 'http' ? msg`Connected again.` : msg`The server was restarted, and its state is new.`,
    };
  }

  #perform(effect: Effect): void {
    const client = this.#open?.client;
    const reconnect = this.#reconnect;
    if (effect.kind === 'answer') this.#questions.settle(effect.id, effect.outcome);
    else if (reconnect && effect.kind === 'restart')
      this.#restarting ??= this.#work(msg`Restarting`, reconnect).then(() => {
        this.#restarting = undefined;
      });
    else if (reconnect && !client && (effect.kind === 'call' || effect.kind === 'list'))
      this.#work(msg``, async () => ({
        tone: 'yellow',
        text: msg`The server is not running. Press R to start it.`,
      }));
    else if (client && effect.kind === 'call')
      this.#work(msg`Calling ${effect.call.name}`, () => this.#call(client, effect.call));
    else if (client && effect.kind === 'list' && this.#listings++ === 0)
      this.#work(msg`Listing the tools`, () => this.#listTools(client));
  }

  /** As with `call`, the messages that the user asked for are shown as they are, and all else is redacted. */
  #sink(): Sink {
    const redactor = new EventRedactor(this.#context.runtime.redactor);
    return {
      write: (event) => {
        const isMessage = event.kind === 'frame' && event.frame.messages.length > 0;
        this.#session.write(isMessage ? event : redactor.redact(event));
      },
      flush: this.#driver.refresh,
    };
  }

  #work(text: Text, work: () => Promise<Notice | undefined>): Promise<void> {
    const end = this.#driver.begin(text);
    const working = work()
      .catch((error: unknown) => this.#explain(error))
      .then(end)
      .finally(() => this.#working.delete(working));
    this.#working.add(working);
    return working;
  }

  /** Changes that are announced meanwhile cost one more listing, not one each. */
  async #listTools(client: Client): Promise<Notice | undefined> {
    try {
      const first = await listAll(client, LISTS[0]);
      const { problem } = this.#listings > 1 ? await listAll(client, LISTS[0]) : first;
      return problem && { tone: 'red', text: problem };
    } finally {
      this.#listings = 0;
    }
  }

  async #call(client: Client, { name, args }: ToolCall): Promise<Notice> {
    const definition = this.#session.tools('').find((each) => each.name === name)?.listed;
    const progressToken = `mcptap-${++this.#calls}`;
    return this.#noticeOf(name, await client.callTool(name, args, { definition, progressToken }));
  }

  #noticeOf(name: string, { result = null, error }: ResultOrError): Notice {
    const { screen } = this.#driver.state;
    const lines = error === undefined ? resultLines(screen, 'tools/call', result) : errorLines(screen, error);
    const gist = lines
      .slice(0, MAX_RESULT_LINES)
      .map((line) => stripVTControlCharacters(line.slice(0, 1000)).trim());
    const isFailed = error !== undefined || at(result, 'isError') === true;
    return { tone: isFailed ? 'red' : 'green', text: msg`${name}: ${gist.join(' ')}` };
  }

  /** The status line has room for the cause; the wire pane keeps the next step too. */
  #explain(error: unknown): Notice {
    const { clean } = this.#context.runtime;
    const { screen } = this.#driver.state;
    const { text, hint } =
      error instanceof Failure
        ? error
        : { text: msg`Internal error: ${errorMessage(error)}`, hint: undefined };
    this.#session.note(screen.say(joinText(hint ? [text, hint] : [text], ' '), clean));
    return { tone: 'red', text: msg`${screen.say(text, clean)}` };
  }
}
