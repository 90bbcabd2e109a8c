import { msg } from '../base/text.ts';
import { anyText, badValue, optional, type Parser, positiveNumber, repeatable, withDefault } from './flag.ts';

export interface Address {
  readonly host: string;
  readonly port: number;
}

const address: Parser<Address> = (text, flagName) => {
  const [, bracketed, plain, port] = /^(?:(?:\[([\da-f:.]+)\]|([^\s:/[\]]*)):)?(\d{1,5})$/i.exec(text) ?? [];
  if (port === undefined || Number(port) > 65_535) throw badValue(flagName, text, msg`a port or HOST:PORT`);
  return { host: bracketed || plain || '127.0.0.1', port: Number(port) };
};

export const listenFlag = optional(
  '--listen <[host:]port>',
  msg`serve HTTP at /mcp instead of stdio; the host is 127.0.0.1 unless given`,
  address,
);
export const allowHostFlag = repeatable(
  '--allow-host <name>',
  msg`accept this Host header too; repeatable`,
  anyText,
);
export const allowOriginFlag = repeatable(
  '--allow-origin <origin>',
  msg`accept requests from this web origin too; repeatable`,
  anyText,
);
export const maxBodyFlag = withDefault(
  '--max-body <MB>',
  msg`refuse larger request bodies`,
  positiveNumber(msg`megabytes`),
  '64',
);

export const LISTEN_FLAGS = [listenFlag, allowHostFlag, allowOriginFlag, maxBodyFlag];
