import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { msg } from '../../../../core/base/text.ts';
import { formatBytes, formatDuration } from '../../../../core/base/units.ts';
import type { Detail, Finding, KnownServer } from '../../../../features/viewer/shapes.ts';
import { escapeLine } from '../../../view/escape.ts';
import { attempt } from '../../api/request.ts';
import { Choice } from '../../parts/choice.tsx';
import { CopyButton } from '../../parts/copy-button.tsx';
import { t } from '../../words.ts';
import { usePolled } from '../data/use-polled.ts';
import type { ViewerData } from '../data/viewer-data.ts';
import { CallLink, CloseButton, ServerName, Status, Trouble } from '../parts/labels.tsx';
import { count, nameOf } from '../parts/words.ts';
import { go, place } from '../place.ts';
import { FindingCard } from '../views/findings-view.tsx';
import { update, work } from '../work.ts';
import { commandOf, draftOf, withJoinedLogs } from './messages.ts';
import { Overview } from './overview.tsx';
import { StepList } from './steps.tsx';

const POLL_MS = 700;

type Part = 'overview' | 'frames' | 'http' | 'findings';

interface Props {
  readonly data: ViewerData;
  readonly call: string;
  /** Changes when the list has seen the call change. */
  readonly revision: string;
  readonly findings: readonly Finding[];
  readonly servers: readonly KnownServer[];
}

export function closePanel(): void {
  go({ call: undefined, against: undefined });
  document.getElementById('calls')?.focus();
}

export function DetailPanel({ data, call, revision, findings, servers }: Props): JSX.Element {
  const { value: detail, problem } = usePolled(call, () => data.detail(call), {
    revision: `${revision} ${work.changes}`,
    again: (last) => (data.actions && (!last || last.row.status === 'open') ? POLL_MS : undefined),
  });
  const [chosen, choose] = useState<Part>('overview');
  const [isIndented, setIndented] = useState(false);
  if (!detail)
    return (
      <aside class="panel" aria-label={t(msg`Details`)}>
        <header class="title">
          <Trouble text={problem} />
          <CloseButton onClick={closePanel} />
        </header>
      </aside>
    );
  const { row, steps, omitted } = detail;
  const http = steps.filter(({ kind }) => kind === 'http');
  const frames = steps.filter(({ kind }) => kind !== 'http');
  const own = findings.filter(({ rows }) => rows.includes(row.key));
  const parts: [Part, JSX.Element | string, boolean][] = [
    ['overview', t(msg`Overview`), true],
    ['frames', t(msg`Frames`), frames.length > 0],
    ['http', 'HTTP', http.length > 0 && frames.length > 0],
    [
      'findings',
      <>
        {t(msg`Findings`)}{' '}
        <span class={own.some(({ severity }) => severity === 'error') ? 'count bad' : 'count'}>
          {own.length}
        </span>
      </>,
      own.length > 0,
    ],
  ];
  const offered = parts.filter(([, , isOffered]) => isOffered);
  const part = offered.some(([each]) => each === chosen) ? chosen : 'overview';
  return (
    <aside class="panel" aria-label={t(msg`Details`)}>
      <DetailHead data={data} detail={detail} servers={servers} />
      <Choice
        label={msg`Details`}
        look="tabs"
        options={offered.map(([each, label]) => [each, label])}
        value={part}
        onChange={choose}
      />
      <div class="panel-body" key={`${row.key} ${part}`}>
        {omitted > 0 && (
          <p class="warning">
            {t(msg`${count(omitted)} steps in the middle are left out. mcptap show prints them all.`)}
          </p>
        )}
        {part === 'overview' && <Overview detail={detail} />}
        {part === 'frames' && (
          <>
            <label class="hint check">
              <input type="checkbox" checked={isIndented} onChange={() => setIndented(!isIndented)} />
              {t(msg`Indent. Otherwise each frame is exactly as it was sent.`)}
            </label>
            <StepList
              steps={withJoinedLogs(frames)}
              isOpen={({ role }) => role !== undefined || frames.length === 1}
              isIndented={isIndented}
            />
          </>
        )}
        {part === 'http' && <StepList steps={http} isOpen={() => true} isIndented={false} />}
        {part === 'findings' && own.map((finding, index) => <FindingCard key={index} finding={finding} />)}
      </div>
    </aside>
  );
}

function DetailHead({
  data,
  detail,
  servers,
}: Pick<Props, 'data' | 'servers'> & { readonly detail: Detail }): JSX.Element {
  const { row, resends } = detail;
  const { durationMs, size, resendOf, method, tool, target } = row;
  const draft = useMemo(() => draftOf(detail, servers), [detail, servers]);
  const command = useMemo(() => draft && commandOf(draft), [draft]);
  // The panel keeps the last call on show while the next one loads, and E must not edit the wrong one.
  const edit = async (): Promise<void> =>
    update({ draft: place.call === row.key ? draft : draftOf(await data.detail(place.call ?? ''), servers) });
  const measures = [
    durationMs !== undefined && formatDuration(durationMs),
    size > 0 && formatBytes(size),
    tool === undefined ? target : method,
  ];
  return (
    <header>
      <div class="title">
        <h2>{nameOf(row)}</h2>
        <Status row={row} />
        <CloseButton onClick={closePanel} />
      </div>
      <p class="hint measures">
        <ServerName name={row.server} />
        {measures.map((each) => each && <span key={each}>{escapeLine(each)}</span>)}
      </p>
      <div class="buttons">
        {data.actions && (draft || place.call !== row.key) && (
          <button
            type="button"
            id="edit-call"
            class={draft ? undefined : 'unseen'}
            onClick={() => attempt(edit())}
          >
            {t(msg`Edit and resend`)} <kbd>E</kbd>
          </button>
        )}
        {command && <CopyButton text={command} label={msg`Copy as a command`} />}
        {data.actions && (
          <CopyButton text={`${location.origin}/#call=${place.call}`} label={msg`Copy the link`} />
        )}
      </div>
      {(resendOf || resends.length > 0) && (
        <p class="hint links">
          {resendOf && <CallLink call={resendOf}>{t(msg`Go to the original`)}</CallLink>}
          {resendOf && (
            <button type="button" class="link" onClick={() => go({ against: resendOf })}>
              {t(msg`Compare with the original`)}
            </button>
          )}
          {resends.map((key, index) => (
            <CallLink key={key} call={key}>
              {t(msg`Resend ${index + 1}`)}
            </CallLink>
          ))}
        </p>
      )}
    </header>
  );
}
