import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { asString, at } from '../../../core/base/json.ts';
import { tryParseJson } from '../../../core/base/json-parse.ts';
import { FilterMistake } from '../../../core/trace/filter/mistake.ts';
import { tryParseFilter } from '../../../core/trace/filter/parse-filter.ts';
import type { Finding, KnownServer, Row, Session } from '../../../features/viewer/shapes.ts';
import { usePolled } from './data/use-polled.ts';
import type { ViewerData } from './data/viewer-data.ts';
import { ComparePanel } from './detail/compare-panel.tsx';
import { DetailPanel } from './detail/detail-panel.tsx';
import { revisionOf } from './detail/messages.ts';
import { CallList } from './list/call-list.tsx';
import { FilterBar } from './list/filter-bar.tsx';
import { NoRows, Notices } from './notices.tsx';
import { DropZone } from './open-files.tsx';
import { place, shownSessions } from './place.ts';
import { Composer } from './send/composer.tsx';
import { ConsentDialog } from './send/consent.tsx';
import { ScenarioDialog } from './send/scenario-dialog.tsx';
import { SessionList } from './session-list.tsx';
import { ViewerBar } from './viewer-bar.tsx';
import { CompareView } from './views/compare-view.tsx';
import { FindingsView } from './views/findings-view.tsx';
import { StatsView } from './views/stats-view.tsx';
import { TimelineView } from './views/timeline-view.tsx';
import { Welcome } from './views/welcome.tsx';
import { work } from './work.ts';

const POLL_MS = 2000;
const SERVERS_POLL_MS = 5000;
const NO_SERVERS: readonly KnownServer[] = [];

interface Props {
  readonly data: ViewerData;
  readonly sessions: readonly Session[];
}

export function Workspace({ data, sessions }: Props): JSX.Element {
  const { actions } = data;
  const { tab, call, against, sort, showsAll } = place;
  const ids = shownSessions(sessions.flatMap(({ id, isDefault }) => (isDefault ? id : [])));
  const shown = sessions.filter(({ id }) => ids.includes(id));
  const list = { sessions: ids.toSorted(), filter: useValidFilter(), sort, showsAll };
  const subject = list.sessions.join();
  const isLive = shown.some(({ isLive, kind }) => isLive || kind === 'sent');
  const isReading = shown.some(({ progress }) => progress !== undefined);
  const isGrowing = isLive || isReading;
  // A file that was read anew, or whose tap has just ended, needs one more look.
  const revision = `${isGrowing} ${isReading} ${work.changes} ${isGrowing ? '' : shown.map(({ bytes }) => bytes)}`;
  const findings = usePolled(subject, () => data.findings(list.sessions, work.includesLarge), {
    revision: `${revision} ${work.includesLarge}`,
    again: (last) => (actions && (isGrowing || !last || last.running.length > 0) ? POLL_MS : undefined),
  });
  const { value: servers = NO_SERVERS } = usePolled(subject, () => data.servers(list.sessions), {
    revision: `${revision} ${work.draft !== undefined} ${isGrowing && call}`,
    again: () => (isLive ? SERVERS_POLL_MS : undefined),
  });
  const found = findings.value?.findings;
  const severities = useMemo(() => worstByRow(found ?? []), [found]);
  const terms = useMemo(() => termsOf(servers), [servers]);
  const [rowRevision, noteOpenRow] = useRowChanges();
  const view = { data, list, isGrowing };
  // Stats say how a model uses the tools, which calls sent by hand would blur.
  const ofClients = shown.flatMap(({ id, isSent }) => (isSent ? [] : id)).sort();
  const isEmpty = sessions.length === 0;
  return (
    <>
      <ViewerBar data={data} shown={shown} findings={found} servers={servers} />
      <div class="viewer">
        {actions && <SessionList actions={actions} sessions={sessions} shown={ids} />}
        <main>
          {!isEmpty && (tab === 'calls' || tab === 'timeline' || (tab === 'stats' && actions)) && (
            <FilterBar
              terms={terms}
              hasHttp={tab === 'calls' && servers.some(({ address }) => /^https?:/i.test(address))}
            />
          )}
          {isEmpty && <Welcome />}
          {!isEmpty && tab === 'calls' && (
            <CallList
              data={data}
              list={list}
              isLive={isLive}
              severities={severities}
              empty={<NoRows shown={shown} />}
              onOpenRow={noteOpenRow}
            />
          )}
          {!isEmpty && tab === 'timeline' && <TimelineView {...view} />}
          {!isEmpty && tab === 'findings' && <FindingsView loaded={findings} sessions={shown} />}
          {!isEmpty && tab === 'stats' && (
            <StatsView
              {...view}
              list={{ ...list, sessions: ofClients.length > 0 ? ofClients : list.sessions }}
            />
          )}
          {!isEmpty && tab === 'compare' && actions && (
            <CompareView actions={actions} sessions={sessions} shown={shown} />
          )}
          <Notices data={data} shown={shown} />
        </main>
        {actions && work.draft && (
          <Composer key={work.draft.origin} actions={actions} draft={work.draft} servers={servers} />
        )}
        {!work.draft && call && against && <ComparePanel data={data} before={against} after={call} />}
        {!work.draft && call && !against && (
          <DetailPanel
            data={data}
            call={call}
            revision={rowRevision}
            findings={found ?? []}
            servers={servers}
          />
        )}
      </div>
      {actions && <DropZone actions={actions} />}
      <ConsentDialog />
      {work.scenario && <ScenarioDialog scenario={work.scenario} />}
    </>
  );
}

/** What the open call's row has changed to. Opening another is no change, or its details would be loaded twice. */
function useRowChanges(): [string, (row: Row) => void] {
  const [revision, setRevision] = useState('');
  const last = useRef<Row>(undefined);
  const note = (row: Row): void => {
    if (last.current?.key === row.key && revisionOf(last.current) !== revisionOf(row))
      setRevision(revisionOf(row));
    last.current = row;
  };
  return [revision, note];
}

/** While the filter has a mistake, the list stays as it last was. */
function useValidFilter(): string {
  const last = useRef('');
  if (!(tryParseFilter(place.filter) instanceof FilterMistake)) last.current = place.filter.trim();
  return last.current;
}

function worstByRow(findings: readonly Finding[]): Map<string, Finding['severity']> {
  const ofSeverity = (severity: Finding['severity']) =>
    findings.flatMap((each) =>
      each.severity === severity ? each.rows.map((key) => [key, severity] as const) : [],
    );
  return new Map([...ofSeverity('info'), ...ofSeverity('warning'), ...ofSeverity('error')]);
}

function termsOf(servers: readonly KnownServer[]): string[] {
  const term = (key: string, name: string): string =>
    `${key}:${/^[\w./@-]+$/.test(name) ? name : JSON.stringify(name)}`;
  const tools = servers.flatMap((server) =>
    server.tools.flatMap((tool) => asString(at(tryParseJson(tool), 'name')) ?? []),
  );
  const methods = ['tools/call', 'tools/list', 'resources/*', 'prompts/*', 'notifications/*'].map(
    (name) => `method:${name}`,
  );
  return [
    ...new Set([
      ...tools.map((name) => term('tool', name)),
      ...servers.map(({ name }) => term('server', name)),
      ...methods,
    ]),
  ];
}
