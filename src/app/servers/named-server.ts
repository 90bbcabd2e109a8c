import { Failure } from '../../core/base/failure.ts';
import { asString } from '../../core/base/json.ts';
import { msg } from '../../core/base/text.ts';
import { type Inspection, inspect } from '../../features/client-configs/entries/inspect.ts';
import { maskWords } from '../../features/client-configs/entries/masking.ts';
import { learnSecretsOf } from '../../features/client-configs/entries/secrets.ts';
import type { ServerEntry } from '../../features/client-configs/entries/server-entry.ts';
import { type Issue, isBlocking } from '../../features/client-configs/issue.ts';
import type { Server } from '../../net/transport/server-address.ts';
import { expectCurrentFolder } from '../current-folder.ts';
import type { Runtime } from '../runtime.ts';
import { localServer, remoteServer } from './build-server.ts';
import { entryNamed, machineOf } from './configured-entries.ts';
import { requireTrustInEntry } from './require-trust.ts';
import type { ServerSettings } from './server-settings.ts';

/** The server that `@name` stands for. The settings add to what its entry says. */
export async function namedServer(runtime: Runtime, name: string, settings: ServerSettings): Promise<Server> {
  expectCurrentFolder(runtime.host);
  // The name may stand in the broken file, and a client's server of that name would be the wrong one.
  if (runtime.configFailure && !name.includes(':')) throw runtime.configFailure.error;
  const inspection = inspectEntry(runtime, await entryNamed(runtime, name), settings);
  const { entry, issues } = inspection;
  const [obstacle, ...more] = obstaclesOf(inspection);
  if (obstacle) {
    throw new Failure(
      'usage',
      msg`@${name} cannot be used, so nothing was started or sent. ${obstacle.message}`,
      {
        details: [...more.map(({ message }) => message), msg`file: ${entry.file.path}`],
        hint: obstacle.hint,
      },
    );
  }
  const server = await trustedServer(runtime, inspection, settings);
  if (entry.whyOff) runtime.note(msg`${entry.client.name} does not start @${name}. ${entry.whyOff}`);
  for (const { kind, message } of issues)
    if (kind === 'unexpanded-variable' || kind === 'unsupported') runtime.note(msg`@${name}: ${message}`);
  return { ...server, name: entry.name };
}

/** The settings also supply the entry's variables. What they replace can have no issue. */
export function inspectEntry(runtime: Runtime, entry: ServerEntry, settings: ServerSettings): Inspection {
  const machine = machineOf(runtime);
  const { env = {}, headers = [], bearerVariable } = settings;
  const inspection = inspect(entry, { ...machine, env: { ...machine.env, ...env } });
  const replaced = [
    ...Object.keys(env).map((name) => `env.${name}`),
    ...headers.map(([name]) => `headers.${name.trim()}`),
    ...(bearerVariable !== undefined ? ['headers.authorization'] : []),
  ].map((field) => field.toLowerCase());
  learnSecretsOf(inspection, runtime.redactor);
  return {
    ...inspection,
    issues: inspection.issues.filter(({ field = '' }) => !replaced.includes(field.toLowerCase())),
  };
}

/** What keeps mcptap itself from trying. A program that is missing is better explained by the attempt. */
export function obstaclesOf({ issues, url }: Inspection): Issue[] {
  return issues.filter(isBlocking).filter(({ kind, stopsClientOnly }) => {
    // A placeholder is never sent as a credential, but a local server gets what its client would give it.
    if (kind === 'unexpanded-variable') return url !== undefined;
    return kind !== 'missing-file' && !stopsClientOnly;
  });
}

export async function trustedServer(
  runtime: Runtime,
  inspection: Inspection,
  settings: ServerSettings,
): Promise<Server> {
  await requireTrustInEntry(runtime, inspection, settings);
  const { entry, words, env, cwd, url, headers, login } = inspection;
  const protocolVersion = entry.client.id === 'mcptap' ? asString(entry.fields.protocolVersion) : undefined;
  if (url !== undefined)
    return { ...remoteServer(runtime, { url, headers }, settings), protocolVersion, login };
  const { projectVariable } = entry.client;
  const provided = projectVariable ? { [projectVariable]: entry.root } : {};
  const { launch } = localServer(
    runtime,
    { command: words, env: { ...provided, ...env }, cwd: cwd ?? entry.root },
    settings,
  );
  return {
    kind: 'stdio',
    launch: { ...launch, shownCommand: runtime.redactor.words(maskWords(words)) },
    protocolVersion,
  };
}
