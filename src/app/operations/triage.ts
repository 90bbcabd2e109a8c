import { firstFew, msg } from '../../core/base/text.ts';
import { EventRedactor } from '../../core/redaction/event-redactor.ts';
import { type Finding, mergeReports, type Report } from '../../core/report/report.ts';
import { Triage } from '../../features/triage/triage.ts';
import type { NamedRecording } from '../recordings/find-recordings.ts';
import { BadLines, Reading } from '../recordings/reading.ts';
import type { Runtime } from '../runtime.ts';
import type { Examination, PolicyOptions } from '../verdicts/judge.ts';
import { judge } from '../verdicts/judge.ts';
import type { Verdict } from '../verdicts/verdict.ts';

const MAX_NAMED_SERVERS = 20;

/** What went wrong in a recording, and why. */
export function triage(runtime: Runtime, path: string, options: PolicyOptions): Promise<Verdict> {
  return judge(runtime, 'triage', options, () => examine(runtime, path));
}

/** One verdict on several recordings, which lists them. Where there are several, each finding names its own. */
export function triageAll(
  runtime: Runtime,
  recordings: readonly NamedRecording[],
  options: PolicyOptions,
): Promise<Verdict> {
  const named = recordings.map(({ path, server }) => ({ path, server: runtime.clean(server) }));
  const extra = { recordings: named };
  return judge(runtime, 'triage', options, async () => {
    const [only, other] = named;
    if (only && !other) return { ...(await examine(runtime, only.path)), extra };
    const reports: Report[] = [];
    for (const recording of named) {
      const { report } = await examine(runtime, recording.path);
      reports.push({ ...report, findings: report.findings.map((finding) => placed(finding, recording)) });
    }
    const servers = firstFew([...new Set(named.map(({ server }) => server))], MAX_NAMED_SERVERS, String);
    return {
      target: named.map(({ path }) => path).join(' '),
      report: mergeReports(reports),
      summary: msg`Read ${named.length} recordings: ${servers}.`,
      extra,
    };
  });
}

async function examine(runtime: Runtime, path: string): Promise<Examination> {
  const findings = new Triage();
  // A recording may be raw, and a secret must be masked before evidence is cut out of its frame.
  const events = new EventRedactor(runtime.redactor);
  await new Reading(runtime, path).read({
    event: (event, line) => findings.add(events.redact(event), line),
    badLine: new BadLines(runtime, path).report,
    pause: () => findings.catchUp(),
  });
  return { target: path, report: await findings.report(), file: { path, text: '' } };
}

function placed(finding: Finding, { path, server }: NamedRecording): Finding {
  return {
    ...finding,
    server,
    location: { path, line: finding.line ?? 1, column: 1 },
    message: msg`${server}: ${finding.message}`,
  };
}
