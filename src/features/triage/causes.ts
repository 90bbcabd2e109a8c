import { BoundedMap } from '../../core/base/bounded-map.ts';
import { mapValues, msg, plural } from '../../core/base/text.ts';
import { MAX_FINDING_LINES, type Observation } from '../../core/report/rule.ts';
import type { CauseName } from './rules.ts';
import { excerpt } from './wording.ts';

const MAX_KINDS = 200;
const MAX_SHOWN = 10;
const MAX_SAMPLES = 3;
const MAX_PENDING = 1000;

/** One occurrence of something going wrong. */
export interface Occurrence extends Omit<Observation, 'evidence'> {
  readonly cause: CauseName;
  readonly line: number;
  /** Occurrences with the same cause, subject and kind are repeats. */
  readonly kind?: string | undefined;
  /** What the recording shows, one entry a line. */
  readonly shows: readonly string[];
}

interface Group {
  readonly first: Occurrence;
  readonly samples: string[];
  readonly lines: number[];
  count: number;
  lastLine: number;
}

/** All that went wrong, with repeats grouped, in bounded memory. */
export class Causes {
  readonly #groups = new Map<string, Map<string, Group>>();
  /** Counts of the occurrences that found no room. */
  readonly #overflow = new Map<string, number>();
  readonly #pending = new BoundedMap<string, Group>(MAX_PENDING, (group) => this.#add(group));

  note(occurrence: Occurrence): void {
    this.#add(groupOf(occurrence));
  }

  /** Notes a failure that a later `dismiss` with the same key takes back, as a login does for a 401. */
  noteUnless(key: string, occurrence: Occurrence): void {
    const earlier = this.#pending.get(key);
    const group = groupOf(occurrence);
    if (earlier) merge(earlier, group);
    else this.#pending.set(key, group);
  }

  /** Returns whether there was anything to dismiss. */
  dismiss(key: string): boolean {
    const wasPending = this.#pending.get(key) !== undefined;
    this.#pending.delete(key);
    return wasPending;
  }

  /** Nothing can be dismissed after this, so what is pending counts. */
  settle(): void {
    for (const group of this.#pending.values()) this.#add(group);
  }

  /** The most frequent first. Rare ones beyond the first few are summed up in one. */
  of(cause: string): Observation[] {
    const groups = [...(this.#groups.get(cause)?.values() ?? [])].sort((a, b) => b.count - a.count);
    const shown = groups.slice(0, MAX_SHOWN).map(observationOf);
    const rest = groups.slice(MAX_SHOWN);
    if (rest.length === 0) return shown;
    const count = rest.reduce((sum, group) => sum + group.count, this.#overflow.get(cause) ?? 0);
    const subjects = [...new Set(rest.map(({ first }) => first.subject))];
    const isMild = rest.every(({ first }) => first.severity !== undefined && first.severity !== 'error');
    return [
      ...shown,
      {
        subject: 'others',
        message: plural(
          count,
          msg`There is 1 more case of this kind.`,
          msg`There are ${count} more cases of this kind.`,
        ),
        lines: rest.flatMap(({ lines }) => lines).slice(0, MAX_FINDING_LINES),
        evidence: excerpt(subjects.join(', ')),
        hint: msg`Run mcptap show --errors to list every failed step.`,
        severity: isMild ? 'info' : undefined,
      },
    ];
  }

  #add(group: Group): void {
    const { cause, subject, kind = '' } = group.first;
    const groups = this.#groups.get(cause) ?? new Map<string, Group>();
    this.#groups.set(cause, groups);
    const key = `${subject}\n${kind}`;
    const earlier = groups.get(key);
    if (earlier) merge(earlier, group);
    else if (groups.size < MAX_KINDS) groups.set(key, detached(group));
    else this.#overflow.set(cause, (this.#overflow.get(cause) ?? 0) + group.count);
  }
}

function groupOf(first: Occurrence): Group {
  const shown = first.shows.map((text) => excerpt(text)).join('\n  ');
  return {
    first: { ...first, shows: [] },
    samples: [`line ${first.line}: ${shown}`],
    lines: [first.line],
    count: 1,
    lastLine: first.line,
  };
}

function merge(group: Group, { samples, lines, count, lastLine }: Group): void {
  group.lines.push(...lines.slice(0, MAX_FINDING_LINES - group.lines.length));
  group.count += count;
  group.lastLine = Math.max(group.lastLine, lastLine);
  // One stack trace is enough, but single lines are worth seeing a few of.
  if (group.samples.length < MAX_SAMPLES && !group.samples[0]?.includes('\n'))
    group.samples.push(...samples.slice(0, 1));
}

function detached(group: Group): Group {
  return { ...group, first: { ...group.first, message: mapValues(group.first.message, excerpt) } };
}

function observationOf({ first, samples, lines, count, lastLine }: Group): Observation {
  const { subject, pointer, message, hint, severity, line } = first;
  return {
    subject,
    pointer,
    hint,
    severity,
    line,
    lines,
    message:
      count === 1 ? message : msg`${message} This happened ${count} times, on lines ${line} to ${lastLine}.`,
    evidence: samples.join('\n'),
  };
}
