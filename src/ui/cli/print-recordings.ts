import type { NamedRecording } from '../../app/recordings/find-recordings.ts';
import { expectRecording } from '../../app/recordings/reading.ts';
import type { JsonObject } from '../../core/base/json.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { msg } from '../../core/base/text.ts';
import { Summary } from '../../core/trace/summary.ts';
import { escapeLine } from '../view/escape.ts';
import { summaryJson } from '../view/step-json.ts';
import { padEnd, widthOf } from '../view/width.ts';
import type { Context } from './context.ts';
import { type Printed, type PrintOptions, RecordingPrinter, type SharedOutput } from './recording-printer.ts';

/** Prints several recordings, one after the other. As JSON they are one value, with the keys that one recording has. */
export async function showSeveral(
  context: Context,
  recordings: readonly NamedRecording[],
  options: PrintOptions,
): Promise<void> {
  const { out, wantsJson, runtime } = context;
  // A file that cannot be read must not leave half a JSON value behind.
  for (const { path } of recordings) await expectRecording(path);
  const total = new Summary();
  const shared = sharedOutput(context);
  const parts: (Printed & JsonObject)[] = [];
  if (wantsJson) out.stream.write('{"steps":[');
  for (const recording of recordings) {
    if (shared.stop.signal.aborted) break;
    const { path } = recording;
    const server = runtime.clean(recording.server);
    if (!wantsJson)
      out.print(...(parts.length > 0 ? [''] : []), out.paint.cyan(`== ${out.say(msg`${server}: ${path}`)}`));
    const part = { file: path, server, prefix: '', total };
    parts.push({
      path,
      server,
      ...(await new RecordingPrinter(context, recording, options, shared, part).show()),
    });
  }
  if (!wantsJson) return;
  const rest = {
    summary: { ...summaryJson(total), server: undefined, protocolVersion: undefined },
    badLines: parts.flatMap(({ badLines }) => badLines),
    omitted: parts.reduce((sum, { omitted }) => sum + omitted, 0),
    recordings: parts,
  };
  out.print(`\n],${writeJson(rest).slice(1)}`);
}

/** Follows several recordings at once. Each line says whose it is. */
export async function followSeveral(
  context: Context,
  recordings: readonly NamedRecording[],
  options: PrintOptions,
): Promise<void> {
  const shared = sharedOutput(context);
  const nameOf = ({ server }: NamedRecording): string => context.runtime.clean(server);
  const width = Math.max(...recordings.map((each) => widthOf(escapeLine(nameOf(each)))));
  const following = recordings.map((recording) => {
    const server = nameOf(recording);
    const prefix = `${context.out.paint.cyan(padEnd(escapeLine(server), width))} `;
    return new RecordingPrinter(context, recording, options, shared, {
      file: recording.path,
      server,
      prefix,
    }).follow();
  });
  await Promise.all(following).finally(() => shared.stop.abort());
}

export function sharedOutput({ host }: Context): SharedOutput {
  const stop = new AbortController();
  host.stdout.on('error', () => stop.abort());
  return { stop, hasPrintedSteps: false };
}
