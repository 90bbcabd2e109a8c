import { writeJson } from '../../core/base/json-write.ts';
import { msg } from '../../core/base/text.ts';
import { isUnanswered } from '../../core/trace/call.ts';
import type { TraceEvent } from '../../core/trace/event.ts';
import { isTrouble, type Step } from '../../core/trace/steps.ts';
import { MAX_NAMED_UNANSWERED } from '../../core/trace/summary.ts';
import { escapeLine } from './escape.ts';
import type { Screen } from './screen.ts';
import { callName, stepDetail, stepLabel } from './step-label.ts';
import { indent } from './table.ts';

export interface StepStyle {
  /** `contents` leaves the envelope out, `frame` is the message as it crossed, `expanded` indents it over lines. */
  readonly detail: 'contents' | 'frame' | 'expanded';
  /** Long details are not cut to the screen. */
  readonly isFull: boolean;
  /** Every HTTP step, with headers, rather than only those that tell something. */
  readonly showsHttp: boolean;
  /** Stands before each step's time. */
  readonly prefix?: string | undefined;
}

/** Draws steps, one line each. Connections after the first are told apart by a number. */
export class StepView {
  readonly #screen: Screen;
  readonly #style: StepStyle;
  readonly #numbers = new Map<string, number>();
  #count = 0;

  constructor(screen: Screen, style: StepStyle) {
    this.#screen = screen;
    this.#style = style;
  }

  /** Steps that are not drawn must pass through here too, so that the numbers do not depend on a filter. */
  note({ event }: Step): void {
    if (!this.#numbers.has(event.conn)) this.#numbers.set(event.conn, ++this.#count);
  }

  isWorthShowing(step: Step): boolean {
    const { event } = step;
    if (event.kind !== 'http' || this.#style.showsHttp || step.kind === 'cancellation') return true;
    return isTrouble(step) || event.phase === 'body' || (event.phase === 'response' && event.status !== 200);
  }

  lines(step: Step): string[] {
    this.note(step);
    const screen = this.#screen;
    const { paint } = screen;
    const { event, message } = step;
    const { detail: form, isFull, prefix = '' } = this.#style;
    const number = this.#count > 1 ? ` [${this.#numbers.get(event.conn)}]` : '';
    const stamp = paint.dim((event.t / 1000).toFixed(3).padStart(7) + number);
    const head = `${prefix}${stamp} ${paint[colourOf(step)](`${arrowOf(event)} ${screen.say(stepLabel(step))}`)}  `;
    if (event.kind === 'close') this.#numbers.delete(event.conn);
    if (form === 'expanded' && message) {
      return [
        head.trimEnd(),
        ...indent(writeJson(message.body, { indent: 2 }).split('\n').map(escapeLine), 10),
      ];
    }
    const detail = stepDetail(step, form !== 'contents');
    const shown = isFull ? escapeLine(detail) : screen.fit(head, detail);
    return [
      (head + (message || !shown ? shown : paint.dim(shown))).trimEnd(),
      ...indent(this.#below(step), 10),
    ];
  }

  #below({ event, leftOpen = [] }: Step): string[] {
    const screen = this.#screen;
    if (event.kind === 'http' && 'headers' in event && this.#style.showsHttp) {
      return Object.entries(event.headers).map(([name, value]) =>
        screen.paint.dim(escapeLine(`${name}: ${value}`)),
      );
    }
    const unanswered = leftOpen.filter(isUnanswered).slice(0, MAX_NAMED_UNANSWERED);
    return unanswered.map(({ request }) =>
      screen.paint.yellow(screen.say(msg`unanswered: ${callName(request)}`)),
    );
  }
}

export function colourOf(step: Step): 'yellow' | 'red' | 'cyan' | 'green' | 'magenta' | 'dim' {
  if (['noise', 'orphan', 'gap', 'cancellation'].includes(step.kind)) return 'yellow';
  if (isTrouble(step)) return 'red';
  if (step.kind === 'request') return 'cyan';
  if (step.kind === 'response') return 'green';
  return step.kind === 'notification' ? 'magenta' : 'dim';
}

export function arrowOf(event: TraceEvent): string {
  if (event.kind === 'http' && event.phase !== 'end') {
    return event.phase === 'request' || (event.phase === 'body' && event.from === 'client') ? '→' : '←';
  }
  if (event.kind !== 'frame') return '·';
  return event.from === 'client' ? '→' : '←';
}
