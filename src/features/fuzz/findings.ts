import type { JsonObject } from '../../core/base/json.ts';
import { forEachLeaf } from '../../core/base/json-leaves.ts';
import { sameJson } from '../../core/base/json-write.ts';
import { type Fault, UNHANDLED } from '../faults/fault.ts';
import { type Exchange, type Step, variedIn } from './step.ts';

/** A fault, with the calls that led to it. The last of them shows it. */
export interface Sighting {
  readonly fault: Fault;
  readonly exchanges: readonly Exchange[];
}

export interface Suspect extends Sighting {
  /** The earlier cases on the same server. */
  readonly history: readonly (readonly Step[])[];
}

export interface FuzzFinding extends Sighting {
  /** It was seen again on a server that had just started. */
  readonly isConfirmed: boolean;
}

export function lastOf({ exchanges }: Sighting): Exchange {
  const last = exchanges.at(-1);
  if (!last) throw new Error('A fault was seen without a call.');
  return last;
}

/** A message without the values in it, which differ from call to call. */
export function causeKey(message: string, args: JsonObject = {}): string {
  let text = message.slice(0, 2000);
  forEachLeaf(args, (leaf) => {
    if (typeof leaf === 'string' && leaf.length > 3) text = text.replaceAll(leaf.slice(0, 2000), '');
  });
  return text.replace(/'[^']*'|"[^"]*"|\S*\d\S*|\b(?:undefined|null)\b|\W/g, '').slice(0, 50);
}

/**
 * Whether two sightings are taken to be one fault. They are two only if both the argument that brings them about and
 * the server's words differ, and both come of valid input, since a tool that checks nothing fails in endless ways.
 */
export function isSameFault(a: Sighting, b: Sighting): boolean {
  const [first, second] = [lastOf(a), lastOf(b)];
  if (first.step.tool !== second.step.tool) return false;
  if (a.fault.rule !== b.fault.rule) return false;
  const [ours, theirs] = [variedIn(first.step), variedIn(second.step)];
  const differsInInput = ours.length + theirs.length > 0 && !ours.some((name) => theirs.includes(name));
  const differsInWords =
    causeKey(a.fault.cause ?? '', first.args) !== causeKey(b.fault.cause ?? '', second.args);
  const mayDiffer = UNHANDLED.includes(a.fault.rule) || a.fault.rule === 'fuzz.output-schema';
  return !(mayDiffer && differsInWords && differsInInput && first.isValid && second.isValid);
}

/** Whether the last of these steps would only show a known fault again: they hold its calls, varied in the same way. */
export function repeats({ exchanges }: Sighting, steps: readonly Step[]): boolean {
  const isAlike = (known: Step, step: Step | undefined): boolean =>
    known.tool === step?.tool && variedIn(known).every((name) => sameJson(known.args[name], step.args[name]));
  const [known, step] = [exchanges.at(-1)?.step, steps.at(-1)];
  if (!known || !step || !isAlike(known, step)) return false;
  // A call that fails as it is may work with some change.
  if (exchanges.length === 1 && variedIn(known).length === 0) return variedIn(step).length === 0;
  let matched = 0;
  for (const each of steps.slice(0, -1))
    if (matched < exchanges.length - 1 && isAlike(exchanges[matched]?.step ?? known, each)) matched++;
  return matched === exchanges.length - 1 && (variedIn(known).length > 0 || variedIn(step).length === 0);
}

/** Whether a late fault is the cause of a sighting that was blamed on a call after it. */
export function explains(late: Sighting, other: Sighting): boolean {
  const isAmongCalls = other.exchanges.slice(0, -1).some(({ step }) => step.tool === lastOf(late).step.tool);
  return late.fault.isLate === true && late.fault.rule === other.fault.rule && isAmongCalls;
}
