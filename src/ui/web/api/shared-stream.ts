import { readStream } from './read-stream.ts';
import { authorization } from './token.ts';

const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 3000;
const PING_MS = 3000;

export interface StreamListener {
  onEvent(data: string): void;
  /** `live` comes whenever the stream begins anew, which it also does when another tab is opened or closed. */
  onConnection(state: 'live' | 'lost' | 'locked'): void;
}

/** `rank` names the connection that a message is about. A newer one ranks higher. */
type Message =
  | { readonly kind: 'alive' | 'ping' | 'closed'; readonly rank: number }
  | { readonly kind: 'event'; readonly rank: number; readonly data: string };

/**
 * Follows server-sent events, and reconnects. A browser opens only six connections to a host, so six tabs with a
 * stream each could send nothing more. Here the tab that connected last passes its events on, and the others close
 * their connections. Only tabs with the same URL and token share, so the URL must not depend on what a tab shows.
 */
export class SharedStream {
  readonly #url: string;
  readonly #listener: StreamListener;
  #role: 'idle' | 'connecting' | 'leading' | 'following' = 'idle';
  #rank = 0;
  #channel: BroadcastChannel | undefined;
  #attempt: AbortController | undefined;
  #timer: number | undefined;
  #retryMs = FIRST_RETRY_MS;
  #isPingUnanswered = false;

  constructor(url: string, listener: StreamListener) {
    this.#url = url;
    this.#listener = listener;
    // A page that is left or frozen can pass nothing on. Its timer runs only if it is ever resumed.
    const suspend = (): void => {
      if (this.#role === 'leading') this.#retryIn(FIRST_RETRY_MS);
    };
    addEventListener('pagehide', suspend);
    document.addEventListener('freeze', suspend);
  }

  /** Connects afresh, with the token as it is now. Resolves when this tab's own connection has ended. */
  async start(): Promise<void> {
    this.stop();
    const attempt = new AbortController();
    this.#attempt = attempt;
    this.#role = 'connecting';
    this.#channel = new BroadcastChannel(JSON.stringify([this.#url, authorization()]));
    this.#channel.onmessage = ({ data }: MessageEvent<Message>) => this.#receive(data);
    const status = await readStream(this.#url, attempt, {
      onOpen: () => this.#lead(),
      onEvent: (data) => {
        this.#retryMs = FIRST_RETRY_MS;
        this.#post({ kind: 'event', rank: this.#rank, data });
        this.#listener.onEvent(data);
      },
    }).catch(() => undefined);
    if (this.#attempt !== attempt) return;
    if (status === 401) this.stop();
    else this.#retryIn(this.#retryMs);
    this.#retryMs = Math.min(this.#retryMs * 2, MAX_RETRY_MS);
    this.#listener.onConnection(status === 401 ? 'locked' : 'lost');
  }

  stop(): void {
    if (this.#role === 'leading') this.#post({ kind: 'closed', rank: this.#rank });
    this.#disconnect();
    this.#role = 'idle';
    this.#channel?.close();
    this.#channel = undefined;
  }

  #disconnect(): void {
    clearTimeout(this.#timer);
    this.#attempt?.abort();
    this.#attempt = undefined;
  }

  #retryIn(ms: number): void {
    this.stop();
    this.#timer = setTimeout(() => this.start(), ms);
  }

  #lead(): void {
    this.#role = 'leading';
    // The fraction decides between tabs that connect in the same millisecond.
    this.#rank = Math.max(Date.now(), this.#rank + 1) + Math.random();
    this.#post({ kind: 'alive', rank: this.#rank });
    this.#listener.onConnection('live');
  }

  #receive(message: Message): void {
    const { kind, rank } = message;
    if (rank < this.#rank) return;
    const isNewer = rank > this.#rank;
    this.#rank = rank;
    // A tab that is connecting has missed the start of this stream, and will soon take over with its own.
    if (this.#role === 'connecting') return;
    if (isNewer) this.#follow();
    if (kind === 'ping') {
      if (this.#role === 'leading') this.#post({ kind: 'alive', rank });
    } else if (kind === 'closed') void this.start();
    else {
      this.#isPingUnanswered = false;
      if (message.kind === 'event') this.#listener.onEvent(message.data);
    }
  }

  #follow(): void {
    this.#disconnect();
    this.#role = 'following';
    this.#isPingUnanswered = false;
    this.#pingLater();
    this.#listener.onConnection('live');
  }

  /** A tab that crashes cannot say so. */
  #pingLater(): void {
    this.#timer = setTimeout(() => {
      if (this.#isPingUnanswered) return void this.start();
      this.#isPingUnanswered = true;
      this.#post({ kind: 'ping', rank: this.#rank });
      this.#pingLater();
    }, PING_MS);
  }

  #post(message: Message): void {
    this.#channel?.postMessage(message);
  }
}
