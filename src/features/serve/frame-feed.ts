import { shorten } from '../../core/base/text.ts';
import type { Sink } from '../../core/trace/sink.ts';
import type { Events } from './events.ts';

const MAX_FRAME_TEXT_LENGTH = 65_536;
const MAX_KEPT_CHARACTERS = 32 * 2 ** 20;

/** Puts raw frames on the event stream. It cuts long ones there, and keeps the latest of those whole. */
export class FrameFeed {
  readonly #events: Events;
  readonly #long = new Map<string, string>();
  #size = 0;

  constructor(events: Events) {
    this.#events = events;
  }

  sinkFor(sessionId: string): Sink {
    return {
      write: (event) => {
        if (event.kind !== 'frame') return;
        const { from, frame } = event;
        this.#events.emit('frame', sessionId, () => {
          const text = shorten(frame.text, MAX_FRAME_TEXT_LENGTH);
          const id = text === frame.text ? undefined : this.#keep(frame.text);
          return { from, bytes: frame.bytes.length, text, frame_id: id };
        });
      },
    };
  }

  wholeText(id: string): string | undefined {
    return this.#long.get(id);
  }

  #keep(text: string): string {
    const id = crypto.randomUUID();
    if (text.length > MAX_KEPT_CHARACTERS) return id;
    this.#long.set(id, text);
    this.#size += text.length;
    for (const [oldest, { length }] of this.#long) {
      if (this.#size <= MAX_KEPT_CHARACTERS) break;
      this.#long.delete(oldest);
      this.#size -= length;
    }
    return id;
  }
}
