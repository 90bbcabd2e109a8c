import type { ConnectOptions, Observer } from '../../app/servers/open-server.ts';
import { msg } from '../../core/base/text.ts';
import { VERSIONS } from '../../core/protocol/era.ts';
import { LiveView } from '../view/live-view.ts';
import { answering } from './answer-flags.ts';
import type { Context } from './context.ts';
import { oneOf, optional, positiveNumber, toggle, withDefault } from './flag.ts';
import { serverSettings } from './operands.ts';
import { personAtTerminal } from './person.ts';
import { quietServerFlag, SERVER_FLAGS } from './server-flags.ts';
import { ServerLog } from './server-log.ts';
import { quietFlag } from './view-flags.ts';

export const timeoutFlag = withDefault(
  '--timeout <seconds>',
  msg`how long to wait for each answer`,
  positiveNumber(msg`seconds`),
  '30',
);
export const versionFlag = optional(
  '--protocol-version <revision>',
  msg`speak only this revision, such as 2025-11-25`,
  oneOf(VERSIONS),
);
export const traceFlag = toggle('--trace', msg`show every frame, status and header on stderr, redacted`);

/** What every command takes that connects as a client. */
export const CLIENT_FLAGS = [timeoutFlag, versionFlag, traceFlag, ...SERVER_FLAGS];

/** What the flags say about connecting. `asksPerson` lets the server's requests for input reach the terminal. */
export function connectOptions(context: Context, asksPerson = false): ConnectOptions {
  return {
    ...serverSettings(context),
    ...answering(context, asksPerson),
    timeoutMs: context.get(timeoutFlag) * 1000,
    protocolVersion: context.get(versionFlag),
    person: context.isInteractive ? personAtTerminal(context) : undefined,
    observe: (isQuiet) =>
      observerFor(context, isQuiet || context.get(quietServerFlag) || context.get(quietFlag)),
  };
}

/** The view that --trace asks for, or else the server's stderr. */
function observerFor(context: Context, isQuiet: boolean): Observer | undefined {
  if (!context.get(traceFlag)) return isQuiet ? undefined : new ServerLog(context.err);
  return new LiveView(context.err, {
    detail: 'frame',
    isFull: true,
    showsHttp: true,
    shows: ({ kind }) => !(isQuiet && kind === 'stderr'),
  });
}
