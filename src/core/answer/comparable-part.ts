import { isObject, type Json, without } from '../base/json.ts';
import { legacy } from '../protocol/era.ts';
import type { ResultOrError } from '../protocol/message.ts';

/** An answer without what differs by era, and without handles, which are new each time. */
export function comparablePart({ result = null, error }: ResultOrError): Json {
  if (error !== undefined || !isObject(result)) return error ?? result;
  return without(
    legacy.encodeResult('', result, { info: {}, capabilities: {} }),
    '_meta',
    'nextCursor',
    'requestState',
    'isError',
  );
}
