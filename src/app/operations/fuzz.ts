import { randomInt } from 'node:crypto';
import { Failure } from '../../core/base/failure.ts';
import { joinText, msg, type Text } from '../../core/base/text.ts';
import type { Era } from '../../core/protocol/era.ts';
import { LISTS } from '../../core/protocol/methods.ts';
import { runRules } from '../../core/report/report.ts';
import { withUnbufferedOutput } from '../../features/faults/process-faults.ts';
import { Caller } from '../../features/fuzz/caller.ts';
import type { Recipe } from '../../features/fuzz/case.ts';
import { type FuzzOutcome, FuzzRun, type Progress } from '../../features/fuzz/fuzz-run.ts';
import { recipesFrom } from '../../features/fuzz/real-calls.ts';
import { fuzzRules } from '../../features/fuzz/rules.ts';
import type { GivenVariables } from '../../features/scenario/format/variables.ts';
import { listAll } from '../../net/client/listing.ts';
import { isLoopback } from '../../net/transport/network/addresses.ts';
import type { Server } from '../../net/transport/server-address.ts';
import { chooseTools } from '../fuzz/choose-tools.ts';
import { prepareFolder, reportFaults } from '../fuzz/report-faults.ts';
import { serverLine } from '../fuzz/server-line.ts';
import { isHeldBack, type ToolTally, talliesOf, tallyJson, untestedTool } from '../fuzz/tool-tally.ts';
import type { Runtime } from '../runtime.ts';
import { openMix } from '../scenarios/open-mix.ts';
import { type ConnectOptions, DEFAULT_TIMEOUT_MS, openServer } from '../servers/open-server.ts';
import { nameOfServer, resolveServer } from '../servers/resolve-server.ts';
import { secretFinder } from '../servers/secret-finder.ts';
import type { ServerSpec } from '../servers/server-settings.ts';
import type { ToolPermission } from '../servers/tool-permission.ts';
import { outsideSession } from '../sessions/session-server.ts';
import { judge, type PolicyOptions } from '../verdicts/judge.ts';
import type { Verdict } from '../verdicts/verdict.ts';

/** Calls a second, for a server beyond loopback. */
const REMOTE_RATE = 2;
const EXIT_GRACE_MS = 100;

