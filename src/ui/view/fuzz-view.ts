import type { ToolTally } from '../../app/fuzz/tool-tally.ts';
import { groupBy } from '../../core/base/group-by.ts';
import { english, firstFew, msg, type Text } from '../../core/base/text.ts';
import type { Phase, Progress } from '../../features/fuzz/fuzz-run.ts';
import type { Screen } from './screen.ts';
import { table } from './table.ts';

const MAX_NAMED = 10;

const PHASES: Readonly<Record<Phase, Text>> = {
  examples: msg`Finding calls that succeed`,
  systematic: msg`Varying the arguments`,
  sequences: msg`Trying sequences`,
  random: msg`Trying random calls`,
  confirming: msg`Confirming and shrinking`,
};

export function progressText({ phase, calls, faults }: Progress): Text {
  return msg`${PHASES[phase]} (calls: ${calls}, faults: ${faults})`;
}

/** Each tool's share of successful calls. */
export function tallyLines(screen: Screen, tools: readonly ToolTally[]): string[] {
  const { paint } = screen;
  const marks = {
    passed: paint.green(`✓ ${screen.say(msg`no fault`)}`),
    failed: paint.red(`✗ ${screen.say(msg`fault`)}`),
    untested: paint.yellow(`? ${screen.say(msg`untested`)}`),
  };
  const called = tools.flatMap(({ name, status, calls, successes }) =>
    status === 'skipped'
      ? []
      : [
          [
            screen.say(msg`${name}`),
            marks[status],
            String(calls),
            `${Math.ceil((100 * successes) / Math.max(1, calls))}%`,
          ],
        ],
  );
  const head = [msg`Tool`, msg`Outcome`, msg`Calls`, msg`Succeeded`].map((text) =>
    paint.bold(screen.say(text)),
  );
  const skipped = tools.flatMap(({ name, reason }) => (reason ? [{ name, reason }] : []));
  const reasons = [...groupBy(skipped, ({ reason }) => english(reason)).values()].map((same) =>
    paint.dim(
      screen.say(
        msg`- not called, because ${same[0].reason}: ${firstFew(same, MAX_NAMED, ({ name }) => name)}`,
      ),
    ),
  );
  const advice =
    skipped.length > 0 ? [paint.dim(screen.say(msg`  --allow-tool NAME lets a tool be called.`))] : [];
  return [...table([head, ...called], 2), ...reasons, ...advice, ''];
}
