import * as z from 'zod/mini';
import { tryParseJson } from '../../../../core/base/json-parse.ts';
import { msg } from '../../../../core/base/text.ts';
import { type Message, toMessage } from '../../../../core/protocol/message.ts';
import { sensibleMs } from '../../../../features/export/wall-clock.ts';
import { type InlineRow, type InlineStep, rowsIn, stepsIn } from '../../../../features/viewer/inline-data.ts';
import { type Rows, rowKey } from '../../../../features/viewer/list/rows.ts';
import { urlIn, wordsOf } from '../../../../features/viewer/row-words.ts';
import {
  type Detail,
  type ExportFacts,
  type KnownServer,
  type Row,
  type RowFacts,
  RowStep,
} from '../../../../features/viewer/shapes.ts';
import { RequestError } from '../../api/request.ts';

const Step = z.extend(z.omit(RowStep, { afterMs: true }), { at: z.number() });
const MESSAGE_KINDS = ['request', 'notification', 'cancellation', 'response', 'orphan'];

/** The rows of an export. A step is read when it is asked for. */
export class InlineRows implements Rows {
  readonly id: string;
  readonly count: number;
  readonly changeCount: number;
  readonly #shared: Pick<ExportFacts, 'traits' | 'peers'>;
  readonly #rows: readonly InlineRow[];
  readonly #steps: readonly (() => unknown)[];

  constructor(facts: ExportFacts, markup: string) {
    this.id = facts.session.id;
    this.#shared = facts;
    this.#rows = rowsIn(markup);
    this.#steps = stepsIn(markup);
    this.count = this.#rows.length;
    this.changeCount = this.count;
  }

  changedRow(change: number): number {
    return change;
  }

  start(row: number): number {
    return itemAt(this.#rows, row).start;
  }

  facts(row: number): RowFacts {
    const { traits, peer, start, durationMs, size } = itemAt(this.#rows, row);
    const { name, serverInfoName } = itemAt(this.#shared.peers, peer);
    return { ...itemAt(this.#shared.traits, traits), server: name, serverInfoName, start, durationMs, size };
  }

  describe(row: number): Row {
    const { opener, nested } = itemAt(this.#rows, row);
    const facts = this.facts(row);
    const first = this.#step(opener);
    const answer = () =>
      messageIn(this.#stepsOf(row).find(({ role }) => role === 'answer' || role === 'task'));
    return {
      ...facts,
      ...wordsOf(facts, { ...first, message: messageIn(first) }, answer),
      key: rowKey(this.id, row),
      label: facts.kind === 'call' ? undefined : first.label,
      nested,
    };
  }

  servers(): KnownServer[] {
    const peers = this.#rows.map(({ peer }) => itemAt(this.#shared.peers, peer));
    const names = new Map(peers.map(({ address, name }) => [address, name]));
    return [...names].map(([address, name = address]) => ({ name, server: address, address, tools: [] }));
  }

  texts(row: number): string[] {
    // Of HTTP, the filter looks at the URL and at a body that is no message.
    return this.#stepsOf(row).flatMap(({ phase = 'body', text }) =>
      phase === 'body' ? text : phase === 'request' ? urlIn(text) : [],
    );
  }

  detail(row: number): Detail {
    const { peer, start } = itemAt(this.#rows, row);
    const steps = this.#stepsOf(row).map(({ at, ...step }) => ({
      ...step,
      afterMs: sensibleMs(at / 1000 - start),
    }));
    return {
      row: this.describe(row),
      peer: itemAt(this.#shared.peers, peer),
      steps,
      omitted: 0,
      resends: [],
    };
  }

  #stepsOf(row: number): InlineStep[] {
    return itemAt(this.#rows, row).steps.map((step) => this.#step(step));
  }

  #step(step: number): InlineStep {
    return Step.parse(itemAt(this.#steps, step)());
  }
}

function itemAt<Item>(items: readonly Item[], index: number): Item {
  const item = items[index];
  if (item === undefined) throw new RequestError(msg`There is no such call.`);
  return item;
}

function messageIn(step: InlineStep | undefined): Message | undefined {
  // Trimming removes a byte order mark.
  return step && MESSAGE_KINDS.includes(step.kind)
    ? toMessage(tryParseJson(step.text.trim()), step.text)
    : undefined;
}
