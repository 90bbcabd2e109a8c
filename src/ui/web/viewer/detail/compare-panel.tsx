import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import {
  type AnswerComparison,
  compareAnswers,
  compareValues,
} from '../../../../core/answer/compare/compare-answers.ts';
import { msg, type Text } from '../../../../core/base/text.ts';
import { formatBytes, formatDuration } from '../../../../core/base/units.ts';
import { shownChange } from '../../../../features/viewer/changes.ts';
import type { Detail } from '../../../../features/viewer/shapes.ts';
import { t } from '../../words.ts';
import { usePolled } from '../data/use-polled.ts';
import type { ViewerData } from '../data/viewer-data.ts';
import { Changes } from '../parts/changes.tsx';
import { CallLink, CloseButton, ServerName, Status, Trouble } from '../parts/labels.tsx';
import { clock, nameOf } from '../parts/words.ts';
import { go } from '../place.ts';
import { AnswerView } from './answer-view.tsx';
import { answerOf, inputOf } from './messages.ts';

const POLL_MS = 700;

interface Props {
  readonly data: ViewerData;
  readonly before: string;
  readonly after: string;
}

export function ComparePanel({ data, before, after }: Props): JSX.Element {
  const { value, problem } = usePolled(
    `${before} ${after}`,
    () => Promise.all([data.detail(before), data.detail(after)]),
    {
      again: (last) =>
        data.actions && (last?.some(({ row }) => row.status === 'open') ?? true) ? POLL_MS : undefined,
    },
  );
  return (
    <aside class="panel" aria-label={t(msg`Two calls compared`)}>
      <header class="title">
        <h2 class="plain">{t(msg`Two calls compared`)}</h2>
        <button type="button" class="quiet" onClick={() => go({ call: before, against: after }, false)}>
          {t(msg`Swap`)}
        </button>
        <CloseButton onClick={() => go({ against: undefined })} />
      </header>
      <div class="panel-body">
        <Trouble text={problem} />
        {value && <Compared before={value[0]} after={value[1]} />}
      </div>
    </aside>
  );
}

function Compared({ before, after }: { readonly before: Detail; readonly after: Detail }): JSX.Element {
  const { inputs, answers, old, current } = useMemo(() => {
    const [old, current] = [answerOf(before), answerOf(after)];
    const context = { tool: before.row.tool, arguments: inputOf(before) };
    const inputs = compareValues(inputOf(before) ?? {}, inputOf(after) ?? {});
    return { inputs, old, current, answers: old && current && compareAnswers(old, current, context) };
  }, [before, after]);
  return (
    <>
      <div class="sides">
        <Side detail={before} sign="−" />
        <Side detail={after} sign="+" />
      </div>
      {/* What a caller sent differs for a reason, even if it looks like a time or an id. */}
      <Section
        title={msg`Arguments`}
        comparison={{ ...inputs, changes: [...inputs.changes, ...inputs.volatile], volatile: [] }}
      />
      {answers ? (
        <Section title={msg`Result`} comparison={answers} />
      ) : (
        <p class="absent">{t(msg`One of them has no answer to compare.`)}</p>
      )}
      <section>
        <h3>{t(msg`Side by side`)}</h3>
        <div class="sides">
          <div>{old && <AnswerView key={before.row.key} answer={old} />}</div>
          <div>{current && <AnswerView key={after.row.key} answer={current} />}</div>
        </div>
      </section>
    </>
  );
}

function Side({ detail: { row }, sign }: { readonly detail: Detail; readonly sign: string }): JSX.Element {
  const { key, start, durationMs, size, server } = row;
  return (
    <div class={sign === '+' ? 'side later' : 'side earlier'}>
      <p class="title">
        <CallLink call={key}>
          {sign} {nameOf(row)}
        </CallLink>
        <Status row={row} />
      </p>
      <ServerName name={server} />
      <p class="hint">
        {[clock(start), durationMs !== undefined && formatDuration(durationMs), formatBytes(size)]
          .filter(Boolean)
          .join(' · ')}
      </p>
    </div>
  );
}

function Section({
  title,
  comparison,
}: {
  readonly title: Text;
  readonly comparison: AnswerComparison;
}): JSX.Element {
  const { changes, volatile, omitted } = comparison;
  return (
    <section>
      <h3>{t(title)}</h3>
      {changes.length > 0 ? (
        <Changes changes={changes.map(shownChange)} omitted={omitted} />
      ) : (
        volatile.length === 0 && <p class="hint">{t(msg`No difference.`)}</p>
      )}
      {volatile.length > 0 && (
        <>
          <p class="hint">{t(msg`These look new in every run, like times and generated ids:`)}</p>
          <Changes changes={volatile.map(shownChange)} />
        </>
      )}
    </section>
  );
}
