import type { Json } from '../../core/base/json.ts';
import { learnSecrets } from '../../core/redaction/clean-recording.ts';
import { EventRedactor } from '../../core/redaction/event-redactor.ts';
import { unkeyedHash } from '../../core/trace/secret-hash.ts';
import { type Conversation, ConversationReader } from '../../features/scenario/export/conversation.ts';
import { type ExportedScenario, scenarioOf } from '../../features/scenario/export/export-scenario.ts';
import { textOf, typedValue } from '../../features/scenario/format/template.ts';
import type { GivenVariables } from '../../features/scenario/format/variables.ts';
import { BadLines, Reading } from '../recordings/reading.ts';
import type { Runtime } from '../runtime.ts';

/** A recording as a scenario, without its secrets. Each given value becomes a variable wherever it stands. */
export async function exportScenario(
  runtime: Runtime,
  path: string,
  { typed = new Map(), values = new Map() }: GivenVariables = {},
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
  const [conversation] = await readConversations(runtime, path, () => '');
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
): Promise<Conversation[]> {
  const reading = new Reading(runtime, path, { passes: 2 });
  await learnSecrets(reading, runtime.redactor);
  const events = new EventRedactor(runtime.redactor);
  const readers = new Map<string, ConversationReader>();
  await reading.read({
    event(event) {
      const reader = readers.get(groupOf(event.conn)) ?? new ConversationReader();
      readers.set(groupOf(event.conn), reader);
      reader.add(events.redact(event));
    },
    badLine: new BadLines(runtime, path).report,
  });
  // A client may probe for the era on a connection of its own.
  return [...readers.values()]
    .filter(({ hasRequests }) => hasRequests || readers.size === 1)
    .map((reader) => reader.finish(path));
}
