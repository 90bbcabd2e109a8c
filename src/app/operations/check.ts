import { Failure } from '../../core/base/failure.ts';
import { msg } from '../../core/base/text.ts';
import { EventRedactor } from '../../core/redaction/event-redactor.ts';
import type { Examined } from '../../features/check/examiner.ts';
import { Examiner } from '../../features/check/examiner.ts';
import { scoreOf } from '../../features/check/score.ts';
import type { Grading } from '../../features/check/tally.ts';
import { BadLines, Reading } from '../recordings/reading.ts';
import type { Runtime } from '../runtime.ts';
import { outsideSession } from '../sessions/session-server.ts';
import type { FileTarget, ServerTarget } from '../targets/target.ts';
import type { PolicyOptions } from '../verdicts/judge.ts';
import { judge } from '../verdicts/judge.ts';
import type { Verdict } from '../verdicts/verdict.ts';
import type { LiveCheckOptions } from './check-server.ts';
import { checkServer } from './check-server.ts';

export interface CheckOptions extends LiveCheckOptions, PolicyOptions {
  /** Deviations that the official SDKs share are errors too. */
  readonly isStrict?: boolean | undefined;
}

export interface CheckVerdict extends Verdict {
  /** The revisions of the protocol that were spoken. */
  readonly revisions: readonly string[];
  readonly score: number;
}

/** Judges a live server, or both sides of a recording, by the specification. */
export async function check(
  runtime: Runtime,
  target: ServerTarget | FileTarget,
  options: CheckOptions,
): Promise<CheckVerdict> {
  const grading: Grading = {
    isStrict: options.isStrict === true,
    redact: (text) => runtime.redactor.text(text),
  };
  let revisions: readonly string[] = [];
  let lockedOut: Failure | undefined;
  const verdict = await judge(runtime, 'check', options, async () => {
    const examined =
      target.kind === 'server'
        ? await checkServer(runtime, outsideSession(runtime, target.server), grading, options)
        : await checkRecording(runtime, target.path, grading);
    revisions = examined.revisions;
    lockedOut = examined.lockedOut;
    if (examined.isPartial)
      runtime.note(
        msg`Some traffic is missing or was too much to hold, so rules about what is absent stopped there.`,
      );
    const file = target.kind === 'server' ? undefined : { path: target.name, text: '' };
    return { target: target.name, report: examined.report, file, extra: { revisions } };
  });
  if (!lockedOut) return { ...verdict, revisions, score: scoreOf(verdict.report) };
  // A check that did not run has not passed.
  if (verdict.ok) throw withMetadataFindings(lockedOut, verdict);
  runtime.note(msg`Only the public OAuth metadata was checked. ${lockedOut.text}`);
  return { ...verdict, revisions, score: 0 };
}

function withMetadataFindings({ kind, text, hint, details }: Failure, { report }: Verdict): Failure {
  const found = report.findings.map(({ rule, message }) => msg`${rule}: ${message}`);
  const summary = msg`The public OAuth metadata that was fetched does not fail the check. The rest needs a login.`;
  return new Failure(kind, text, { hint, details: [...details, summary, ...found] });
}

async function checkRecording(runtime: Runtime, path: string, grading: Grading): Promise<Examined> {
  const examiner = new Examiner(grading);
  const badLines = new BadLines(runtime, path);
  // A recording may be raw. It is judged as it is, while the redactor learns what to keep out of the evidence.
  const learner = new EventRedactor(runtime.redactor);
  let frames = 0;
  await new Reading(runtime, path).read({
    event(event, line) {
      frames += Number(event.kind === 'frame');
      learner.redact(event);
      examiner.read(event, line);
    },
    badLine(line) {
      badLines.report(line);
      examiner.noteLoss();
    },
    pause: () => examiner.catchUp(),
  });
  if (frames === 0)
    throw new Failure('input', msg`${path} holds no message to check.`, {
      hint: msg`Make a recording with: mcptap record -o FILE -- COMMAND`,
    });
  return examiner.finish();
}
