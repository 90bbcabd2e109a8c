import { open } from 'node:fs/promises';
import { Failure } from '../../core/base/failure.ts';
import { isSameFileAt, replaceFile } from '../../core/base/files.ts';
import { msg } from '../../core/base/text.ts';
import type { TraceEvent } from '../../core/trace/event.ts';
import type { Exporter, Write } from '../../features/export/exporter.ts';
import { harExporter } from '../../features/export/har/document.ts';
import { otlpExporter } from '../../features/export/otlp/document.ts';
import { OtelVariables } from '../../features/export/otlp/variables.ts';
import { startOf } from '../../features/export/wall-clock.ts';
import type { GivenVariables } from '../../features/scenario/format/variables.ts';
import { type ExportReading, type ExportVisitor, readForExport } from '../recordings/read-for-export.ts';
import type { Runtime } from '../runtime.ts';

/** They say which server a call went to and when, and that calls may be missing. */
const ALWAYS_KEPT: readonly TraceEvent['kind'][] = ['open', 'close', 'gap'];

export interface ExportOptions extends ExportReading {
  /** A format of the application's, or the way to make a front end's own, such as its page. */
  readonly format: 'har' | 'otlp' | 'scenario' | ((write: Write) => Exporter);
  /** For a scenario, values that become variables. */
  readonly variables?: GivenVariables | undefined;
  /** Spans hold the arguments and results of tools. */
  readonly hasPayloads?: boolean | undefined;
}

/** Writes an export to a file, which appears only once it is whole. Returns its size in bytes. */
export async function exportToFile(
  runtime: Runtime,
  path: string,
  target: string,
  options: ExportOptions,
): Promise<number> {
  if (isSameFileAt(path, target)) {
    throw new Failure('usage', msg`${target} is the recording itself, which the export would replace.`, {
      hint: msg`Choose another path.`,
    });
  }
  const { signal } = runtime;
  let size = 0;
  await replaceFile(target, async (draft) => {
    const file = await open(draft, 'w', 0o600);
    const write = (text: string): Promise<void> => {
      const bytes = Buffer.from(text);
      size += bytes.length;
      return file.writeFile(bytes);
    };
    await exportRecording(runtime, path, write, { ...options, signal }).finally(() => file.close());
    signal.throwIfAborted();
  });
  return size;
}

/** Redacts and converts a recording, one piece of the file at a time. The reading waits for `write`. */
export async function exportRecording(
  runtime: Runtime,
  path: string,
  write: (text: string) => Promise<void> | undefined,
  options: ExportOptions,
): Promise<void> {
  const { format, select, signal, isStreamed } = options;
  const { note } = runtime;
  if (format === 'scenario') {
    const { exportScenario } = await import('../scenarios/export-scenario.ts');
    const { text, notes } = await exportScenario(runtime, path, options.variables, select);
    await write(text);
    for (const each of notes) note(each);
    return;
  }
  const pieces: string[] = [];
  const exporter = exporterFor(runtime, options, (text) => pieces.push(text));
  let count = 0;
  let gaps = 0;
  let isUndated = false;
  const visitor: ExportVisitor = {
    event(event, line, isSelected) {
      if (event.kind === 'gap') gaps++;
      if (event.kind === 'open' ? startOf(event.at) === undefined : count === 0) isUndated = true;
      count++;
      if (!isSelected && exporter.skip) exporter.skip(event, line);
      else if (isSelected || ALWAYS_KEPT.includes(event.kind)) exporter.add(event, line);
    },
    // What turns out not to be a recording must leave no half of a document.
    pause: () => (count > 0 ? write(pieces.splice(0).join('')) : undefined),
  };
  const { matchesNoCall } = await readForExport(runtime, path, visitor, { select, signal, isStreamed });
  if (signal?.aborted) return;
  const flush = async (): Promise<boolean> => {
    await write(pieces.splice(0).join(''));
    return signal?.aborted !== true;
  };
  await exporter.finish(flush);
  await flush();
  if (matchesNoCall) note(msg`No call matches the filter.`);
  // A page shows its gaps itself.
  if (typeof format === 'function') return;
  if (gaps > 0) note(msg`The recording has gaps, so calls may be missing. mcptap show --errors lists them.`);
  if (isUndated) note(msg`The recording does not say when a connection began, so its times count from 1970.`);
}

function exporterFor(
  runtime: Runtime,
  { format, hasPayloads = false }: ExportOptions,
  write: Write,
): Exporter {
  if (typeof format === 'function') return format(write);
  if (format === 'har') return harExporter(write);
  const variables = new OtelVariables(runtime.host.env, runtime.note);
  return otlpExporter(write, variables.resource(), {
    hasPayloads,
    longestValue: variables.longestValue ?? Number.POSITIVE_INFINITY,
  });
}
