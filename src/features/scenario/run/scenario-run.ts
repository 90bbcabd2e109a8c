import { hasFailed } from '../../../core/answer/answer-view.ts';
import { didYouMean } from '../../../core/base/did-you-mean.ts';
import { Failure } from '../../../core/base/failure.ts';
import { asObject, type JsonObject, stringsIn } from '../../../core/base/json.ts';
import { writeJson } from '../../../core/base/json-write.ts';
import { joinText, msg, type Text } from '../../../core/base/text.ts';
import { pause } from '../../../core/base/timers.ts';
import { checkOutput } from '../../../core/contract/check-output.ts';
import type { Listing } from '../../../core/contract/contract.ts';
import { type ResultOrError, targetOf } from '../../../core/protocol/message.ts';
import { LISTS } from '../../../core/protocol/methods.ts';
import type { Client } from '../../../net/client/client.ts';
import { listAll } from '../../../net/client/listing.ts';
import type { SecretContext } from '../../faults/leaked-secret.ts';
import type { Comparison } from '../../verify/changes.ts';
import type { Scenario } from '../format/scenario.ts';
import { requestOf, type Step, sentParts } from '../format/step.ts';
import { unsetIn, type Variables } from '../format/template.ts';
import { answerOf } from '../mock/filled-steps.ts';
import { compareResult } from './compare-result.ts';
import { findingIn, isError, type Problem, type TestFinding } from './findings.ts';
import { savedValues, unexpectedError, unmetExpectations } from './judge-answer.ts';
import { SavedIds } from './saved-ids.ts';
import type { StepInputs } from './step-inputs.ts';

export const DEFAULT_POLL_SECONDS = 0.25;

export interface RunOptions extends Pick<SecretContext, 'secretsIn'> {
  /** Without it, results are not compared, because they are about to be rewritten. */
  readonly comparison: Comparison | undefined;
}

export interface StepOutcome {
  readonly step: Step;
  /** The tool, the URI, the prompt or the method. */
  readonly subject: string;
  readonly line: number;
  readonly status: 'passed' | 'failed' | 'not run';
  readonly findings: readonly TestFinding[];
  readonly answer?: ResultOrError | undefined;
  /** As they were before the step saved its own. */
  readonly variables: Variables;
  /** What the server asked for, by the index of the answer that it got. */
  readonly asked?: ReadonlyMap<number, JsonObject>;
  readonly hasOutputSchema?: boolean;
}

interface Attempt {
  readonly answer?: ResultOrError | undefined;
  readonly saved?: Variables | undefined;
  /** After one of these, later steps would only fail for the same reason. */
  readonly problems: Problem[];
  /** The server now refuses what later steps rest on, so the fault that they look for cannot come about. */
  readonly endsSteps?: boolean | undefined;
}

/** Runs the steps of one scenario on one connection. */
export class ScenarioRun {
  /** The server's tools, as it listed them last. */
  tools: readonly JsonObject[] = [];
  readonly #client: Client;
  readonly #scenario: Scenario;
  readonly #inputs: StepInputs;
  readonly #options: RunOptions;
  readonly #ids = new SavedIds();
  #variables: Variables;

  constructor(
    client: Client,
    scenario: Scenario,
    variables: Variables,
    inputs: StepInputs,
    options: RunOptions,
  ) {
    this.#client = client;
    this.#scenario = scenario;
    this.#variables = variables;
    this.#inputs = inputs;
    this.#options = options;
  }

