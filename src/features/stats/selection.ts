import { asNumber, at } from '../../core/base/json.ts';
import { durationOf, factsOf } from '../../core/trace/filter/call-facts.ts';
import { type CallFacts, type Filter, matches, matchesWithoutText } from '../../core/trace/filter/filter.ts';
import { isFailure, type JoinedCall } from '../../core/trace/joined-calls.ts';
import type { ServerUsage } from './server-usage.ts';

/** A call is judged whole: by its first request, and by its final answer. */
export function selectsCall(filter: Filter, call: JoinedCall, server: ServerUsage): boolean {
  if (filter.terms.length === 0) return true;
  const { first, last, outcome, answer, latencyMs } = call;
  const facts = { ...factsOf(first), ...namesOf(server) };
  if (last === first) return matches(filter, facts);
  const ending = factsOf(last);
  return matches(filter, {
    ...facts,
    status: outcome === 'result' ? 'ok' : outcome,
    isError: isFailure(call),
    httpStatus: ending.httpStatus,
    errorCode: asNumber(at(answer?.error, 'code')),
    durationMs: latencyMs ?? durationOf(last),
    size: (facts.size ?? 0) + (ending.size ?? 0),
    texts: () => [...facts.texts(), ...ending.texts()],
  });
}

export function selectsServer({ terms }: Filter, server: ServerUsage): boolean {
  return matchesWithoutText(
    { terms: terms.filter(({ key }) => key === 'server') },
    { ...namesOf(server), isError: false },
  );
}

/** A tool that was never called has only its name to be selected by. */
export function selectsTool({ terms }: Filter, tool: string): boolean {
  return matches(
    { terms: terms.filter(({ key }) => key !== 'server') },
    { tool, method: 'tools/call', isError: false, texts: () => [tool] },
  );
}

function namesOf({ name, fallbackName, ownName }: ServerUsage): Pick<CallFacts, 'server' | 'serverInfoName'> {
  return { server: name ?? fallbackName, serverInfoName: ownName };
}
