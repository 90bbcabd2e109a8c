import { extended } from '../../core/base/extended.ts';
import type { JsonObject } from '../../core/base/json.ts';
import type { Frame } from '../../core/protocol/frame.ts';
import { cancelledId, targetOf } from '../../core/protocol/message.ts';
import { isTrouble, outcomeAt, type Step } from '../../core/trace/steps.ts';
import type { Summary } from '../../core/trace/summary.ts';

/** A step for programs: its place, its event's fields, and what pairing derived. */
export function stepJson(step: Step, place?: JsonObject): JsonObject {
  const { kind, event, message, call } = step;
  const named = call?.request ?? (message?.kind === 'response' ? undefined : message);
  const derived = {
    frame: undefined,
    kind,
    method: event.kind === 'http' && event.phase === 'request' ? event.method : named?.method,
    tool: named?.method === 'tools/call' ? targetOf(named) : undefined,
    id: call?.request.id ?? (message?.kind === 'notification' ? cancelledId(message) : message?.id),
    latencyMs: kind === 'response' ? call?.latencyMs : undefined,
    outcome: outcomeAt(step),
    isError: isTrouble(step) || undefined,
    message: message?.body,
  };
  const fields = Object.assign({}, place, event, derived);
  return event.kind === 'frame' && !message ? extended(fields, noiseFields(event.frame)) : fields;
}

function noiseFields(frame: Frame): JsonObject {
  return frame.isUtf8 ? { text: frame.text } : { base64: frame.bytes.toString('base64') };
}

export function summaryJson({ server, protocolVersion, counts, outcomes, rows }: Summary): JsonObject {
  const calls = rows.map(({ method, tool, calls, errors, latencies }) => ({
    method,
    tool,
    calls,
    errors,
    p50Ms: latencies.percentile(50),
    p95Ms: latencies.percentile(95),
    maxMs: latencies.percentile(100),
  }));
  return { server, protocolVersion, ...counts, outcomes, calls };
}
