import { randomBytes } from 'node:crypto';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { asFailure, Failure } from '../../core/base/failure.ts';
import { flushed } from '../../core/base/streams.ts';
import { msg } from '../../core/base/text.ts';
import { Redactor } from '../../core/redaction/redactor.ts';
import { Network } from '../../net/transport/network/network.ts';
import { pullRequestOf, upsertComment } from '../action/comment.ts';
import { addToSummary, childEnvironment, input, setOutputs } from '../action/environment.ts';
import { GithubApi } from '../action/github-api.ts';
import { exitCodeOf, type GateFailure, type GateOutcome, gateFailure } from '../action/outcome.ts';
import { readPlan } from '../action/plan.ts';
import { type GateOptions, runGate, runInstall } from '../action/run-gates.ts';
import {
  actionReport,
  annotation,
  annotationsOf,
  COMMENT_BYTES,
  echoedLine,
  SUMMARY_BYTES,
} from '../view/action-report.ts';
import { FAILURE_CODES, INTERNAL, SUCCESS } from './exit-codes.ts';

const REPORT_FILE = 'report.md';

const { env, stdout } = process;
const key = randomBytes(32);
// GitHub masks secrets in the log, but not in a comment.
const redactor = new Redactor({ key: () => key });
redactor.learnFrom(env);

const print = (line: string): void => void stdout.write(`${line}\n`);

function withoutSecrets(broken: GateFailure): GateFailure {
  return { ...broken, explanation: broken.explanation.map((line) => redactor.text(line)) };
}

function explain(name: string, error: unknown): GateFailure {
  const failure = asFailure(error, 'input');
  return withoutSecrets(
    gateFailure(name, error === failure ? FAILURE_CODES[failure.kind] : INTERNAL, failure),
  );
}

async function* runPlan(folder: string): AsyncGenerator<GateOutcome> {
  try {
    const plan = readPlan(env, process.cwd(), process.platform);
    const bench: GateOptions = {
      cwd: plan.cwd,
      env: { ...childEnvironment(env), GITHUB_WORKSPACE: process.cwd() },
      echo: (line) => print(echoedLine(redactor.text(line))),
      mcptap: [process.execPath, fileURLToPath(new URL('../cli.js', import.meta.url))],
      folder,
    };
    const broken = plan.install ? await runInstall(plan.install, bench) : undefined;
    if (broken) yield withoutSecrets(broken);
    else for (const gate of plan.gates()) yield runGate(gate, bench);
  } catch (error) {
    yield explain('setup', error);
  }
}

/** Leaves the verdict to a later step, which fails the job once the comment is written. */
async function runGates(): Promise<void> {
  const folder = mkdtempSync(join(env.RUNNER_TEMP || tmpdir(), 'mcptap-'));
  const outcomes: GateOutcome[] = [];
  for await (const outcome of runPlan(folder)) {
    outcomes.push(outcome);
    print(annotationsOf(outcome));
  }
  const code = exitCodeOf(outcomes);
  const report = actionReport(outcomes, COMMENT_BYTES);
  writeFileSync(join(folder, REPORT_FILE), report);
  addToSummary(env, actionReport(outcomes, SUMMARY_BYTES));
  setOutputs(env, {
    conformant: String(code === SUCCESS),
    'exit-code': String(code),
    report,
    'report-folder': folder,
  });
}

/** The report is in the summary already, so nothing that goes wrong here fails the job. */
async function writeComment(): Promise<void> {
  try {
    const pullRequest = pullRequestOf(env.GITHUB_EVENT_PATH);
    if (pullRequest === undefined) return print('This run is for no pull request, so there is no comment.');
    const token = input(env, 'token');
    if (!token) throw new Failure('usage', msg`The input token is empty.`);
    const api = new GithubApi(new Network({ env }), env.GITHUB_API_URL || 'https://api.github.com', token);
    await upsertComment(api, {
      repository: env.GITHUB_REPOSITORY ?? '',
      pullRequest,
      key: input(env, 'comment-key'),
      author: input(env, 'comment-author'),
      markdown: readFileSync(join(input(env, 'report-folder'), REPORT_FILE), 'utf8'),
    });
  } catch (error) {
    const consequence = 'The comment was not written. The job summary has the report.';
    print(annotation('warning', 'comment', [consequence, ...explain('comment', error).explanation]));
  }
}

await (process.argv[2] === 'comment' ? writeComment() : runGates());
await flushed(stdout);
// A server that the install script left in the background must not keep the step alive.
process.exit(SUCCESS);
