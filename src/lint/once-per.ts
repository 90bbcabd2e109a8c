/** Lets all the rules of a run share one preparation of their subject. */
export function oncePer<Key extends object, Value>(prepare: (key: Key) => Value): (key: Key) => Value {
  const prepared = new WeakMap<Key, Value>();
  return (key) => {
    const value = prepared.get(key) ?? prepare(key);
    prepared.set(key, value);
    return value;
  };
}