export interface FuzzOptions extends ConnectOptions, ToolPermission, PolicyOptions {
  readonly timeoutMs: number;
  readonly seed?: number | undefined;
  readonly maxCalls: number;
  readonly durationMs: number;
  readonly rate?: number | undefined;
  /** A recording or a scenario, whose calls are varied. */
  readonly fromPath?: string | undefined;
  readonly variables?: GivenVariables | undefined;
  /** Each fault is saved here as a scenario. */
  readonly folder?: string | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

export interface FuzzVerdict extends Verdict {
  readonly tools: readonly ToolTally[];
  /** The run was interrupted, or its server did not come back. What it had found by then is in the verdict. */
  readonly failure: Failure | undefined;
}

/** Calls a server's tools with inputs made from their schemas, and reports each fault once, shrunk. */
export async function fuzz(runtime: Runtime, spec: ServerSpec, options: FuzzOptions): Promise<FuzzVerdict> {
  const { seed = randomInt(1_000_000), durationMs, fromPath, folder } = options;
  if (!options.allowsAllTools && !options.allowedTools?.length)
    throw new Failure('usage', msg`fuzz calls tools thousands of times, and none is allowed yet.`, {
      hint: msg`Name tools with --allow-tool, or allow all that are not destructive with --allow-tool-calls. Use a server with scratch data.`,
    });
  const given = await resolveServer(runtime, spec, options);
  const server = outsideSession(runtime, given);
  let tallies: ToolTally[] = [];
  let failure: Failure | undefined;
  const verdict = await judge(runtime, 'fuzz', options, async () => {
    const mix = fromPath === undefined ? undefined : await openMix(runtime, fromPath, options);
    if (folder !== undefined) prepareFolder(folder);
    const began = performance.now();
    const caller = callerFor(runtime, server, options);
    try {
      const client = await caller.client();
      const { items, problem } = await listAll(client, LISTS[0]);
      if (problem) runtime.note(problem);
      caller.listed = items;
      const chosen = await chooseTools(items, options);
      const { tools } = chosen;
      const examples: Recipe[] = mix
        ? recipesFrom(
            mix.steps.map(({ step }) => step),
            mix.variables,
            tools,
          )
        : [];
      const outcome = await new FuzzRun(caller, tools, {
        ...options,
        until: began + durationMs,
        seed,
        examples,
      }).run();
      const { startNoise } = caller;
      const findings = [
        ...(startNoise ? [{ fault: startNoise, exchanges: [], isConfirmed: true }] : []),
        ...outcome.findings,
      ];
      const secrets = new Map(
        [...(mix?.scenario.secrets.keys() ?? [])].map((name) => [String(mix?.variables.get(name)), name]),
      );
      const head = { ...serverLine(runtime, spec, given, options), era: client.era.name, secrets, folder };
      const faults = await reportFaults(runtime, findings, head);
      const hasSucceeded = tools.some(({ successes }) => successes > 0);
      const called = tools.filter(({ calls }) => calls > 0);
      const untested = tools.filter((tool) => tool.successes === 0 && !isHeldBack(tool));
      tallies = talliesOf(chosen, faults);
      failure = outcome.cutShort?.by instanceof Failure ? outcome.cutShort.by : undefined;
      const report = await runRules(fuzzRules, {
        observations: [...faults, ...untested.map((tool) => untestedTool(tool, hasSucceeded))],
        isOnStdio: server.kind === 'stdio',
        hasSucceeded,
        hasOutputSchema: called.some(({ definition }) => definition.outputSchema !== undefined),
        hasSentInvalid: called.some(({ invalidCalls }) => invalidCalls > 0),
      });
      const seconds = Math.round((performance.now() - began) / 100) / 10;
      const done = msg`${caller.calls} calls in ${seconds} s, with --seed ${seed}.`;
      return {
        target: typeof spec === 'string' && spec.startsWith('@') ? spec : nameOfServer(server),
        report,
        summary: joinText([done, ...cutShortText(outcome)], ' '),
        extra: { seed, calls: caller.calls, complete: !outcome.cutShort, tools: tallies.map(tallyJson) },
      };
    } finally {
      await caller.close();
    }
  });
  return { ...verdict, ok: verdict.ok && !failure, tools: tallies, failure };
}

function callerFor(runtime: Runtime, server: Server, options: FuzzOptions): Caller {
  const isRemote = server.kind === 'http' && !isLoopback(server.url);
  const { timeoutMs, rate = isRemote ? REMOTE_RATE : Number.POSITIVE_INFINITY } = options;
  if (isRemote && options.rate === undefined)
    runtime.note(
      msg`The server is not on this machine, so it gets ${rate} calls a second. --rate changes that.`,
    );
  // The era is found once, because the probe slows the start of some servers and crashes others.
  let era: Era | undefined;
  return new Caller({
    canRestart: server.kind === 'stdio',
    timeoutMs,
    gapMs: 1000 / rate,
    secretsIn: secretFinder(runtime, server),
    async open() {
      const open = await openServer(runtime, withUnbufferedOutput(server), {
        ...options,
        era,
        // A start may take longer than a call. The caller times each call itself.
        timeoutMs: Math.max(2 * timeoutMs, DEFAULT_TIMEOUT_MS),
        isQuiet: true,
        onTransportNote() {},
        exitGraceMs: EXIT_GRACE_MS,
      });
      era = open.client.era;
      return open;
    },
  });
}

function cutShortText({ cutShort }: FuzzOutcome): Text[] {
  if (!cutShort) return [];
  if (cutShort.by === 'calls') return [msg`The search was not finished. --max-calls lets it go on.`];
  return [
    cutShort.by === 'time'
      ? msg`The search was not finished. --duration lets it go on.`
      : msg`The run was cut short.`,
  ];
}
