// Each of these takes milliseconds to load, and many runs never use it.
// Their callers are synchronous, so they cannot use import().

let crypto: typeof import('node:crypto') | undefined;

export function nodeCrypto(): typeof import('node:crypto') {
  const loaded = crypto ?? require('node:crypto');
  crypto = loaded;
  return loaded;
}

export function encodingSniffer(): typeof import('encoding-sniffer') {
  return require('encoding-sniffer');
}
