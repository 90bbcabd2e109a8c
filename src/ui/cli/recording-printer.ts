import type { StepFilter } from '../../app/operations/show.ts';
import { show } from '../../app/operations/show.ts';
import type { NamedRecording } from '../../app/recordings/find-recordings.ts';
import { BadLines } from '../../app/recordings/reading.ts';
import type { JsonObject } from '../../core/base/json.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { drained } from '../../core/base/streams.ts';
import { msg } from '../../core/base/text.ts';
import type { BadLine } from '../../core/trace/recording/reader.ts';
import type { Summary } from '../../core/trace/summary.ts';
import { isFile } from '../../net/transport/stdio/find-program.ts';
import { stepJson, summaryJson } from '../view/step-json.ts';
import { type StepStyle, StepView } from '../view/step-view.ts';
import { summaryLines } from '../view/summary-view.ts';
import { askLine } from './ask-line.ts';
import type { Context } from './context.ts';
import { LastSteps } from './last-steps.ts';
import { noRedactFlag } from './view-flags.ts';
import { WaitingSteps } from './waiting-steps.ts';

/** Parts the steps of a text while they wait. None holds it, since it is escaped. */
const TEXT_SEPARATOR = '\0';
const JSON_SEPARATOR = ',\n';

export interface PrintOptions {
  readonly style: StepStyle;
  readonly limit: number;
  /** Only so many of the last steps. Of a followed file, these are the last that it holds at the start. */
  readonly tail: number | undefined;
  readonly filter: StepFilter;
  readonly waitsForEnter: boolean;
}

/** What the printers of one command share. */
export interface SharedOutput {
  readonly stop: AbortController;
  hasPrintedSteps: boolean;
}

/** How a recording that is one of several is told from the others. */
interface Part {
  readonly file: string;
  readonly server: string;
  /** Starts each line of text. */
  readonly prefix: string;
  readonly total?: Summary;
}

export type Printed = { readonly summary: JsonObject; readonly badLines: number[]; readonly omitted: number };

interface Pass {
  readonly total?: Summary | undefined;
  /** Gets the first steps that are wanted, drawn when asked. */
  step(draw: () => string): void;
  badLine?(bad: BadLine): void;
  pause?(): Promise<void>;
  readonly follow?: boolean;
  /** Steps are printed while the file is read. */
  readonly isStreamed?: boolean;
  onCaughtUp?(): void;
}

/** Prints a recording: its summary, and then its steps. */
export class RecordingPrinter {
  readonly #context: Context;
  readonly #recording: NamedRecording;
  readonly #path: string;
  readonly #options: PrintOptions;
  readonly #shared: SharedOutput;
  readonly #part: Part | undefined;
  readonly #stop: AbortController;
  #queue: string[] = [];

  constructor(
    context: Context,
    recording: NamedRecording,
    options: PrintOptions,
    shared: SharedOutput,
    part?: Part,
  ) {
    this.#context = context;
    this.#recording = recording;
    this.#path = recording.path;
    this.#options = options;
    this.#shared = shared;
    this.#part = part;
    this.#stop = shared.stop;
  }

