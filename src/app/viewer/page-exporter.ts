import { hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { VERSION } from '../../core/base/version.ts';
import type { Exporter, Write } from '../../features/export/exporter.ts';
import { escaped, FACTS_ELEMENT, ROWS_ELEMENT } from '../../features/viewer/inline-data.ts';
import { InlineWriter } from '../../features/viewer/inline-writer.ts';
import { type ExportFacts, Stats } from '../../features/viewer/shapes.ts';
import { readPageFile } from '../../net/api/page.ts';
import { isFile } from '../../net/transport/stdio/find-program.ts';
import { stats } from '../operations/stats.ts';
import type { Runtime } from '../runtime.ts';
import { examine, MAX_UNASKED_BYTES } from './examinations.ts';
import { linkedFindings } from './linked-findings.ts';
import { linkedStats } from './linked-stats.ts';
import { quietRuntime } from './quiet-runtime.ts';
import { serverNameOf, type ViewerContext, viewerContext } from './source.ts';

const ID = 'call';
const ROWS_PER_FLUSH = 4096;

interface PageOptions extends Pick<ViewerContext, 'labelOf'> {
  /** No filter leaves calls out. */
  readonly isWhole: boolean;
}

/** The format of `export` that writes the viewer as one file, with its data inside. */
export async function pageFormat(
  runtime: Runtime,
  path: string,
  { labelOf, isWhole }: PageOptions,
): Promise<(write: Write) => Exporter> {
  const context = await viewerContext(runtime, labelOf);
  return (write) => pageExporter(context, path, isWhole, write);
}

function pageExporter(context: ViewerContext, path: string, isWhole: boolean, write: Write): Exporter {
  const { runtime, translator, labelOf } = context;
  const index = new InlineWriter({ id: ID, labelOf, translate: translator.text, nameOf: serverNameOf });
  const script = readPageFile('app.js').toString();
  write(`${head(runtime.clean(basename(path)), script)}<noscript id="${ROWS_ELEMENT}">\n`);
  return {
    add: (event, line) => write(index.add(event, line)),
    // A gap may have held a call that the filter would have selected.
    skip: (event, line) => (event.kind === 'gap' ? write(index.add(event, line)) : index.skip(event)),
    async finish(flush) {
      index.end();
      for (let row = 0; row < index.table.count; row++) {
        write(index.row(row));
        if (row % ROWS_PER_FLUSH === 0 && !(await flush())) return;
      }
      const facts = await factsOf(context, path, index, isWhole);
      const json = JSON.stringify(facts).replaceAll('<', '\\u003c');
      write(`</noscript>\n<script type="application/json" id="${FACTS_ELEMENT}">${json}</script>\n`);
      write(`<script type="module">${script}</script>\n</body></html>\n`);
    },
  };
}

function head(name: string, script: string): string {
  // Should markup ever slip through, it could neither run nor fetch anything.
  const scripts = `script-src 'sha256-${hash('sha256', script, 'base64')}'`;
  const policy = `default-src 'none'; style-src 'unsafe-inline'; ${scripts}; img-src data:; media-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(name)} · mcptap</title>
<style>${readPageFile('app.css')}</style></head>
<body>`;
}

async function factsOf(
  context: ViewerContext,
  path: string,
  index: InlineWriter,
  isWhole: boolean,
): Promise<ExportFacts> {
  const { runtime, translator } = context;
  const name = runtime.clean(basename(path));
  const bytes = isFile(path) ? statSync(path).size : undefined;
  // By now this redactor knows every secret of the file.
  const quiet = Object.assign(quietRuntime(runtime), { redactor: runtime.redactor });
  // A pipe cannot be read again, and findings would quote the calls that a filter has left out.
  const isExamined = isWhole && bytes !== undefined && bytes <= MAX_UNASKED_BYTES;
  return {
    version: VERSION,
    session: { id: ID, name, kind: 'file', bytes: bytes ?? 0, changedAt: 0, isLive: false, isDefault: true },
    traits: [...index.table.allTraits],
    peers: [...index.table.peers],
    findings: isExamined
      ? linkedFindings(await examine(quiet, path, async () => index), index, translator)
      : undefined,
    stats: isExamined
      ? maskedStats(linkedStats(await stats(quiet, [{ path }]), [{ path, index }]), runtime)
      : undefined,
  };
}

/** Only what the page shows is kept. The report was made in one pass, so a name may hold a secret that turned up later. */
function maskedStats(report: Stats, { redactor }: Runtime): Stats | undefined {
  const masked = JSON.stringify(report, (_, value: unknown) =>
    typeof value === 'string' ? redactor.text(value) : value,
  );
  return Stats.safeParse(JSON.parse(masked)).data;
}
