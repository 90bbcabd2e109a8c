import type { TraceEvent } from '../../core/trace/event.ts';
import { sensibleMs } from '../export/wall-clock.ts';
import { RowBuilder } from './index/row-builder.ts';
import type { IndexOptions } from './index/row-index.ts';
import { NONE, RowTable } from './index/row-table.ts';
import { roleOf, stepFacts } from './index/step-facts.ts';
import { wholeText } from './index/step-text.ts';
import { rowMarkup, stepMarkup } from './inline-data.ts';

/** Makes the markup of an export: of each step as it comes, and of the rows once they are whole. */
export class InlineWriter {
  readonly id: string;
  /** An entry's offset is the number of its event's first step. */
  readonly table = new RowTable();
  hasMessages = false;
  readonly #builder: RowBuilder;
  readonly #options: IndexOptions;
  #stepCount = 0;

  constructor(options: IndexOptions) {
    this.id = options.id;
    this.#options = options;
    this.#builder = new RowBuilder(this.table, options.nameOf);
  }

  /** The event must have passed a redactor. */
  add(event: TraceEvent, line: number): string {
    const { labelOf, translate } = this.#options;
    this.hasMessages ||= event.kind === 'frame';
    let markup = '';
    for (const { step, connection, number } of this.#builder.add(event, line, {
      offset: this.#stepCount,
      length: 1,
    })) {
      this.#stepCount++;
      const { kind, phase, from, isTrouble } = stepFacts(step);
      markup += stepMarkup({
        from,
        kind,
        phase,
        role: number === NONE ? undefined : roleOf(step, number, this.table),
        line,
        at: Math.round((connection.startedAt + sensibleMs(event.t)) * 1000),
        isTrouble,
        label: translate(labelOf(step)),
        text: wholeText(event, step.message),
      });
    }
    return markup;
  }

  /** Takes an event that a filter has left out, for what it says about its connection. */
  skip(event: TraceEvent): void {
    this.#builder.skip(event);
  }

  end(): void {
    this.#builder.setOver(true);
  }

  row(row: number): string {
    const { table } = this;
    const stepOf = (entry: number): number => {
      const { offset, part } = table.entry(entry);
      return offset + part;
    };
    const inline = {
      traits: table.traitsNumber(row),
      peer: table.peerNumber(row),
      start: table.start(row),
      durationMs: table.durationMs(row),
      size: table.size.get(row),
      nested: table.nested.get(row),
      opener: stepOf(table.opener(row)),
      steps: table.entriesOf(row).map(stepOf),
    };
    return rowMarkup(inline, table.traits(row).status);
  }
}