  /** As JSON, a part prints only its steps. */
  async show(): Promise<Printed> {
    const { out, wantsJson } = this.#context;
    const badLines = new BadLines(this.#context.runtime, this.#path);
    const waiting = new WaitingSteps(isFile(this.#path));
    const keep = (draw: () => string): void => {
      if (!waiting.areLost) this.#queue.push(draw());
    };
    const { limit, tail } = this.#options;
    const last = tail === undefined ? undefined : new LastSteps(tail);
    const { summary, wanted } = await this.#read({
      step: last ? (draw) => last.add(draw) : keep,
      pause: async () => {
        last?.trim();
        if (this.#queue.length > 0)
          waiting.add(this.#queue.splice(0).join(wantsJson ? JSON_SEPARATOR : TEXT_SEPARATOR));
      },
      badLine: badLines.report,
      total: this.#part?.total,
    });
    const rest = last ? last.take() : this.#queue.splice(0);
    const omitted = Math.max(0, wanted - (tail ?? limit));
    const printed = { summary: summaryJson(summary), badLines: badLines.numbers, omitted };
    if (!wantsJson) out.printAll(last ? [] : [...summaryLines(out, summary), '']);
    else if (!this.#part) out.stream.write(`${writeJson(printed).slice(0, -1)},"steps":[`);
    if (last && omitted > 0 && !wantsJson) out.print(out.say(msg`… ${omitted} earlier steps are left out.`));
    if (waiting.areLost) {
      await this.#read({
        isStreamed: true,
        step: (draw) => this.#queue.push(draw()),
        pause: () => this.#print(wantsJson),
      });
      await this.#print(wantsJson);
    } else {
      for (const batch of waiting.batches()) {
        if (this.#stop.signal.aborted) break;
        await (wantsJson
          ? this.#printJson(batch)
          : this.#print(false, batch.toString().split(TEXT_SEPARATOR)));
      }
      await this.#print(wantsJson, rest);
      waiting.close();
    }
    if (wantsJson) out.printAll(this.#part ? [] : ['\n]}']);
    else if (omitted > 0 && !last)
      out.print(out.say(msg`… and ${omitted} more steps. --limit 0 shows them all.`));
    else if (wanted === 0) out.print(out.say(msg`No step matches.`));
    return printed;
  }

  /** There is no end to wait for, so JSON is one step a line, and the summary comes last. */
  async follow(): Promise<void> {
    const { out, wantsJson, interruption } = this.#context;
    interruption.addEventListener('abort', () => this.#stop.abort());
    const { report } = new BadLines(this.#context.runtime, this.#path);
    const { tail } = this.#options;
    let last = tail === undefined ? undefined : new LastSteps(tail);
    const { summary } = await this.#read({
      follow: true,
      isStreamed: true,
      badLine: report,
      step: (draw) => (last ? last.add(draw) : this.#queue.push(draw())),
      pause: () => {
        last?.trim();
        return this.#print(false);
      },
      onCaughtUp: () => {
        if (last) this.#queue = last.take();
        last = undefined;
      },
    });
    // The filter has held back the calls that had not ended.
    out.printAll(this.#queue.splice(0));
    if (!wantsJson)
      out.printAll(['', ...summaryLines(out, summary).map((line) => (this.#part?.prefix ?? '') + line)]);
  }

  async #read({
    step: take,
    badLine = () => {},
    ...reading
  }: Pass): Promise<{ summary: Summary; wanted: number }> {
    const context = this.#context;
    const { style, limit, filter } = this.#options;
    const { file, server, prefix } = this.#part ?? {};
    const view = new StepView(context.out, { ...style, prefix });
    let wanted = 0;
    const summary = await show(context.runtime, this.#recording, {
      ...filter,
      isRaw: context.get(noRedactFlag),
      signal: this.#stop.signal,
      ...reading,
      badLine,
      onStep: (step) => view.note(step),
      onSelected(step, line) {
        if (!(context.wantsJson || view.isWorthShowing(step)) || ++wanted > limit) return;
        take(() =>
          context.wantsJson ? writeJson(stepJson(step, { file, server, line })) : view.lines(step).join('\n'),
        );
      },
    });
    return { summary, wanted };
  }

  async #printJson(steps: string | Buffer): Promise<void> {
    const { stream } = this.#context.out;
    stream.write(this.#shared.hasPrintedSteps ? JSON_SEPARATOR : '\n');
    stream.write(steps);
    this.#shared.hasPrintedSteps = true;
    await drained(stream);
  }

  async #print(isJsonArray: boolean, drawn = this.#queue.splice(0)): Promise<void> {
    const { out } = this.#context;
    if (drawn.length === 0) return;
    if (isJsonArray) return this.#printJson(drawn.join(JSON_SEPARATOR));
    if (!this.#options.waitsForEnter) out.printAll(drawn);
    else {
      for (const step of drawn) {
        if (this.#stop.signal.aborted) break;
        out.print(step);
        const answer = await askLine(this.#context, msg`Enter for the next step, q to quit:`);
        if (answer === undefined || answer.trim() === 'q') this.#stop.abort();
      }
    }
    await drained(out.stream);
  }
}
