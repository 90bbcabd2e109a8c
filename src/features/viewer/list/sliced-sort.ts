/** How many rows are handled between two chances to stop. */
export const STEP = 2 ** 13;

/**
 * The places of `keys`, the lowest key first and equal ones in their order. It is a merge sort that can be put down
 * between its steps, because the built-in sort would hold up every other request for as long as it takes.
 */
export function* placesInOrder(keys: Float64Array): Generator<void, Int32Array<ArrayBuffer>> {
  const { length } = keys;
  let from = new Int32Array(length).map((_, place) => place);
  let to = new Int32Array(length);
  for (let width = 1; width < length; width *= 2) {
    for (let start = 0; start < length; start += 2 * width) {
      merge(keys, from, to, start, Math.min(start + width, length), Math.min(start + 2 * width, length));
      if (start % STEP === 0) yield;
    }
    [from, to] = [to, from];
  }
  return from;
}

function merge(
  keys: Float64Array,
  from: Int32Array,
  to: Int32Array,
  start: number,
  middle: number,
  end: number,
): void {
  for (let at = start, left = start, right = middle; at < end; at++) {
    const takesLeft =
      right === end || (left < middle && (keys[from[left] ?? 0] ?? 0) <= (keys[from[right] ?? 0] ?? 0));
    to[at] = from[takesLeft ? left++ : right++] ?? 0;
  }
}
