import type { JSX } from 'preact';
import { msg } from '../../../core/base/text.ts';
import type { Finding, KnownServer, Session } from '../../../features/viewer/shapes.ts';
import { escapeLine } from '../../view/escape.ts';
import { Choice } from '../parts/choice.tsx';
import { Bar } from '../shell/top-bar.tsx';
import { view } from '../state/view.ts';
import { t } from '../words.ts';
import type { ViewerData } from './data/viewer-data.ts';
import { go, place, type Tab } from './place.ts';
import { newDraft } from './send/composer.tsx';
import { update } from './work.ts';

interface Props {
  readonly data: ViewerData;
  readonly shown: readonly Session[];
  readonly findings: readonly Finding[] | undefined;
  readonly servers: readonly KnownServer[];
}

export function ViewerBar({ data: { actions }, shown, findings = [], servers }: Props): JSX.Element {
  const isBad = findings.some(({ severity }) => severity === 'error');
  const tabs: [Tab, JSX.Element | string][] = [
    ['calls', t(msg`Calls`)],
    ['timeline', t(msg`Timeline`)],
    [
      'findings',
      <>
        {t(msg`Findings`)}{' '}
        {findings.length > 0 && <span class={isBad ? 'count bad' : 'count'}>{findings.length}</span>}
      </>,
    ],
    ['stats', t(msg`Stats`)],
  ];
  if (actions) tabs.push(['compare', t(msg`Compare`)]);
  // The dashboard's "Live" would claim too much of a file, so it is said only of running taps.
  const hasConnection =
    actions !== undefined && (view.connection !== 'live' || shown.some(({ isLive }) => isLive));
  const last = actions ? (
    <button type="button" id="new-call" onClick={() => update({ draft: newDraft(servers) })}>
      {t(msg`Call a tool`)} <kbd>N</kbd>
    </button>
  ) : (
    <h1 class="file-name">{escapeLine(shown[0]?.name ?? '')}</h1>
  );
  return (
    <>
      <Bar hasConnection={hasConnection} links={last}>
        <Choice
          label={msg`Views`}
          look="tabs"
          options={tabs}
          value={place.tab}
          onChange={(tab) => go({ tab })}
        />
      </Bar>
      {actions && view.connection === 'lost' && (
        <p class="banner" role="alert">
          {t(msg`mcptap web has stopped or cannot be reached. What you see may be out of date.`)}
        </p>
      )}
    </>
  );
}
