import type { Message } from '../../../core/protocol/message.ts';
import type { Framed, Stamp } from '../../../core/trace/event.ts';
import { decodeEvent } from '../../../core/trace/recording/decode-event.ts';
import { encodeEvent } from '../../../core/trace/recording/encode-event.ts';
import { PendingBytes } from '../../../core/trace/recording/pending-bytes.ts';
import type { Position } from '../recorded-exchange.ts';
import { Column } from './column.ts';
import type { RecordingFile } from './recording-file.ts';

const GIGABYTE = 2 ** 30;

type FrameEvent = Stamp & Framed;

export interface StoredMessage<T extends Message> {
  readonly message: T;
  readonly position: Position;
}

/** Numbers a recording's messages from 1, and reads each again by that number, which is its `order`. */
export class MessageStore {
  readonly #file: RecordingFile | undefined;
  /** The lines themselves, where there is no file to read them from. */
  readonly #lines: string[] = [];
  readonly #encoded = new PendingBytes();
  /** A byte offset in the file, or else an index into `#lines`, as whole gigabytes and the rest. */
  readonly #startGigabytes = new Column();
  readonly #startBytes = new Column();
  readonly #lengths = new Column();
  readonly #indexesInBatch = new Column();
  #count = 0;
  #lineStart = 0;
  #lineLength = 0;
  /** A batch is decoded once for all its messages. */
  #lastBatch: { readonly start: number; readonly event: FrameEvent } | undefined;

  constructor(file?: RecordingFile) {
    this.#file = file;
  }

  get count(): number {
    return this.#count;
  }

  /** Says where in the file the next event stands. */
  noteLine(start: number, length: number): void {
    this.#lineStart = start;
    this.#lineLength = length;
  }

  /** Adds the messages of a frame, and returns the number of the first. */
  add(event: FrameEvent): number {
    const first = this.#count + 1;
    const { length } = event.frame.messages;
    if (!this.#file && length > 0) {
      encodeEvent(event, this.#encoded);
      const bytes = this.#encoded.take();
      this.noteLine(this.#lines.push(bytes.toString()) - 1, bytes.length);
      this.#encoded.reuse();
    }
    for (let index = 0; index < length; index++) {
      if (this.#lineStart >= GIGABYTE)
        this.#startGigabytes.set(first + index, Math.floor(this.#lineStart / GIGABYTE));
      this.#startBytes.set(first + index, this.#lineStart % GIGABYTE);
      this.#lengths.set(first + index, this.#lineLength);
      if (index > 0) this.#indexesInBatch.set(first + index, index);
    }
    this.#count += length;
    return first;
  }

  byteLength(order: number): number {
    return this.#lengths.get(order);
  }

  read<Kind extends Message['kind']>(order: number, kind: Kind): StoredMessage<Message & { kind: Kind }> {
    const event = this.#eventOf(order);
    const message = event?.frame.messages[this.#indexesInBatch.get(order)];
    if (!event || !message || !isOfKind(message, kind)) throw new Error(`Message ${order} is no ${kind}.`);
    return { message, position: { order, t: event.t } };
  }

  #eventOf(order: number): FrameEvent | undefined {
    const start = this.#startGigabytes.get(order) * GIGABYTE + this.#startBytes.get(order);
    if (this.#lastBatch?.start === start) return this.#lastBatch.event;
    const line = this.#file?.readAgain(start, this.#lengths.get(order)).toString() ?? this.#lines[start];
    const event = decodeEvent(line?.trim() ?? '');
    if (event?.kind !== 'frame') return undefined;
    if (event.frame.messages.length > 1) this.#lastBatch = { start, event };
    return event;
  }
}

function isOfKind<Kind extends Message['kind']>(
  message: Message,
  kind: Kind,
): message is Message & { kind: Kind } {
  return message.kind === kind;
}
