interface Entry<Key, Value> {
  readonly key: Key;
  value: Value;
  weight: number;
  older: Entry<Key, Value> | undefined;
  newer: Entry<Key, Value> | undefined;
}

/** A map of bounded weight, which forgets the entries that were set longest ago. */
export class BoundedMap<Key, Value> {
  readonly #entries = new Map<Key, Entry<Key, Value>>();
  readonly #onForget: ((value: Value) => void) | undefined;
  /** The order is a linked list, because a `Map` finds its first entry only by passing all that were deleted. */
  #oldest: Entry<Key, Value> | undefined;
  #newest: Entry<Key, Value> | undefined;
  #room: number;
  /** Once an entry has been forgotten, the absence of a key proves nothing. */
  hasForgotten = false;

  constructor(capacity: number, onForget?: (value: Value) => void) {
    this.#room = capacity;
    this.#onForget = onForget;
  }

  get(key: Key): Value | undefined {
    return this.#entries.get(key)?.value;
  }

  /** The oldest first. */
  values(): Value[] {
    const values: Value[] = [];
    for (let entry = this.#oldest; entry; entry = entry.newer) values.push(entry.value);
    return values;
  }

  set(key: Key, value: Value, weight = 1): Value {
    let entry = this.#entries.get(key);
    if (entry) {
      this.#unlink(entry);
      entry.value = value;
      entry.weight = weight;
    } else {
      entry = { key, value, weight, older: undefined, newer: undefined };
      this.#entries.set(key, entry);
    }
    this.#append(entry);
    while (this.#room < 0 && this.#oldest) {
      const oldest = this.#oldest;
      this.delete(oldest.key);
      this.hasForgotten = true;
      this.#onForget?.(oldest.value);
    }
    return value;
  }

  delete(key: Key): void {
    const entry = this.#entries.get(key);
    if (!entry) return;
    this.#entries.delete(key);
    this.#unlink(entry);
  }

  #append(entry: Entry<Key, Value>): void {
    entry.older = this.#newest;
    if (this.#newest) this.#newest.newer = entry;
    else this.#oldest = entry;
    this.#newest = entry;
    this.#room -= entry.weight;
  }

  #unlink(entry: Entry<Key, Value>): void {
    const { older, newer } = entry;
    if (older) older.newer = newer;
    else this.#oldest = newer;
    if (newer) newer.older = older;
    else this.#newest = older;
    entry.older = undefined;
    entry.newer = undefined;
    this.#room += entry.weight;
  }
}
