import type { CSSProperties, JSX } from 'preact';
import { msg, type Text } from '../../../../core/base/text.ts';
import { formatDuration } from '../../../../core/base/units.ts';
import type { Stats } from '../../../../features/viewer/shapes.ts';
import { escapeLine } from '../../../view/escape.ts';
import { useFirstFew } from '../../parts/first-few.tsx';
import { t } from '../../words.ts';
import { usePolled } from '../data/use-polled.ts';
import { CallLink, ServerName, Trouble } from '../parts/labels.tsx';
import { count } from '../parts/words.ts';
import type { ViewProps } from './timeline-view.tsx';

const POLL_MS = 1500;
const TOOLS_AT_ONCE = 15;

type Tool = Stats['tools'][number];

export function StatsView({ data, list, isGrowing }: ViewProps): JSX.Element {
  const { value, problem, isCurrent } = usePolled(
    JSON.stringify([list.sessions, list.filter]),
    () => data.stats(list),
    {
      revision: Number(isGrowing),
      again: (last) => (isGrowing || last?.isRunning ? POLL_MS : undefined),
    },
  );
  const { stats, isRunning = !problem } = value ?? {};
  return (
    <div class="sheet" aria-busy={!isCurrent}>
      <Trouble text={problem} />
      {!stats && isRunning && <p class="hint busy">{t(msg`Reading…`)}</p>}
      {value && !stats && !isRunning && (
        <p class="empty">
          {t(msg`This export holds no stats, because its recording was large, filtered or read from a pipe.`)}
        </p>
      )}
      {stats?.tools.length === 0 && (
        <p class="empty">{t(msg`There is no tool and no call of one to count.`)}</p>
      )}
      {stats && stats.tools.length > 0 && <Report stats={stats} />}
    </div>
  );
}

function Report({ stats: { tools, totals, unlisted, gaps } }: { readonly stats: Stats }): JSX.Element {
  const [shown, more] = useFirstFew(tools, TOOLS_AT_ONCE);
  const most = tools.reduce(
    (max, tool) => Math.max(max, (tool.definitionTokens ?? 0) + tool.resultTokens),
    1,
  );
  const slowest = tools.reduce((max, { latencyMs }) => Math.max(max, latencyMs?.p95 ?? 0), 0.001);
  const hasServers = new Set(tools.map(({ server }) => server)).size > 1;
  const known = (figure: number | null): string => (figure === null ? '?' : count(figure));
  const tiles: [string, Text][] = [
    [count(totals.calls), msg`tool calls, of which ${count(totals.errors)} failed`],
    [known(totals.definitionTokens), msg`tokens of definitions, in every request`],
    [count(totals.resultTokens), msg`tokens of results`],
    [known(totals.unusedTools), msg`unused tools, costing ${known(totals.unusedTokens)} tokens`],
  ];
  return (
    <>
      <div class="tiles">
        {tiles.map(([figure, label], index) => (
          <p class="card" key={index}>
            <b>{figure}</b>
            {t(label)}
          </p>
        ))}
      </div>
      {gaps > 0 && (
        <p class="warning">
          {t(msg`Messages are missing from the recordings, so the counts may be too low.`)}
        </p>
      )}
      {unlisted.length > 0 && (
        <p class="warning">
          {t(
            msg`The list of tools of ${unlisted.join(', ')} was not recorded in full, so definitions are missing.`,
          )}
        </p>
      )}
      <Struggles tools={tools.filter(({ examples }) => examples.length > 0)} />
      <div class="card table">
        <table class="figures costs">
          <thead>
            <tr>
              <th>{t(msg`Tool`)}</th>
              {hasServers && <th class="words optional">{t(msg`Server`)}</th>}
              <th>{t(msg`Calls`)}</th>
              <th>{t(msg`Errors`)}</th>
              <th class="optional">p50</th>
              <th class="optional">p95</th>
              <th class="latency optional" aria-label={t(msg`Duration`)} />
              <th class="optional">{t(msg`Definition`)}</th>
              <th>{t(msg`Results`)}</th>
              <th class="axis legend">
                <i class="definition" /> {t(msg`Definition`)} <i class="results" /> {t(msg`Results`)}
              </th>
            </tr>
          </thead>
          <tbody>
            {shown.map((tool) => (
              <ToolRow
                key={`${tool.server} ${tool.name}`}
                tool={tool}
                most={most}
                slowest={slowest}
                hasServers={hasServers}
              />
            ))}
          </tbody>
        </table>
        {more}
      </div>
      <p class="hint">
        {t(msg`Tokens are estimated from the runs of letters, digits and signs; models differ.`)}{' '}
        {totals.media > 0 &&
          t(msg`Images, audio and binary resources, not counted as tokens: ${count(totals.media)}.`)}{' '}
        {totals.uncheckedCalls > 0 &&
          t(msg`Calls that could not be compared with a listed schema: ${count(totals.uncheckedCalls)}.`)}
      </p>
    </>
  );
}

