import type { Request } from '../../../core/protocol/message.ts';

/** The ids of the requests that a reloading proxy makes for itself begin with this. */
export const OWN_ID = 'mcptap-reload-';

export function isOwnRequest({ id }: Pick<Request, 'id'>): boolean {
  return typeof id === 'string' && id.startsWith(OWN_ID);
}
