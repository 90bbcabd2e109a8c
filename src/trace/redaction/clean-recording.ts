import { statSync } from 'node:fs';
import { type BadLine, readRecording } from '../recording/reader.ts';
import type { Recorder } from '../recording/recorder.ts';
import { EventRedactor } from './event-redactor.ts';
import { type Redactor, type RedactorOptions, WITHHELD } from './redactor.ts';

/** One place where a secret stood. */
export interface Masking {
  readonly line: number;
  readonly rule: string;
  readonly placeholder: string;
}

export interface CleanOptions {
  newRedactor(onMask: RedactorOptions['onMask']): Redactor;
  /** Gets every line, redacted. */
  readonly copy: Recorder | undefined;
  onMasking(masking: Masking): void;
  onBadLine(bad: BadLine): void;
}

/** Redacts a recording. A first pass only learns, so that a secret is masked before the place that names it too. */
export async function cleanRecording(
  path: string,
  { newRedactor, copy, onMasking, onBadLine }: CleanOptions,
): Promise<void> {
  let line: number | undefined;
  const report = (rule: string, placeholder: string): void => {
    if (line !== undefined) onMasking({ line, rule, placeholder });
  };
  const redactor = newRedactor(report);
  // A pipe can be read only once.
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) {
    const learner = new EventRedactor(redactor);
    await readRecording(path, {
      event: (event) => learner.redact(event),
      badLine: ({ text }) => redactor.text(text),
    });
  }
  const events = new EventRedactor(redactor);
  await readRecording(path, {
    event(event, number) {
      line = number;
      const clean = events.redact(event);
      // What could not be scanned cannot be called clean.
      if (clean.kind !== event.kind) report('withheld', WITHHELD);
      copy?.write(clean);
    },
    badLine(bad) {
      line = bad.line;
      onBadLine(bad);
      const clean = redactor.text(bad.text);
      copy?.writeLine(clean);
    },
    pause: () => copy?.flush(),
  });
  copy?.flush();
}
