import { english, type Text } from '../../core/base/text.ts';
import { redactContract } from '../../core/contract/redact-contract.ts';
import type { Era } from '../../core/protocol/era.ts';
import { redacting } from '../../core/redaction/event-redactor.ts';
import type { Sink } from '../../core/trace/sink.ts';
import type { MonitoredServer } from '../../features/health/monitor.ts';
import { probe } from '../../features/health/probe.ts';
import type { HealthRecord } from '../../features/health/record.ts';
import type { Server } from '../../net/transport/server-address.ts';
import type { Runtime } from '../runtime.ts';
import { driftBetween } from '../verdicts/drift-between.ts';
import type { ConnectOptions } from './open-server.ts';
import { withClient } from './open-server.ts';

const MAX_NOTES = 20;

/** A server as the monitor needs it. Each probe is a new connection that shares nothing with the last. */
export function watchedServer(
  runtime: Runtime,
  server: Server,
  record: HealthRecord,
  options: ConnectOptions,
  spans?: Sink,
): MonitoredServer {
  const rawSink = spans && redacting(runtime.redactor, spans);
  const noted = new Set<string>();
  const noteOnce = (text: Text): void => {
    const wording = english(text, () => '');
    if (noted.has(wording) || noted.size >= MAX_NOTES) return;
    noted.add(wording);
    runtime.note(text);
  };
  // Staying in one era keeps the contracts comparable, and spares an old server the era probe.
  let preferredEra: Era | undefined;
  return {
    record,
    clean: runtime.clean,
    compare: (before, after) => driftBetween(runtime, before, after),
    probe: () =>
      probe((work) => {
        const unattended = {
          ...options,
          isQuiet: true,
          person: undefined,
          preferredEra,
          onTransportNote: noteOnce,
          rawSink,
        };
        return withClient(runtime, server, unattended, async (client) => {
          preferredEra = client.era;
          const up = await work(client);
          return { ...up, contract: redactContract(up.contract, runtime.redactor) };
        });
      }),
  };
}
