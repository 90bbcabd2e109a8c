import { Failure } from '../../core/base/failure.ts';
import type { Json, JsonObject } from '../../core/base/json.ts';
import { tryParseJson } from '../../core/base/json-parse.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { msg } from '../../core/base/text.ts';
import type { Contract } from '../../core/contract/contract.ts';
import { redactContract } from '../../core/contract/redact-contract.ts';
import { LISTS } from '../../core/protocol/methods.ts';
import type { TraceEvent } from '../../core/trace/event.ts';
import { withUnbufferedOutput } from '../../features/faults/process-faults.ts';
import { contractOf } from '../../features/scenario/format/contract.ts';
import { fillText } from '../../features/scenario/format/template.ts';
import { contractDrift } from '../../features/scenario/run/contract-drift.ts';
import { isError, type TestFinding } from '../../features/scenario/run/findings.ts';
import { ScenarioRun, type StepOutcome } from '../../features/scenario/run/scenario-run.ts';
import { StepInputs } from '../../features/scenario/run/step-inputs.ts';
import { updatedText } from '../../features/scenario/run/update.ts';
import type { Comparison } from '../../features/verify/changes.ts';
import type { Client } from '../../net/client/client.ts';
import { listAll } from '../../net/client/listing.ts';
import type { Server } from '../../net/transport/server-address.ts';
import type { Runtime } from '../runtime.ts';
import { type ConnectOptions, withClient } from '../servers/open-server.ts';
import { secretFinder } from '../servers/secret-finder.ts';
import { keepRecording } from './keep-recording.ts';
import { connectingAs, type OpenScenario } from './open-scenario.ts';
import { saveText } from './save-text.ts';

export interface ScenarioOptions extends ConnectOptions {
  readonly comparison: Comparison;
  /** The file gets the live results, if all else passes. */
  readonly isUpdate: boolean;
}

export interface ScenarioOutcome {
  readonly path: string;
  readonly server: Server;
  readonly ok: boolean;
  readonly steps: readonly StepOutcome[];
  readonly findings: readonly TestFinding[];
  readonly tools: readonly JsonObject[];
  readonly hasComparedContract: boolean;
  /** Of a run that failed. */
  readonly recording: string | undefined;
  readonly isUpdated: boolean;
}

/** Runs one scenario on a connection of its own. Throws if the server cannot be reached. */
export async function testScenario(
  runtime: Runtime,
  opened: OpenScenario,
  server: Server,
  options: ScenarioOptions,
): Promise<ScenarioOutcome> {
  const { scenario, variables } = opened;
  const { isUpdate, comparison } = options;
  const { roots, snapshot } = scenario;
  const contract = contractOf(scenario, variables);
  const inputs = new StepInputs(roots?.map((uri) => fillText(uri, variables)) ?? []);
  const events: TraceEvent[] = [];
  const forbidsFaults = scenario.steps.some(({ forbid }) => forbid);
  const connecting = {
    ...connectingAs(scenario, options),
    answer: inputs.answer,
    rawSink: { write: (event: TraceEvent) => void events.push(event) },
  };
  const { live, steps, tools } = await withClient(
    runtime,
    forbidsFaults ? withUnbufferedOutput(server) : server,
    connecting,
    async (client) => {
      const run = new ScenarioRun(client, scenario, variables, inputs, {
        comparison: isUpdate ? undefined : comparison,
        secretsIn: secretFinder(runtime, server),
      });
      const lists = await listsOf(client, contract, await run.listTools());
      return { live: redactContract(lists, runtime.redactor), steps: await run.run(), tools: run.tools };
    },
  );
  const hasComparedContract = LISTS.some(({ key }) => contract[key]) && (!isUpdate || snapshot !== undefined);
  const drift = hasComparedContract
    ? await contractDrift(scenario, contract, live, new Set(steps.map(({ subject }) => subject)))
    : [];
  const ofSteps = steps.flatMap(({ findings }) => findings);
  const findings = [...ofSteps, ...drift];
  const ok = !findings.some(isError);
  const { path } = scenario.source;
  const redact = (value: Json): Json => redactedJson(runtime, value, path);
  const mayUpdate = isUpdate && !ofSteps.some(isError);
  const isUpdated =
    mayUpdate && (await saveText(scenario, updatedText(scenario, steps, { variables, live, redact })));
  const recording = ok ? undefined : keepRecording(runtime, events);
  return { path, server, ok, steps, findings, tools, hasComparedContract, recording, isUpdated };
}

/** The lists that the contract holds, as they are before any step has changed them. */
async function listsOf(client: Client, contract: Contract, tools: Contract['tools']): Promise<Contract> {
  let lists: Contract = { tools };
  for (const list of LISTS)
    if (contract[list.key] && !lists[list.key]) lists = { ...lists, [list.key]: await listAll(client, list) };
  return lists;
}

function redactedJson({ redactor }: Runtime, value: Json, path: string): Json {
  const redacted = tryParseJson(redactor.text(writeJson(value)));
  if (redacted !== undefined) return redacted;
  throw new Failure('input', msg`A result could not be scanned for secrets, so ${path} was left as it is.`);
}
