import { asString, at, isArray, type JsonObject, objectsIn } from '../../../core/base/json.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { msg } from '../../../core/base/text.ts';
import { targetOf } from '../../../core/protocol/message.ts';
import { isUnanswered } from '../../../core/trace/call.ts';
import type { Connection } from '../../../core/trace/connection.ts';
import type { Opened, TraceEvent } from '../../../core/trace/event.ts';
import type { CallGroup } from '../../../core/trace/filter/call-group.ts';
import { CallGroups } from '../../../core/trace/filter/call-groups.ts';
import { matches } from '../../../core/trace/filter/filter.ts';
import { parseFilter } from '../../../core/trace/filter/parse-filter.ts';
import type { Sink } from '../../../core/trace/sink.ts';
import { MAX_OPEN_CALLS, type Step, Steps } from '../../../core/trace/steps.ts';
import { MAX_NAMED_UNANSWERED, Summary } from '../../../core/trace/summary.ts';
import type { Screen } from '../../view/screen.ts';
import { callName, stepDetail, stepLabel } from '../../view/step-label.ts';
import { arrowOf, colourOf, StepView } from '../../view/step-view.ts';
import { serverName } from '../../view/summary-view.ts';
import { previewOf } from './preview.ts';
import { Timeline } from './timeline.ts';
import { type WireLimits, WireLog } from './wire-log.ts';

const MAX_TOOLS = 10_000;

export interface Tool {
  readonly name: string;
  /** It is `undefined` for a tool that was called without having been listed. */
  readonly listed: JsonObject | undefined;
}

export interface SessionOptions {
  readonly hidesStderr?: boolean;
  readonly showsHttp?: boolean;
  readonly limits?: WireLimits;
}

/** The fold of a trace that every source feeds. `update` and `view` only read it. */
export class Session implements Sink {
  readonly summary = new Summary();
  readonly timeline: Timeline;
  readonly wire: WireLog;
  #latest: Connection | undefined;
  readonly #screen: Screen;
  readonly #hidesStderr: boolean;
  readonly #steps = new Steps(MAX_OPEN_CALLS);
  readonly #groups = new CallGroups({
    keep: (text, _, step) => (this.#isShown(step) ? [text] : []),
    onChange: (group) => this.wire.noteChange(group),
  });
  readonly #stepView: StepView;
  readonly #tools = new Map<string, Tool>();
  /** The numbers of the connections that are open. */
  readonly #numbers = new Map<string, number>();
  #connections = 0;

  constructor(screen: Screen, { hidesStderr = false, showsHttp = false, limits }: SessionOptions = {}) {
    this.#screen = screen;
    this.#hidesStderr = hidesStderr;
    this.#stepView = new StepView(screen, { detail: 'contents', isFull: false, showsHttp });
    this.wire = new WireLog(limits);
    this.timeline = new Timeline(this.wire);
  }

  get isConnected(): boolean {
    return this.#numbers.size > 0;
  }

  /** How the latest connection was opened. */
  get opened(): Opened | undefined {
    return this.#latest?.opened;
  }

  get address(): string {
    return this.#latest?.address ?? '';
  }

  get name(): string | undefined {
    const { server } = this.summary;
    return server?.name === undefined ? undefined : serverName(server);
  }

  /** A tool has only its name to be selected by. */
  tools(filter: string): Tool[] {
    const terms = parseFilter(filter).terms.filter(({ key }) => key === 'tool' || key === 'word');
    return [...this.#tools.values()].filter(({ name }) =>
      matches({ terms }, { tool: name, isError: false, texts: () => [name] }),
    );
  }

  write(event: TraceEvent): void {
    if (!this.#numbers.has(event.conn)) this.#numbers.set(event.conn, ++this.#connections);
    const { dropped } = this.wire;
    for (const step of this.#steps.of(event)) {
      if (step.kind === 'open') this.#latest = step.connection;
      this.summary.add(step);
      this.#noteTools(step);
      const groups = this.#groups.add(step, this.wire.nextSerial);
      if (this.#isShown(step)) this.#log(step, groups);
      for (const call of step.ended ?? []) this.timeline.end(call);
    }
    if (this.wire.dropped > dropped) this.timeline.dropBefore(this.wire.dropped);
    if (event.kind === 'close') this.#numbers.delete(event.conn);
  }

  /** Something that mcptap itself has to say. */
  note(text: string): void {
    this.wire.add({
      t: undefined,
      connection: 0,
      arrow: '!',
      tone: 'yellow',
      label: text,
      preview: '',
      payload: text,
    });
  }

  #isShown(step: Step): boolean {
    return this.#stepView.isWorthShowing(step) && !(this.#hidesStderr && step.kind === 'stderr');
  }

  #log(step: Step, groups: readonly CallGroup[]): void {
    const { event, leftOpen = [] } = step;
    const payload =
      event.kind === 'http' && 'headers' in event ? writeJson(event.headers) : stepDetail(step, true);
    const entry = this.wire.add({
      t: event.t,
      connection: this.#numbers.get(event.conn) ?? 0,
      arrow: arrowOf(event),
      tone: colourOf(step),
      label: this.#screen.say(stepLabel(step)),
      preview: previewOf(step, payload),
      payload,
      groups,
    });
    this.timeline.add(step, entry);
    for (const { request } of leftOpen.filter(isUnanswered).slice(0, MAX_NAMED_UNANSWERED))
      this.note(this.#screen.say(msg`unanswered: ${callName(request)}`));
  }

  #noteTools({ kind, call }: Step): void {
    if (kind === 'request' && call?.request.method === 'tools/call') this.#addTool(targetOf(call.request));
    if (kind !== 'response' || call?.request.method !== 'tools/list') return;
    const page = at(call.response?.result, 'tools');
    if (isArray(page) && asString(call.request.params.cursor) === undefined) this.#tools.clear();
    for (const listed of objectsIn(page)) this.#addTool(asString(listed.name), listed);
  }

  #addTool(name: string | undefined, listed?: JsonObject): void {
    if (name !== undefined && this.#tools.size < MAX_TOOLS && !this.#tools.get(name)?.listed)
      this.#tools.set(name, { name, listed });
  }
}
