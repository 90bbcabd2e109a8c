import { spawnSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Failure } from '../../core/base/failure.ts';
import { joinWords, splitWords } from '../../core/base/shell-words.ts';
import { msg, type Text } from '../../core/base/text.ts';
import type { Context } from './context.ts';
import { SUCCESS } from './exit-codes.ts';
import { paragraph } from './help.ts';

const MAX_COLUMNS = 120;

interface TourStep {
  readonly title: Text;
  /** As a person would type it after `mcptap`. */
  readonly line: string;
  /** Its output is long, so only the last line is shown. */
  readonly showsLastLine?: boolean;
}

const ECHO_CALL = 'echo text=postgres://ada:made-up-secret@db --no-wire --quiet-server';

const STEPS: readonly TourStep[] = [
  { title: msg`See what a server offers.`, line: 'ls "$SERVER"' },
  {
    title: msg`Call a tool, with a recorder between the client and the server.`,
    line: `call "mcptap record -o demo.jsonl -- $SERVER" ${ECHO_CALL}`,
  },
  { title: msg`Read the recording back. The password is not in it.`, line: 'show demo.jsonl --tool echo' },
  {
    title: msg`Let the recording stand in for the server.`,
    line: `call "mcptap mock demo.jsonl" ${ECHO_CALL}`,
  },
  { title: msg`Test the server against the specification.`, line: 'check "$SERVER"', showsLastLine: true },
];

/** Shows each command and really runs it, in a folder that is removed afterwards. */
export async function runTour(context: Context, server: string): Promise<void> {
  const { host, out } = context;
  const self = joinWords(host.self, host.platform);
  const folder = mkdtempSync(join(tmpdir(), 'mcptap-demo-'));
  out.print(out.say(msg`Here, mcptap is: ${self}`), out.paint.cyan('$ SERVER=$(mcptap demo --cmd)'));
  try {
    for (const [index, step] of STEPS.entries()) {
      out.print(
        '',
        ...paragraph(out, msg`${index + 1}. ${step.title}`).map((line) => out.paint.bold(line)),
        out.paint.cyan(`$ mcptap ${step.line}${step.showsLastLine ? ' | tail -n 1' : ''}`),
      );
      const args = splitWords(step.line, host.platform).map((word) =>
        word.replace(/^mcptap|\$SERVER/g, (name) => (name === 'mcptap' ? self : server)),
      );
      runStep(context, step, args, folder);
    }
  } finally {
    // On Windows, a server's folder stays busy for a moment after its exit, and rmSync does not retry that.
    await rm(folder, { recursive: true, force: true, maxRetries: 10 });
  }
  out.print(
    '',
    out.say(msg`Next, try your own server: mcptap ls "node server.js"`),
    out.say(msg`To watch a real client talk to it: mcptap watch --print-config node server.js`),
  );
}

function runStep({ host, out, interruption }: Context, step: TourStep, args: string[], folder: string): void {
  const [program, ...ownArgs] = host.self;
  const { status, stdout } = spawnSync(program, [...ownArgs, ...args], {
    cwd: folder,
    env: { ...host.env, MCPTAP_HOME: folder, COLUMNS: String(Math.min(out.columns, MAX_COLUMNS)) },
    stdio: ['ignore', step.showsLastLine ? 'pipe' : 'inherit', 'inherit'],
    encoding: 'utf8',
  });
  interruption.throwIfAborted();
  if (stdout) {
    const lines = stdout.trimEnd().split('\n');
    out.printAll(status === SUCCESS ? lines.slice(-1) : lines);
  }
  if (status !== SUCCESS)
    throw new Failure('protocol', msg`That step of the tour failed.`, {
      hint: msg`The output above says why.`,
    });
}
