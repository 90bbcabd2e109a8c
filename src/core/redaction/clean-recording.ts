import { Frame } from '../protocol/frame.ts';
import { hasPlaceholder } from '../trace/placeholder.ts';
import type { BadLine, RecordingVisitor } from '../trace/recording/reader.ts';
import type { Recorder } from '../trace/recording/recorder.ts';
import { EventRedactor } from './event-redactor.ts';
import { type Redactor, type RedactorOptions, WITHHELD } from './redactor.ts';

/** One place where a secret stood. */
export interface Masking {
  readonly line: number;
  readonly rule: string;
  readonly placeholder: string;
}

/** A recording that is read once for each call. */
export interface Rereadable {
  /** A pipe can be read only once. */
  readonly isFile: boolean;
  read(visitor: RecordingVisitor): Promise<void>;
}

/**
 * A first pass that only learns, so that a secret is masked before the place that names it too. Where that place
 * was masked while recording, its placeholder is all that is left to learn from.
 */
export async function learnSecrets(recording: Rereadable, redactor: Redactor): Promise<void> {
  if (!recording.isFile) return;
  const learner = new EventRedactor(redactor);
  await recording.read({
    wantsLine: (text, bytes) => hasPlaceholder(text) || redactor.mayHoldSecret(new Frame(bytes)),
    event(event) {
      learner.redact(event);
      redactor.learnPlaceholders(event.kind === 'frame' ? event.frame.text : JSON.stringify(event));
    },
    badLine({ text }) {
      redactor.text(text);
      redactor.learnPlaceholders(text);
    },
  });
}

export interface CleanOptions {
  newRedactor(onMask: RedactorOptions['onMask']): Redactor;
  /** Gets every line, redacted. */
  readonly copy: Recorder | undefined;
  onMasking(masking: Masking): void;
  onBadLine(bad: BadLine): void;
}

export async function cleanRecording(
  recording: Rereadable,
  { newRedactor, copy, onMasking, onBadLine }: CleanOptions,
): Promise<void> {
  let line: number | undefined;
  const report = (rule: string, placeholder: string): void => {
    if (line !== undefined) onMasking({ line, rule, placeholder });
  };
  const redactor = newRedactor(report);
  await learnSecrets(recording, redactor);
  const events = new EventRedactor(redactor, 0);
  await recording.read({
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
