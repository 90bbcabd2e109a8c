import { nodeCrypto } from '../base/lazy-modules.ts';

/** A shorter secret could be guessed, so its hash is keyed. */
const MIN_UNKEYED_LENGTH = 20;

/** Gives the key for short secrets. It is asked only when one turns up, and never enters a recording. */
export type KeySource = () => Uint8Array;

export function secretHash(secret: string, key: KeySource): string {
  if (secret.length >= MIN_UNKEYED_LENGTH) return unkeyedHash(secret);
  return nodeCrypto().createHmac('sha256', key()).update(secret).digest('hex').slice(0, 8);
}

/** mcp-cassette hashes short secrets this way too. */
export function unkeyedHash(secret: string): string {
  return nodeCrypto().hash('sha256', secret).slice(0, 8);
}