  /** The steps stop at a failure. Each step of the clean-up is tried, if its variables were saved. */
  async run(): Promise<StepOutcome[]> {
    const { steps, cleanup } = this.#scenario;
    const outcomes: StepOutcome[] = [];
    let isStopped = false;
    for (const step of [...steps, ...cleanup].filter(({ only }) => only !== 'mock')) {
      const variables = this.#variables;
      const isReady = unsetIn(sentParts(step), variables) === undefined && !this.#client.connection.isLost;
      const subject = isReady ? (targetOf(requestOf(step, variables)) ?? step.target) : step.target;
      const { line } = this.#scenario.source.locationOf(step.path);
      if (isStopped && (!isReady || !cleanup.includes(step))) {
        outcomes.push({ step, subject, line, status: 'not run', findings: [], variables });
        continue;
      }
      const { answer, saved, problems, endsSteps = false } = await this.#attemptUntilDone(step);
      const tool = step.kind === 'call' ? this.tools.find(({ name }) => name === subject) : undefined;
      isStopped ||= problems.length > 0 || endsSteps;
      const all =
        answer && (!step.forbid || step.result)
          ? [...problems, ...(await this.#shapeProblems(step, answer, tool, problems))]
          : problems;
      this.#variables = afterSaving(variables, step, saved);
      outcomes.push({
        step,
        subject,
        line,
        status: all.some(isError) ? 'failed' : 'passed',
        findings: all.map((problem) => findingIn(this.#scenario.source, subject, problem)),
        answer,
        variables,
        asked: this.#inputs.asked,
        hasOutputSchema: tool?.outputSchema !== undefined,
      });
    }
    return outcomes;
  }

  async #attemptUntilDone(step: Step): Promise<Attempt> {
    const { wait = 0, every = DEFAULT_POLL_SECONDS } = step;
    const { signal } = this.#client.options;
    const deadline = performance.now() + wait * 1000;
    for (let count = 1; ; count++) {
      const attempt = await this.#attempt(step);
      const [first, ...rest] = attempt.problems;
      const leftMs = deadline - performance.now();
      if (!first || !attempt.answer || wait === 0) return attempt;
      if (leftMs <= 0) {
        const message = msg`${first.message} That was the last of ${count} tries in ${wait} s.`;
        return { ...attempt, problems: [{ ...first, message }, ...rest] };
      }
      await pause(Math.min(every * 1000, leftMs), signal);
      signal?.throwIfAborted();
    }
  }

  async #attempt(step: Step): Promise<Attempt> {
    const inputs = this.#inputs;
    inputs.begin(step, this.#variables);
    // What a server writes as it starts counts for a first step that calls no tool.
    const straysBefore =
      step.kind === 'call' || step !== this.#scenario.steps[0] ? this.#client.strays.length : 0;
    const answer = await this.#send(step).catch((error: unknown) => {
      if (error instanceof Failure && error.kind !== 'interrupted') return error;
      throw error;
    });
    const unexpected = inputs.unexpected(step);
    if (unexpected.length > 0) return { problems: unexpected };
    if (answer instanceof Failure) {
      const message = joinText([answer.text, ...answer.details], ' ');
      return {
        problems: [{ rule: 'test.no-answer', at: [...step.path, step.kind], message, hint: answer.hint }],
      };
    }
    const isForgiven = step.forbid !== undefined && !this.#unknownTool(step);
    const faults = isForgiven ? await this.#forbiddenFaults(step, answer, straysBefore) : [];
    if (faults.length > 0) return { answer, problems: faults };
    if (isForgiven && !step.expect && hasFailed(answer))
      return { answer, problems: [], endsSteps: step.save.size > 0 };
    const errors = unexpectedError(step, answer).map((problem) => ({
      ...problem,
      hint: this.#unknownTool(step) ?? problem.hint,
    }));
    if (errors.length > 0) return { answer, problems: errors };
    const { saved, problems } = savedValues(step, answer);
    const unmet = unmetExpectations(step, answer, afterSaving(this.#variables, step, saved));
    return { answer, saved, problems: [...unmet, ...problems, ...inputs.unused(step)] };
  }

  async #forbiddenFaults(step: Step, answer: ResultOrError, straysBefore: number): Promise<Problem[]> {
    const { forbiddenFaults } = await import('./forbidden-faults.ts');
    const { params } = requestOf(step, this.#variables);
    const sent = writeJson(this.#scenario.steps.map((each) => requestOf(each, this.#variables).params));
    return forbiddenFaults(step, {
      client: this.#client,
      tool: this.tools.find(({ name }) => step.kind === 'call' && name === params.name),
      args: asObject(params.arguments) ?? {},
      answer,
      straysBefore,
      tools: this.tools,
      secretsIn: this.#options.secretsIn,
      wasSent: (value) => sent.includes(writeJson(value)),
    });
  }

  async #send(step: Step): Promise<ResultOrError> {
    const client = this.#client;
    const request = requestOf(step, this.#variables);
    const { method, params } = request;
    if (step.kind !== 'call')
      return client.request(method, step.kind === 'request' ? step.args && params : params);
    const name = targetOf(request) ?? '';
    const definitionOf = (): JsonObject | undefined => this.tools.find((tool) => tool.name === name);
    // An earlier step may have made the server offer it.
    if (!definitionOf()) await this.listTools();
    return client.callTool(name, asObject(params.arguments) ?? {}, { definition: definitionOf() });
  }

  async listTools(): Promise<Listing> {
    const { items, complete, problem } = await listAll(this.#client, LISTS[0]);
    if (problem)
      this.#client.options.note(
        msg`Results may go unchecked, because the tools are not all known. ${problem}`,
      );
    this.tools = items;
    return { items, complete };
  }

  #unknownTool({ kind, target }: Step): Text | undefined {
    const names = stringsIn(this.tools.map(({ name = null }) => name));
    if (kind !== 'call' || target.includes('${') || names.includes(target)) return undefined;
    const closest = didYouMean(target, names);
    return joinText([msg`The server lists no tool named ${target}.`, ...(closest ? [closest] : [])], ' ');
  }

  /** These do not stop the steps, so that one run shows all that has changed. */
  async #shapeProblems(
    step: Step,
    answer: ResultOrError,
    tool: JsonObject | undefined,
    known: readonly Problem[],
  ): Promise<Problem[]> {
    const { comparison } = this.#options;
    const expected = answerOf(step, this.#variables);
    this.#ids.add(step, expected, answer);
    const isExplained = ({ pointer = '' }: Problem): boolean =>
      known.some(
        (each) =>
          each.pointer === pointer ||
          each.rule === 'test.unexpected-error' ||
          /^\/(?:isError|error)/.test(each.pointer ?? ''),
      );
    const changes =
      comparison && expected ? compareResult(step, expected, answer, comparison, this.#ids) : [];
    const validity = await checkOutput(tool, answer.result);
    const problems = changes.filter((change) => !isExplained(change));
    const at = [...step.path, step.kind];
    if (validity?.status === 'invalid') {
      const { pointer, message, hint } = validity;
      problems.push({ rule: 'test.output-schema', at, pointer: `/json${pointer}`, message, hint });
    } else if (validity?.status === 'unchecked') {
      const message = msg`The result could not be checked against the tool's outputSchema. ${validity.reason}`;
      problems.push({ rule: 'test.output-schema', at, message, severity: 'warning' });
    }
    return problems;
  }
}

/** A name that the step could not save has no value from then on. */
export function afterSaving(variables: Variables, { save }: Step, saved: Variables | undefined): Variables {
  if (save.size === 0) return variables;
  const next = new Map(variables);
  for (const name of save.keys()) next.delete(name);
  for (const [name, value] of saved ?? []) next.set(name, value);
  return next;
}
