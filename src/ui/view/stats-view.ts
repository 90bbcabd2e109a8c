import { groupBy } from '../../core/base/group-by.ts';
import { firstFew, joinText, msg, plural, type Text } from '../../core/base/text.ts';
import { formatDuration } from '../../core/base/units.ts';
import {
  isUnused,
  type ServerStats,
  type StatsReport,
  type ToolStats,
  type Totals,
  totalTokens,
} from '../../features/stats/report.ts';
import { escapeLine } from './escape.ts';
import { formatCount } from './figures.ts';
import type { Screen } from './screen.ts';
import { struggleLines } from './struggle-view.ts';
import { indent, table } from './table.ts';
import { cut, padEnd, widthOf } from './width.ts';
import { wrap } from './wrap.ts';

const MAX_BAR = 40;
const MIN_BAR = 8;
/** On a narrower screen the median and the largest result give way to the bars. */
const WIDE_COLUMNS = 110;
const MAX_NAME_WIDTH = 40;
const MIN_NAME_WIDTH = 12;
/** What the figures and the shortest bar take on a narrow screen. */
const FIGURES_WIDTH = 58;
const MAX_NAMED_UNUSED = 12;
const DEFINITION_BAR = '▒';
const RESULT_BAR = '█';

/** `limit` is the most rows for one server. */
export function statsLines(screen: Screen, report: StatsReport, limit: number): string[] {
  const { paint } = screen;
  const toolsOf = groupBy(report.tools, ({ server }) => server);
  const most = report.tools.reduce((max, tool) => Math.max(max, totalTokens(tool)), 1);
  const shown = report.servers.flatMap(({ name }) => toolsOf.get(name)?.slice(0, limit) ?? []);
  const [titles = '', ...rows] = toolRows(screen, shown, most);
  const servers = report.servers.map((server) => {
    const tools = toolsOf.get(server.name) ?? [];
    const more = tools.length - limit;
    return [
      ...headLines(screen, server.name, server),
      ...(tools.length > 0 ? indent([titles, ...rows.splice(0, Math.min(limit, tools.length))]) : []),
      ...remarks(server, tools, more).flatMap((text) => prose(screen, text, '  ')),
    ];
  });
  const closing = [
    ...(report.servers.length > 1 ? headLines(screen, screen.say(msg`All servers`), report.totals) : []),
    ...(report.gaps > 0
      ? prose(screen, msg`Messages are missing from the recordings, so the counts may be too low.`).map(
          paint.yellow,
        )
      : []),
    ...prose(
      screen,
      report.tools.length === 0
        ? msg`There is no tool and no call of one to count.`
        : msg`${DEFINITION_BAR} definition, sent with every request to the model. ${RESULT_BAR} all results. Tokens are estimated from the runs of letters, digits and signs; models differ.`,
    ).map(paint.dim),
  ];
  return [...servers, struggleLines(screen, report), closing]
    .filter(({ length }) => length > 0)
    .flatMap((block, index) => (index > 0 ? ['', ...block] : block));
}

function prose(screen: Screen, text: Text, margin = ''): string[] {
  return wrap(margin + screen.say(text), screen.columns);
}

function headLines(screen: Screen, name: string, totals: Totals): string[] {
  const { calls, errors, cancelled, unanswered, definitionTokens, resultTokens } = totals;
  const counts = joinText([
    plural(calls, msg`1 call`, msg`${formatCount(calls)} calls`),
    plural(errors, msg`1 error`, msg`${formatCount(errors)} errors`),
    ...(cancelled > 0 ? [msg`${cancelled} cancelled`] : []),
    ...(unanswered > 0 ? [msg`${unanswered} unanswered`] : []),
  ]);
  const definitions = definitionTokens === null ? msg`unknown` : formatCount(definitionTokens);
  return [
    screen.paint.bold(screen.fit('', name)),
    ...prose(
      screen,
      msg`${counts}. Tokens of definitions: ${definitions}, of results: ${formatCount(resultTokens)}.`,
      '  ',
    ),
  ];
}

/** One table for all servers, so that their columns and their bars can be compared. */
function toolRows(screen: Screen, tools: readonly ToolStats[], most: number): string[] {
  const { paint, columns } = screen;
  const wide = <T>(cell: T): T[] => (columns >= WIDE_COLUMNS ? [cell] : []);
  const duration = (ms: number | undefined): string => (ms === undefined ? '-' : formatDuration(ms));
  const nameWidth = Math.max(MIN_NAME_WIDTH, Math.min(MAX_NAME_WIDTH, columns - FIGURES_WIDTH));
  const titles = [
    msg`Tool`,
    msg`Calls`,
    msg`Errors`,
    ...wide(msg`p50`),
    msg`p95`,
    msg`Definition`,
    msg`Results`,
    ...wide(msg`Largest`),
  ];
  const cells = tools.map((tool) => {
    const name = cut(escapeLine(tool.name || '?'), nameWidth);
    const size = (tokens: number): string => (tool.latencyMs ? formatCount(tokens) : '-');
    return [
      tool.calls > 0 ? name : paint.dim(name),
      formatCount(tool.calls),
      tool.errors > 0 ? paint.red(formatCount(tool.errors)) : '0',
      ...wide(duration(tool.latencyMs?.p50)),
      duration(tool.latencyMs?.p95),
      tool.definitionTokens === null ? '?' : formatCount(tool.definitionTokens),
      size(tool.resultTokens),
      ...wide(size(tool.maxResultTokens)),
    ];
  });
  const [head = '', ...rows] = table([titles.map((title) => screen.say(title)), ...cells], 1);
  const width = Math.max(MIN_BAR, Math.min(MAX_BAR, columns - widthOf(head) - 6));
  // A cost that is not quite none has a bar.
  const cellsFor = (tokens: number): number =>
    tokens === 0 ? 0 : Math.max(1, Math.round((width * tokens) / most));
  const bars = tools.map(
    ({ definitionTokens, resultTokens }) =>
      paint.yellow(DEFINITION_BAR.repeat(cellsFor(definitionTokens ?? 0))) +
      paint.cyan(RESULT_BAR.repeat(cellsFor(resultTokens))),
  );
  return [
    paint.dim(head),
    ...rows.map((row, index) => `${padEnd(row, widthOf(head))}  ${bars[index]}`.trimEnd()),
  ];
}

function remarks({ listing, media }: ServerStats, tools: readonly ToolStats[], more: number): Text[] {
  const names = (some: readonly ToolStats[]): Text => firstFew(some, MAX_NAMED_UNUSED, ({ name }) => name);
  const unused = tools.filter(isUnused);
  const tokens = formatCount(unused.reduce((sum, tool) => sum + totalTokens(tool), 0));
  const appOnly = tools.filter(({ isAppOnly }) => isAppOnly);
  return [
    more > 0 && msg`Further tools, which --limit 0 shows: ${more}.`,
    unused.length > 0 && msg`Never called (${unused.length}, costing ${tokens} tokens): ${names(unused)}.`,
    appOnly.length > 0 && msg`Only for an app, and so free of tokens: ${names(appOnly)}.`,
    media > 0 && msg`Images, audio and binary resources, not counted as tokens: ${formatCount(media)}.`,
    listing === 'missing' &&
      msg`No list of its tools was recorded, so their definitions are unknown. Record from the client's start.`,
    listing === 'partial' && msg`Only a part of its list of tools was recorded, so there may be more.`,
  ].filter((text) => text !== false);
}
