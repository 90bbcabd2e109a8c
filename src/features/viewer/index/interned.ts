/** Values that many rows share, each kept once and known by its number. */
export class Interned<Value> {
  readonly #numbers = new Map<string, number>();
  readonly values: Value[] = [];

  get count(): number {
    return this.values.length;
  }

  numberOf(value: Value): number | undefined {
    return this.#numbers.get(JSON.stringify(value));
  }

  intern(value: Value): number {
    const key = JSON.stringify(value);
    const number = this.#numbers.get(key) ?? this.values.push(value) - 1;
    this.#numbers.set(key, number);
    return number;
  }

  at(number: number): Value {
    const value = this.values[number];
    if (value === undefined) throw new RangeError(`The index has no value ${number}.`);
    return value;
  }
}
