import { useRef, useState } from 'preact/hooks';
import type { Row, RowStep } from '../../../../features/viewer/shapes.ts';
import { usePolled } from '../data/use-polled.ts';
import type { ViewerData } from '../data/viewer-data.ts';
import { nestedSteps, revisionOf } from '../detail/messages.ts';

/** One row at a time shows its steps as lines of their own. A position counts rows, and a line counts both. */
export interface Expansion {
  readonly key: string | undefined;
  readonly steps: readonly RowStep[];
  expand(key: string | undefined): void;
  lineOf(position: number): number;
  positionOf(line: number): number;
  stepAt(line: number): RowStep | undefined;
}

export function useExpansion(
  data: ViewerData,
  rows: readonly Row[],
  from: number,
  list: string | undefined,
): Expansion {
  const [chosen, choose] = useState<{
    readonly key: string | undefined;
    readonly list: string | undefined;
  }>();
  const key = chosen?.list === list ? chosen?.key : undefined;
  // The row may have been scrolled out of the rows that are loaded.
  const last = useRef({ position: 0, revision: '' });
  const index = rows.findIndex((row) => row.key === key);
  const row = rows[index];
  if (row) last.current = { position: from + index, revision: revisionOf(row) };
  const { position, revision } = last.current;
  const { value } = usePolled(key ?? '', async () => (key ? data.detail(key) : undefined), { revision });
  const steps = value && value.row.key === key ? nestedSteps(value) : [];
  return {
    key,
    steps,
    expand: (next) => choose({ key: next, list }),
    lineOf: (at) => (at > position ? at + steps.length : at),
    positionOf: (line) => (line > position ? Math.max(position, line - steps.length) : line),
    stepAt: (line) => steps[line - position - 1],
  };
}
