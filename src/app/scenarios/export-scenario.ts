import { Failure } from '../../core/base/failure.ts';
import type { Json } from '../../core/base/json.ts';
import { msg } from '../../core/base/text.ts';
import { LISTS } from '../../core/protocol/methods.ts';
import { unkeyedHash } from '../../core/trace/secret-hash.ts';
import { type Conversation, ConversationReader } from '../../features/scenario/export/conversation.ts';
import { type ExportedScenario, scenarioOf } from '../../features/scenario/export/export-scenario.ts';
import { textOf, typedValue } from '../../features/scenario/format/template.ts';
import type { GivenVariables } from '../../features/scenario/format/variables.ts';
import { type ExportReading, type ExportVisitor, readForExport } from '../recordings/read-for-export.ts';
import type { Runtime } from '../runtime.ts';

/** A scenario takes its era, its roots and its contract from these, whichever calls it keeps. */
const SETTING = [
  'initialize',
  'notifications/initialized',
  'server/discover',
  'roots/list',
  ...LISTS.map(({ method }) => method),
];

/** A recording as a scenario, without its secrets. Each given value becomes a variable wherever it stands. */
export async function exportScenario(
  runtime: Runtime,
  path: string,
  { typed = new Map(), values = new Map() }: GivenVariables = {},
  select?: ExportReading['select'],
): Promise<ExportedScenario> {
  const { redactor, host } = runtime;
  const variables = new Map<string, Json>([
    ...[...typed].map(([name, text]) => [name, typedValue(text)] as const),
    ...values,
  ]);
  const secretNames = new Map(
    [...variables].flatMap(([name, value]) =>
      [redactor.hash(textOf(value)), unkeyedHash(textOf(value))].map((hash) => [hash, name]),
    ),
  );
  const [conversation] = await readConversations(runtime, path, () => '', select);
  return scenarioOf(conversation ?? new ConversationReader().finish(path), path, {
    variables,
    secretNames,
    platform: host.platform,
  });
}

/** Reads a recording without its secrets. Connections for which `groupOf` gives the same make one conversation. */
export async function readConversations(
  runtime: Runtime,
  path: string,
  groupOf: (conn: string) => string,
  select?: ExportReading['select'],
): Promise<Conversation[]> {
  const readers = new Map<string, ConversationReader>();
  const event: ExportVisitor['event'] = (each, _line, isSelected) => {
    const reader = readers.get(groupOf(each.conn)) ?? new ConversationReader();
    readers.set(groupOf(each.conn), reader);
    if (isSelected || each.kind !== 'frame') reader.add(each);
  };
  const { matchesNoCall } = await readForExport(
    runtime,
    path,
    { event },
    { select: select && { ...select, alwaysMethods: SETTING } },
  );
  if (matchesNoCall)
    throw new Failure('input', msg`No call of ${path} matches the filter, so there is no step to write.`, {
      hint: msg`mcptap show --filter shows what a filter selects.`,
    });
  // A client may probe for the era on a connection of its own.
  return [...readers.values()]
    .filter(({ hasRequests }) => hasRequests || readers.size === 1)
    .map((reader) => reader.finish(path));
}
