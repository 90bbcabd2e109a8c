import type { Failure } from '../../core/base/failure.ts';
import { english, msg } from '../../core/base/text.ts';
import { pause } from '../../core/base/timers.ts';
import type { Frame } from '../../core/protocol/frame.ts';
import type { Client } from '../../net/client/client.ts';
import { ServerEnded } from '../../net/transport/link.ts';
import type { Server } from '../../net/transport/server-address.ts';
import { type Fault, LATE_MS } from './fault.ts';

export function exitFault(reason: Failure, isAfterAnswer: boolean): Fault {
  const evidence = reason.details
    .map((detail) => english(detail))
    .filter((line) => !/^(?:command|folder):/.test(line))
    .join('\n');
  if (!(reason instanceof ServerEnded) || !isAfterAnswer)
    return { rule: 'fuzz.exit', message: reason.text, evidence };
  const [how = 0] = reason.text.values;
  const message =
    typeof how === 'number'
      ? msg`The server exits with code ${how} just after it has answered.`
      : msg`The server is killed by ${how} just after it has answered.`;
  return { rule: 'fuzz.exit', message, evidence };
}

/** Waits to see whether the server ends just after its answer. */
export async function lateExit({ connection, options }: Client): Promise<Fault | undefined> {
  const lost = await Promise.race([connection.lost, pause(LATE_MS, options.signal)]);
  return lost ? exitFault(lost, true) : undefined;
}

export function noiseFault(strays: readonly Frame[]): Fault | undefined {
  const noise = strays.find(({ messages }) => messages.length === 0);
  return (
    noise && {
      rule: 'fuzz.stdout-noise',
      message: msg`The server writes a line to stdout that is no MCP message.`,
      evidence: noise.text,
    }
  );
}

/** Python holds back what a tool prints until its buffer is full, by when another call would get the blame. */
export function withUnbufferedOutput(server: Server): Server {
  if (server.kind !== 'stdio') return server;
  return { ...server, launch: { ...server.launch, env: { PYTHONUNBUFFERED: '1', ...server.launch.env } } };
}
