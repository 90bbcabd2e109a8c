/** Finds the typed text anywhere, in any case. */
export function patternOf(filter: string): RegExp {
  return new RegExp(filter.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i');
}
