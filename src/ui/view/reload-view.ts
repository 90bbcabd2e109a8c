import { msg } from '../../core/base/text.ts';
import { formatDuration } from '../../core/base/units.ts';
import type { Finding } from '../../core/report/report.ts';
import { driftLines } from './health-view.ts';
import type { Screen } from './screen.ts';

/** `changes` is absent if the contract before or after could not be read. */
export function reloadLines(screen: Screen, ms: number, changes: readonly Finding[] | undefined): string[] {
  const took = formatDuration(ms);
  const text = !changes
    ? msg`Reloaded in ${took}.`
    : changes.length === 0
      ? msg`Reloaded in ${took}. The contract is the same.`
      : msg`Reloaded in ${took}. The contract has changed:`;
  return [`${screen.paint.green('mcptap:')} ${screen.say(text)}`, ...driftLines(screen, changes ?? [])];
}
