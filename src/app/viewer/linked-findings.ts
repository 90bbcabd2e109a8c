import type { Finding as Found } from '../../core/report/report.ts';
import { SEVERITIES } from '../../core/report/rule.ts';
import type { RowIndex } from '../../features/viewer/index/row-index.ts';
import { rowKey } from '../../features/viewer/list/rows.ts';
import type { Finding } from '../../features/viewer/shapes.ts';
import type { Translator } from '../../features/viewer/translated.ts';

const ABOUT_SILENCE = ['triage.unanswered', 'rpc.one-response'];

/** Findings as the page shows them: the worst first, each with the rows that hold its lines. */
export function linkedFindings(
  found: readonly Found[],
  index: Pick<RowIndex, 'id' | 'table'>,
  translator: Translator,
  mayGrow = false,
): Finding[] {
  const rowsByLine = index.table.rowsOnLines(new Set(found.flatMap(({ lines = [] }) => lines)));
  const worstFirst = found.toSorted(
    (a, b) => SEVERITIES.indexOf(b.severity) - SEVERITIES.indexOf(a.severity),
  );
  return worstFirst.flatMap(({ rule, severity, subject, message, hint, evidence, lines = [] }) => {
    const rows = [...new Set(lines.flatMap((line) => rowsByLine.get(line) ?? []))];
    // The rules took the end of a growing file for the end of the conversation, and the answer may have come since.
    const isOwed = (row: number): boolean =>
      ['unanswered', 'http_failure', undefined].includes(index.table.traits(row).status);
    if (mayGrow && ABOUT_SILENCE.includes(rule) && rows.length > 0 && !rows.some(isOwed)) return [];
    return {
      session: index.id,
      rule,
      severity,
      subject,
      message: translator.text(message),
      hint: hint && translator.text(hint),
      evidence,
      rows: rows.map((row) => rowKey(index.id, row)),
    };
  });
}
