import { msg } from '../../core/base/text.ts';
import { anyText, optional, pair, repeatable, toggle } from './flag.ts';
import { LISTEN_FLAGS } from './listen-flags.ts';
import { OTLP_FLAGS } from './otlp-flags.ts';
import { SERVER_FLAGS } from './server-flags.ts';
import { freshFlag, noRedactFlag } from './view-flags.ts';

export const printConfigFlag = toggle(
  '--print-config',
  msg`print an entry for a client's config, and start nothing`,
);
export const nameFlag = optional(
  '--name <name>',
  msg`the server's name in the recording, for @NAME and server:NAME`,
  anyText,
);
export const reloadFlag = repeatable(
  '--reload <path>',
  msg`restart the server under its client when this file or folder changes; repeatable`,
  anyText,
);
export const routeFlag = repeatable(
  '--route </prefix=url>',
  msg`with --listen, send this path to that server; repeatable`,
  pair('=', '/prefix=URL'),
);
export const forwardCredentialsFlag = repeatable(
  '--forward-credentials </prefix>',
  msg`with several routes, pass Authorization and Cookie on to this one; repeatable`,
  anyText,
);

/** What `watch` and `record` share. */
export const PROXY_FLAGS = [
  nameFlag,
  freshFlag,
  noRedactFlag,
  printConfigFlag,
  ...SERVER_FLAGS,
  ...LISTEN_FLAGS,
  routeFlag,
  forwardCredentialsFlag,
  ...OTLP_FLAGS,
];
