import { basename } from 'node:path';
import { msg, plural, type Text } from '../../core/base/text.ts';
import type { Example, StatsReport, ToolStats } from '../../features/stats/report.ts';
import { formatCount } from './figures.ts';
import type { Screen } from './screen.ts';
import { wrap } from './wrap.ts';

const MAX_TOOLS = 15;

/** Gives no lines if no call was made. */
export function struggleLines(screen: Screen, { tools, totals, servers, files }: StatsReport): string[] {
  const { paint, columns } = screen;
  if (totals.calls === 0) return [];
  const struggling = tools
    .filter(({ strugglingCalls }) => strugglingCalls > 0)
    .sort((a, b) => b.strugglingCalls - a.strugglingCalls);
  const share = ({ strugglingCalls, calls }: Pick<ToolStats, 'strugglingCalls' | 'calls'>): Text =>
    plural(
      calls,
      msg`${strugglingCalls} of 1 call`,
      msg`${formatCount(strugglingCalls)} of ${formatCount(calls)} calls`,
    );
  const toolLines = (tool: ToolStats): string[] => [
    `  ${paint.bold(screen.fit(' '.repeat(24), servers.length > 1 ? `${tool.server}/${tool.name}` : tool.name))}  ${paint.dim(screen.say(share(tool)))}`,
    ...tool.examples.flatMap((example) => {
      const { count, file, line } = example;
      const place = files.length > 1 ? `${basename(file)}:${line}` : msg`line ${line}`;
      return wrap(
        `    ${screen.say(msg`${formatCount(count)}× ${describe(example)} (${place})`)}`,
        columns,
        7,
      );
    }),
  ];
  const notes = [
    struggling.length > MAX_TOOLS &&
      msg`Further tools, which --json lists: ${struggling.length - MAX_TOOLS}.`,
    totals.uncheckedCalls > 0 &&
      msg`Calls that could not be compared with a listed schema: ${formatCount(totals.uncheckedCalls)}.`,
  ].filter((text) => text !== false);
  return [
    `${paint.bold(screen.say(msg`Where the model struggles`))}  ${paint.dim(screen.say(share(totals)))}`,
    ...struggling.slice(0, MAX_TOOLS).flatMap(toolLines),
    ...notes.flatMap((text) => wrap(`  ${screen.say(text)}`, columns)),
  ];
}

function describe({ kind, subject, reason = '' }: Example): Text {
  switch (kind) {
    case 'invalidArguments':
      return msg`invalid arguments: ${subject} ${reason}`;
    case 'inventedArguments':
      return msg`an argument that the schema lacks: ${subject}`;
    case 'inventedTool':
      return subject
        ? msg`a tool that is not listed, perhaps for ${subject}`
        : msg`a tool that is not listed`;
    case 'repeats':
      return msg`the same call again, with the same answer`;
    case 'corrections':
      return msg`an error, and then a call that worked with another ${subject}`;
  }
}
