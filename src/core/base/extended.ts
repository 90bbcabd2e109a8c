/** `{ ...base, ...more }` for what runs once a message. V8 takes ten times as long to add members to a spread copy. */
export function extended<Base extends object, const More extends object>(
  base: Base,
  more: More,
): Omit<Base, keyof More> & More {
  return Object.assign({}, base, more);
}
