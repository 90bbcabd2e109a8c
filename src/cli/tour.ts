import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Failure } from '../base/failure.ts';
import { joinWords, splitWords } from '../base/shell-words.ts';
import { msg, type Text } from '../base/text.ts';
import type { Context } from './context.ts';

const PIPED_COLUMNS = 120;

interface Stop {
  readonly title: Text;
  /** As a person would type it after `mcptap`. */
  readonly line: string;
  readonly exitCode: number;
}

const STOPS: readonly Stop[] = [
  { title: msg`See what a server offers.`, line: 'ls "$SERVER"', exitCode: 0 },
  {
    title: msg`Call a tool, and see every frame that crosses the wire.`,
    line: 'call "$SERVER" add a=2 b=3',
    exitCode: 0,
  },
  { title: msg`Test it against the specification, in both eras.`, line: 'check "$SERVER"', exitCode: 0 },
  {
    title: msg`Record a conversation. Any client can launch "mcptap record"; here mcptap itself is the client.`,
    line: 'call "mcptap record -o demo.jsonl -- $SERVER" echo text=hello password=made-up-secret --no-wire',
    exitCode: 0,
  },
  { title: msg`Read the recording back. The password is not in it.`, line: 'show demo.jsonl', exitCode: 0 },
  {
    title: msg`Let the recording stand in for the server.`,
    line: 'call "mcptap mock demo.jsonl" echo text=hello password=made-up-secret --no-wire',
    exitCode: 0,
  },
  {
    title: msg`A mock never makes an answer up. It says what differs.`,
    line: 'call "mcptap mock demo.jsonl" echo text=goodbye password=made-up-secret --no-wire --quiet-server',
    exitCode: 1,
  },
];

/** Shows each command and really runs it, in a folder that is removed afterwards. */
export function runTour({ host, out, interruption }: Context, server: string): void {
  const { paint } = out;
  const self = joinWords(host.self, host.platform);
  const folder = mkdtempSync(join(tmpdir(), 'mcptap-demo-'));
  const env = { ...host.env, MCPTAP_HOME: folder, COLUMNS: String(Math.min(out.columns, PIPED_COLUMNS)) };
  out.print(out.say(msg`Here, mcptap is: ${self}`), '', paint.cyan('$ SERVER=$(mcptap demo --cmd)'));
  try {
    for (const [index, { title, line, exitCode }] of STOPS.entries()) {
      out.print('', paint.bold(out.say(msg`${index + 1}. ${title}`)), paint.cyan(`$ mcptap ${line}`));
      const args = splitWords(line, host.platform).map((word) =>
        word.replace(/^mcptap|\$SERVER/g, (name) => (name === 'mcptap' ? self : server)),
      );
      const [node, script] = host.self;
      const { status } = spawnSync(node, [script, ...args], {
        cwd: folder,
        env,
        stdio: ['ignore', 'inherit', 'inherit'],
      });
      interruption.throwIfAborted();
      if (status !== exitCode)
        throw new Failure('protocol', msg`That step should have exited with ${exitCode}.`, {
          hint: msg`The output above says why.`,
        });
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  out.print(
    '',
    out.say(msg`Next, try your own server: mcptap ls "node server.js"`),
    out.say(msg`To watch a real client talk to it: mcptap watch --print-config node server.js`),
  );
}