interface RowProps {
  readonly tool: Tool;
  readonly most: number;
  readonly slowest: number;
  readonly hasServers: boolean;
}

function ToolRow({ tool, most, slowest, hasServers }: RowProps): JSX.Element {
  const { name, server, calls, errors, latencyMs, definitionTokens, resultTokens, isUnused } = tool;
  const share = (part: number, whole: number): CSSProperties => ({ width: `${(100 * part) / whole}%` });
  return (
    <tr>
      <th title={name}>{escapeLine(name)}</th>
      {hasServers && (
        <td class="words optional">
          <ServerName name={server} />
        </td>
      )}
      <td>{isUnused ? <span class="tag status warn">{t(msg`never`)}</span> : count(calls)}</td>
      <td class={errors > 0 ? 'bad' : 'none'}>{count(errors)}</td>
      <td class="optional">{latencyMs ? formatDuration(latencyMs.p50) : '–'}</td>
      <td class="optional">{latencyMs ? formatDuration(latencyMs.p95) : '–'}</td>
      <td class="latency optional">
        <div class="stacked">
          {latencyMs && <i class="median" style={share(latencyMs.p50, slowest)} />}
          {latencyMs && <i class="tail" style={share(latencyMs.p95 - latencyMs.p50, slowest)} />}
        </div>
      </td>
      <td class="optional">{definitionTokens === null ? '?' : count(definitionTokens)}</td>
      <td
        class={resultTokens > 0 ? undefined : 'none'}
        title={t(msg`The largest result: ${count(tool.maxResultTokens)} tokens`)}
      >
        {count(resultTokens)}
      </td>
      <td class="axis">
        <div class="stacked">
          <i class="definition" style={share(definitionTokens ?? 0, most)} />
          <i class="results" style={share(resultTokens, most)} />
        </div>
      </td>
    </tr>
  );
}

function Struggles({ tools }: { readonly tools: readonly Tool[] }): JSX.Element | null {
  const examples = tools
    .toSorted((a, b) => b.strugglingCalls - a.strugglingCalls)
    .flatMap(({ name, examples }) => examples.map((each) => ({ ...each, name })));
  const [shown, more] = useFirstFew(examples, 4);
  if (examples.length === 0) return null;
  return (
    <section class="card finding">
      <h2>{t(msg`Where the model struggles`)}</h2>
      {shown.map((example, index) => (
        <header key={index}>
          <b>{escapeLine(example.name)}</b>
          <span>{t(msg`${count(example.count)}× ${describe(example)}`)}</span>
          {example.key && (
            <CallLink call={example.key} class="last">
              {t(msg`Show where`)}
            </CallLink>
          )}
        </header>
      ))}
      {more}
    </section>
  );
}

function describe({ kind, subject, reason = '' }: Tool['examples'][number]): Text {
  const words = {
    invalidArguments: msg`invalid arguments: ${subject} ${reason}`,
    inventedArguments: msg`an argument that the schema lacks: ${subject}`,
    inventedTool: subject
      ? msg`a tool that is not listed, perhaps for ${subject}`
      : msg`a tool that is not listed`,
    repeats: msg`the same call again, with the same answer`,
    corrections: msg`an error, and then a call that worked with another ${subject}`,
  };
  return words[kind];
}
