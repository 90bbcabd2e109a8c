import { resolve } from 'node:path';
import { parseJson } from '../../core/base/json-parse.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { english, msg } from '../../core/base/text.ts';
import { formatDuration } from '../../core/base/units.ts';
import { runRules } from '../../core/report/report.ts';
import type { ClientSpec } from '../../features/client-configs/clients/client-spec.ts';
import { CLIENTS } from '../../features/client-configs/clients/clients.ts';
import type { Inspection } from '../../features/client-configs/entries/inspect.ts';
import { maskWords } from '../../features/client-configs/entries/masking.ts';
import { learnSecretsOf, valueScrubber } from '../../features/client-configs/entries/secrets.ts';
import type { ServerCommand } from '../../features/preflight/conditions.ts';
import { clientConditions, shellConditions } from '../../features/preflight/conditions.ts';
import { correctedEntry } from '../../features/preflight/corrected-entry.ts';
import { namesOfKind } from '../../features/preflight/differences.ts';
import type { Investigation } from '../../features/preflight/investigate.ts';
import { investigate } from '../../features/preflight/investigate.ts';
import { preflightRules } from '../../features/preflight/rules.ts';
import type { PreflightSubject } from '../../features/preflight/subject.ts';
import type { Server } from '../../net/transport/server-address.ts';
import { findProgram } from '../../net/transport/stdio/find-program.ts';
import type { Runtime } from '../runtime.ts';
import { entryNamed, machineOf } from '../servers/configured-entries.ts';
import { entryInFile } from '../servers/entry-in-file.ts';
import { inspectEntry, obstaclesOf, trustedServer } from '../servers/named-server.ts';
import type { ConnectOptions } from '../servers/open-server.ts';
import { localName, nameOfServer, resolveServer } from '../servers/resolve-server.ts';
import type { ServerSettings, ServerSpec } from '../servers/server-settings.ts';
import { scrubbed, tryServer } from '../servers/try-server.ts';
import { outsideSession, sessionServer } from '../sessions/session-server.ts';
import type { Examination, PolicyOptions } from '../verdicts/judge.ts';
import { judge } from '../verdicts/judge.ts';
import type { Verdict } from '../verdicts/verdict.ts';

export interface PreflightOptions extends ConnectOptions, PolicyOptions {
  /** The server is started as this client would start it. By default, that is the client of its entry. */
  readonly client?: ClientSpec | undefined;
  /** The client's config that an `@name` is taken from. */
  readonly clientConfigPath?: string | undefined;
}

/** Whether a server that starts in this shell will also start under a client, and what it needs if not. */
export async function preflight(
  runtime: Runtime,
  spec: ServerSpec,
  options: PreflightOptions,
): Promise<Verdict> {
  const { client, clientConfigPath } = options;
  const inSession =
    typeof spec === 'string' && spec.startsWith('@') && !client && clientConfigPath === undefined
      ? await sessionServer(runtime, spec.slice(1), options)
      : undefined;
  if (typeof spec !== 'string' || !spec.startsWith('@') || inSession) {
    const server = outsideSession(runtime, await resolveServer(runtime, inSession ?? spec, options));
    return judge(runtime, 'preflight', options, () => examine(runtime, server, undefined, options));
  }
  const entry = await (clientConfigPath === undefined
    ? entryNamed(runtime, spec.slice(1), client)
    : entryInFile(runtime, spec.slice(1), clientConfigPath, client));
  const inspection = inspectEntry(runtime, entry, options);
  const server =
    obstaclesOf(inspection).length > 0 ? undefined : await trustedServer(runtime, inspection, options);
  return judge(runtime, 'preflight', options, () => examine(runtime, server, inspection, options));
}

async function examine(
  runtime: Runtime,
  server: Server | undefined,
  inspection: Inspection | undefined,
  options: PreflightOptions,
): Promise<Examination> {
  const machine = machineOf(runtime);
  const entry = inspection?.entry;
  const client = options.client ?? CLIENTS.find((each) => each === entry?.client);
  const candidate = candidateOf(runtime, server, inspection, options);
  const values = {
    ...candidate,
    url: undefined,
    headers: {},
    ...(server?.kind === 'http' && { url: server.url.href, headers: server.headers }),
  };
  learnSecretsOf(values, runtime.redactor);
  const shownCommand = runtime.redactor.words(maskWords(candidate.words));
  const shown = server?.kind === 'stdio' ? { ...server, launch: { ...server.launch, shownCommand } } : server;
  const name =
    entry?.name ??
    (shown?.kind === 'stdio' ? localName({ ...shown.launch, command: shownCommand }) : 'server');

  let investigation: Investigation | undefined;
  let starts = 0;
  if (server?.kind === 'http') investigation = { shell: await tryServer(runtime, server, options) };
  else if (server) {
    investigation = await investigate(candidate, machine, client, (setting, maxMs) => {
      if (++starts === 4)
        runtime.note(msg`Narrowing down what the server needs; it is started several times.`);
      return tryServer(
        runtime,
        { kind: 'stdio', launch: { command: candidate.words, shownCommand, ...setting } },
        options,
        maxMs,
      );
    });
  }
  if (investigation && !investigation.shell.failure)
    runtime.note(msg`The server answered after ${formatDuration(investigation.shell.ms)}.`);
  const correction = investigation && (await correctedEntry(name, candidate, investigation, machine, client));
  const scrub = valueScrubber(values, machine.env);
  const subject: PreflightSubject = {
    name,
    client,
    command: candidate,
    clientEnv: clientConditions(candidate, machine, client).env,
    platform: machine.platform,
    // A program that was looked for in earnest is reported by the start, which knows more.
    issues: inspection?.issues.filter(
      ({ kind, field }) => !(server && kind === 'missing-file' && field === 'command'),
    ),
    investigation,
    isRemote: server?.kind === 'http',
    correction,
    program: {
      name: shownCommand[0] ?? '',
      file: findProgram({
        command: candidate.words,
        shownCommand,
        ...shellConditions(candidate, machine, client),
      }),
    },
    startSeconds: entry?.definition.startSeconds ?? client?.startSeconds,
    explain(failure) {
      const { message, lines } = scrubbed(failure, scrub);
      return {
        message,
        evidence: (failure === investigation?.shell.failure ? lines : [message, ...lines])
          .map((line) => english(line, runtime.clean))
          .join('\n'),
      };
    },
  };
  const needs = investigation?.client?.needs ?? [];
  return {
    target: entry ? `@${entry.name}` : shown ? nameOfServer(shown) : name,
    report: await runRules(preflightRules, subject),
    file: entry && { path: entry.file.path, text: entry.file.text },
    extra: {
      client: client?.id ?? 'sdk',
      startMs: investigation?.shell.failure ? undefined : investigation && Math.round(investigation.shell.ms),
      needs: {
        variables: namesOfKind(needs, 'variable'),
        path: namesOfKind(needs, 'path'),
        cwd: namesOfKind(needs, 'cwd')[0],
      },
      correctedEntry: correction && parseJson(runtime.redactor.text(writeJson(correction.fields))),
    },
  };
}

function candidateOf(
  runtime: Runtime,
  server: Server | undefined,
  inspection: Inspection | undefined,
  { cwd, env }: ServerSettings,
): ServerCommand {
  const { scope, root } = inspection?.entry ?? {};
  return {
    words: server?.kind === 'stdio' ? server.launch.command : [],
    env: { ...inspection?.env, ...env },
    cwd: cwd === undefined ? inspection?.cwd : resolve(runtime.host.cwd, cwd),
    project: scope === 'project' || scope === 'local' ? root : undefined,
  };
}
