import type { ComponentChildren, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { isArray, isObject, type Json, members } from '../../../../core/base/json.ts';
import { jsonInside } from '../../../../core/base/json-parse.ts';
import { writeJson } from '../../../../core/base/json-write.ts';
import { msg, shorten } from '../../../../core/base/text.ts';
import { escapeLine } from '../../../view/escape.ts';
import { useFirstFew } from '../../parts/first-few.tsx';
import { t } from '../../words.ts';
import { LongText } from './long-text.tsx';

const MEMBERS_AT_ONCE = 100;
/** About so many lines are open at first. */
const OPEN_LINES = 60;
const MAX_STRING_LENGTH = 600;
const MAX_HINT_LENGTH = 70;
const HINTED_MEMBERS = 6;

type Entry = readonly [name: string, value: Json];

export function JsonTree({ value }: { readonly value: Json }): JSX.Element {
  const entries = useMemo(() => entriesOf(value), [value]);
  return (
    <div class="json-tree">
      {entries?.length ? (
        <Members entries={entries} isList={isArray(value)} room={OPEN_LINES} />
      ) : (
        <Leaf value={value} />
      )}
    </div>
  );
}

interface MembersProps {
  readonly entries: readonly Entry[];
  readonly isList: boolean;
  readonly room: number;
}

function Members({ entries, isList, room }: MembersProps): JSX.Element {
  const [shown, more] = useFirstFew(entries, MEMBERS_AT_ONCE);
  const branches = shown.filter(([, value]) => isArray(value) || isObject(value)).length;
  const each = Math.min(room - 1, (room - shown.length) / Math.max(1, branches));
  return (
    <ul>
      {shown.map(([name, value]) => (
        <Member
          key={name}
          label={<span class={isList ? 'index' : 'key'}>{escapeLine(name)}</span>}
          value={value}
          room={each}
        />
      ))}
      {more && <li>{more}</li>}
    </ul>
  );
}

interface MemberProps {
  readonly label: ComponentChildren;
  readonly value: Json;
  readonly room: number;
}

function Member({ label, value: given, room }: MemberProps): JSX.Element {
  const value = useMemo(() => jsonInside(given) ?? given, [given]);
  const entries = useMemo(() => entriesOf(value), [value]);
  const [isOpen, setOpen] = useState((entries?.length ?? 0) <= room);
  if (!entries?.length)
    return (
      <li class="leaf">
        {label} <Leaf value={given} />
      </li>
    );
  return (
    <li>
      <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>
          {label} {value !== given && <span class="tag">{t(msg`JSON in text`)}</span>}{' '}
          <span class="hint">{isArray(value) ? `[${entries.length}]` : isOpen ? '' : hintOf(entries)}</span>
        </summary>
        {isOpen && <Members entries={entries} isList={isArray(value)} room={room} />}
      </details>
    </li>
  );
}

function Leaf({ value }: { readonly value: Json }): JSX.Element {
  if (typeof value !== 'string') return <span class="literal">{writeJson(value)}</span>;
  return (
    <span class="string">
      "<LongText text={value} step={MAX_STRING_LENGTH} />"
    </span>
  );
}

function entriesOf(value: Json): readonly Entry[] | undefined {
  if (isArray(value)) return value.map((item, index) => [String(index), item]);
  return isObject(value) ? members(value) : undefined;
}

function hintOf(entries: readonly Entry[]): string {
  const brief = (value: Json): string =>
    isArray(value)
      ? '[…]'
      : isObject(value)
        ? '{…}'
        : writeJson(typeof value === 'string' ? shorten(value, MAX_HINT_LENGTH) : value);
  const parts = entries.slice(0, HINTED_MEMBERS).map(([name, value]) => `${name}: ${brief(value)}`);
  return `{ ${escapeLine(shorten(parts.join(', ') + (entries.length > HINTED_MEMBERS ? ', …' : ''), MAX_HINT_LENGTH))} }`;
}
