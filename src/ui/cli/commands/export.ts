import type { ExportOptions } from '../../../app/operations/export.ts';
import { exportRecording, exportToFile } from '../../../app/operations/export.ts';
import { findRecordings, type NamedRecording } from '../../../app/recordings/find-recordings.ts';
import { errorCode, type Failure } from '../../../core/base/failure.ts';
import { unwritable } from '../../../core/base/files.ts';
import { drained } from '../../../core/base/streams.ts';
import { msg } from '../../../core/base/text.ts';
import { pause } from '../../../core/base/timers.ts';
import { formatBytes } from '../../../core/base/units.ts';
import { stepLabel } from '../../view/step-label.ts';
import type { Command, Context } from '../context.ts';
import { SUCCESS } from '../exit-codes.ts';
import { filterFlag } from '../filter-flag.ts';
import { anyText, oneOf, optional, repeatable } from '../flag.ts';
import { payloadsFlag } from '../otlp-flags.ts';
import { givenVariables, variable } from '../scenario-flags.ts';

const FORMATS = ['scenario', 'html', 'har', 'otlp'] as const;
type Format = (typeof FORMATS)[number];
const LARGE_PAGE_BYTES = 20 * 2 ** 20;

const formatFlag = optional(
  '--format <format>',
  msg`scenario, html, har or otlp (default: by the ending of the -o file)`,
  oneOf(FORMATS),
);
const outFlag = optional('-o, --out <file>', msg`write here instead of standard output`, anyText);
const varFlag = repeatable(
  '--var <name=value>',
  msg`in a scenario, turn this value into a variable wherever it stands; repeatable`,
  variable,
);

export const command: Command = {
  usage: '[FILE | @NAME] --format scenario|html|har|otlp',
  flags: [formatFlag, outFlag, filterFlag, varFlag, payloadsFlag],
  examples: [
    'export session.jsonl -o tracker.mcp.yaml --var folder=/tmp/work',
    'export session.jsonl -o session.html',
    'export session.jsonl --format har -o session.har',
    'export @github --filter status:error -o errors.html',
    'export session.jsonl --format otlp --otlp-payloads',
  ],
  async run(context) {
    const named = context.takeOptional();
    context.expectNoMore();
    const target = context.get(outFlag) ?? '-';
    const format = context.get(formatFlag) ?? formatByName(target);
    if (!format) throw context.usageFailure(msg`--format is missing. It takes scenario, html, har or otlp.`);
    if (format !== 'otlp' && context.has(payloadsFlag))
      throw context.usageFailure(
        msg`--otlp-payloads is for --format otlp. The other formats always hold payloads.`,
      );
    if (format !== 'scenario' && context.has(varFlag))
      throw context.usageFailure(msg`--var is for --format scenario.`);
    // A failed test stopped half-way, with the wrong answers, and would replace the scenario that caught them.
    const [recording] = await findRecordings(context.runtime, named === undefined ? [] : [named], {
      skipsFailedTests: format === 'scenario',
    });
    await (target === '-' ? print(context, recording, format) : save(context, recording, format, target));
    return SUCCESS;
  },
};

function formatByName(target: string): Format | undefined {
  if (/\.ya?ml$/i.test(target)) return 'scenario';
  const ending = /\.(html?|har|otlp)(?:\.json)?$/.exec(target.toLowerCase())?.[1];
  return FORMATS.find((format) => ending && format.startsWith(ending));
}

async function print(context: Context, recording: NamedRecording, format: Format): Promise<void> {
  const { stdout } = context.host;
  const readerLeft = new AbortController();
  let failure: Failure | undefined;
  stdout.on('error', (error) => {
    if (errorCode(error) !== 'EPIPE') failure ??= unwritable('stdout', error);
    readerLeft.abort();
  });
  const write = (text: string): Promise<void> | undefined => {
    stdout.write(text);
    return drained(stdout);
  };
  await exportRecording(context.runtime, recording.path, write, {
    ...(await exportOptions(context, recording, format)),
    signal: readerLeft.signal,
    isStreamed: true,
  });
  // A failed write is reported a moment later.
  await pause(0);
  if (failure) throw failure;
}

async function save(
  context: Context,
  recording: NamedRecording,
  format: Format,
  target: string,
): Promise<void> {
  const size = await exportToFile(
    context.runtime,
    recording.path,
    target,
    await exportOptions(context, recording, format),
  );
  context.note(msg`Wrote ${target} (${formatBytes(size)}).`);
  if (format === 'html' && size > LARGE_PAGE_BYTES)
    context.note(
      msg`A browser will be slow to open a page of this size. --filter exports a part of the recording.`,
    );
}

async function exportOptions(
  context: Context,
  { path, server }: NamedRecording,
  format: Format,
): Promise<ExportOptions> {
  const filter = context.get(filterFlag);
  const select = filter && { filter, server };
  if (format !== 'html')
    return {
      format,
      select,
      hasPayloads: context.get(payloadsFlag),
      variables: givenVariables(context, varFlag),
    };
  const { pageFormat } = await import('../../../app/viewer/page-exporter.ts');
  return {
    select,
    format: await pageFormat(context.runtime, path, { labelOf: stepLabel, isWhole: !select }),
  };
}
