import { VERSION } from '../../../core/base/version.ts';
import { type Exporter, itemWriter, type Write } from '../exporter.ts';
import { attributesOf, type Values } from './attributes.ts';
import type { SpanOptions } from './span.ts';
import { trackSpans } from './span-tracker.ts';

/** What stands around the spans in a request to a collector. */
export function envelope(resource: Values): [before: string, after: string] {
  const described = JSON.stringify({ attributes: attributesOf(resource) });
  const scope = JSON.stringify({ name: 'mcptap', version: VERSION });
  return [`{"resourceSpans":[{"resource":${described},"scopeSpans":[{"scope":${scope},"spans":[`, ']}]}]}'];
}

/** One request body on one line, which is also how collectors keep OTLP in files. */
export function otlpExporter(write: Write, resource: Values, options: SpanOptions): Exporter {
  const [before, after] = envelope(resource);
  const writeItem = itemWriter(write);
  const calls = trackSpans(options, (span) => writeItem(JSON.stringify(span)));
  write(before);
  return {
    add: (event) => calls.add(event),
    skip: (event) => calls.add(event, true),
    finish() {
      calls.finish();
      write(`${after}\n`);
    },
  };
}
