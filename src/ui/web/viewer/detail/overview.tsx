import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { at, isObject, members } from '../../../../core/base/json.ts';
import { msg, type Text } from '../../../../core/base/text.ts';
import type { Detail, Row } from '../../../../features/viewer/shapes.ts';
import { escapeLine } from '../../../view/escape.ts';
import { t } from '../../words.ts';
import { TextBlock } from '../parts/long-text.tsx';
import { dateAndTime } from '../parts/words.ts';
import { AnswerView } from './answer-view.tsx';
import { Tree } from './content.tsx';
import { answerOf, inputOf, nestedSteps, parseStep, takesArguments, withJoinedLogs } from './messages.ts';
import { StepList } from './steps.tsx';

const WHY_NO_ANSWER: Partial<Record<NonNullable<Row['status']>, Text>> = {
  open: msg`No answer has come yet.`,
  unanswered: msg`No answer came before the connection or the recording ended.`,
  cancelled: msg`It was cancelled before an answer came.`,
  http_failure: msg`It failed in HTTP. The HTTP tab shows how.`,
};

export function Overview({ detail }: { readonly detail: Detail }): JSX.Element {
  const { row, peer } = detail;
  const facts: [Text, string | undefined][] = [
    [msg`Time`, dateAndTime(row.start)],
    [msg`Server`, peer.server],
    [msg`Client`, peer.client],
    [msg`Protocol`, peer.protocolVersion],
    [peer.transport === 'http' ? msg`URL` : msg`Command`, peer.address],
  ];
  return (
    <>
      {row.kind === 'call' ? <CallOverview detail={detail} /> : <EventOverview detail={detail} />}
      <dl class="facts">
        {facts.map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt>{t(name)}</dt>
                <dd>{escapeLine(value)}</dd>
              </div>
            ),
        )}
      </dl>
    </>
  );
}

function CallOverview({ detail }: { readonly detail: Detail }): JSX.Element {
  const { row, steps } = detail;
  const [input, answer] = useMemo(() => [inputOf(detail), answerOf(detail)] as const, [detail]);
  const nested = nestedSteps(detail);
  const isCut = steps.some(({ role, wholeLength }) => role && wholeLength);
  const why = isCut
    ? msg`It is too large to be shown here. The Frames tab has its start.`
    : row.status && WHY_NO_ANSWER[row.status];
  return (
    <>
      {input !== undefined && !(isObject(input) && members(input).length === 0) && (
        <section>
          <h3>{t(takesArguments(row.method) ? msg`Arguments` : msg`Parameters`)}</h3>
          <Tree value={input} />
        </section>
      )}
      <section class="result">
        <h3>{t(answer?.error !== undefined || row.status === 'tool_error' ? msg`Error` : msg`Result`)}</h3>
        {why && (!answer || row.status === 'open') ? (
          <p class="absent">{t(why)}</p>
        ) : (
          answer && <AnswerView answer={answer} />
        )}
        {answer && row.status === 'cancelled' && (
          <p class="hint">{t(msg`The call was cancelled, so its caller did not use this.`)}</p>
        )}
      </section>
      {nested.length > 0 && (
        <section>
          <h3>{t(msg`During the call`)}</h3>
          <StepList steps={withJoinedLogs(nested)} isOpen={({ kind }) => kind === 'stderr'} />
          {nested.some(({ kind }) => kind === 'stderr') && (
            <p class="hint">
              {t(msg`Lines of stderr are placed by their time. Where calls overlap, they may be another's.`)}
            </p>
          )}
        </section>
      )}
    </>
  );
}

function EventOverview({ detail: { row, steps } }: { readonly detail: Detail }): JSX.Element | null {
  const own = steps.filter(({ kind }) => kind === row.kind);
  const [first] = own;
  const params = useMemo(() => first && row.method && at(parseStep(first), 'params'), [first]);
  if (row.kind === 'http') return <StepList steps={steps} isOpen={() => true} isIndented={false} />;
  if (params) return <Tree value={params} />;
  const text = own.map((step) => step.text).join('\n');
  return text === '' ? null : <TextBlock text={text} />;
}
