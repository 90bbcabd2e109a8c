import type { CallGroup } from '../../core/trace/filter/call-group.ts';
import { type CallFacts, type Filter, matches, matchesWithoutText } from '../../core/trace/filter/filter.ts';
import type { ServerUsage } from './server-usage.ts';

export function selectsCall(filter: Filter, group: CallGroup, server: ServerUsage): boolean {
  return matches(filter, { ...group, ...namesOf(server), texts: () => group.texts() });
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
