import { msg, type Text } from '../../../core/base/text.ts';
import { feedOf, isSampling, type State } from '../state.ts';
import { statusDot } from './list-panes.ts';
import { type Row, rowWidth, type StyledText } from './styled-text.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const SIGNS = { green: '✓', red: '✗', yellow: '!' };

type Hint = readonly [key: string, does: Text];

/** The row that names the server and its address. */
export function headerRow(state: State): Row {
  const { screen, source } = state;
  const feed = feedOf(state);
  if (!feed) return [[' mcptap', 'bold']];
  const { name, address, summary, isConnected, opened } = feed.session;
  const facts = [
    summary.protocolVersion && screen.say(msg`protocol ${summary.protocolVersion}`),
    opened && !isConnected && screen.say(msg`closed`),
    opened?.transport,
    source === 'recording' ? feed.title : address,
  ];
  return [
    [' '],
    statusDot(feed.isLive && (isConnected || source !== 'client')),
    [name ?? 'mcptap', 'bold'],
    [`  ${facts.filter(Boolean).join(' · ')}`, 'dim'],
  ];
}

/** The row that shows the work under way, or else how the last job ended. */
export function statusRow({ screen, jobs, now, notice, filter }: State): Row {
  const filtered: Row = filter === '' ? [] : [[` /${filter} `, 'yellow']];
  const job = jobs.at(-1);
  if (job && notice?.tone !== 'yellow') {
    const spinner = SPINNER[Math.floor(now / 100) % SPINNER.length];
    const more = jobs.length > 1 ? `  +${jobs.length - 1}` : '';
    const seconds = (Math.max(0, now - job.since) / 1000).toFixed(1);
    return [...filtered, [` ${spinner} `, 'cyan'], [screen.say(job.text)], [`  ${seconds} s${more}`, 'dim']];
  }
  return notice
    ? [...filtered, [` ${SIGNS[notice.tone]} ${screen.say(notice.text)}`, notice.tone]]
    : filtered;
}

/** The row of keys that apply now. If they do not all fit, the last two are kept. */
export function keysRow(state: State, columns: number): Row {
  const hints = hintsOf(state).map(([key, does]): StyledText[] => [
    [` ${key} `, 'cyan'],
    [`${state.screen.say(does)} `, 'dim'],
  ]);
  while (hints.length > 2 && rowWidth(hints.flat()) > columns + 1) hints.splice(-3, 1);
  return hints
    .flat()
    .map(([text, ...tones], index, all) => [index === all.length - 1 ? text.trimEnd() : text, ...tones]);
}

function hintsOf({ prompt, page, focus, source, filter, history, selected }: State): Hint[] {
  const back: Hint = ['esc', msg`back`];
  const nextValue: Hint = ['tab', msg`next value`];
  if (prompt?.kind === 'filter')
    return [
      ['enter', msg`keep the filter`],
      ['esc', msg`clear the filter`],
    ];
  if (prompt?.kind === 'arguments') {
    const recall: Hint[] = history.some(({ name }) => name === prompt.tool.name)
      ? [['↑', msg`last arguments`]]
      : [];
    return [nextValue, ...recall, ['enter', msg`call`], back];
  }
  if (prompt && isSampling(prompt.question))
    return [
      ['enter', msg`reply`],
      ['esc', msg`refuse`],
    ];
  if (prompt) return [['ctrl-d', msg`decline`], nextValue, ['enter', msg`accept`], ['esc', msg`cancel`]];
  const quit: Hint = ['q', source === 'proxy' ? msg`close the view` : msg`quit`];
  if (page) return [['↑↓', msg`scroll`], back, quit];
  const when = (isSo: boolean, ...hints: Hint[]): Hint[] => (isSo ? hints : []);
  return [
    ['tab', msg`pane`],
    [
      'enter',
      focus === 'taps' ? msg`open` : focus === 'tools' && source === 'client' ? msg`call` : msg`expand`,
    ],
    filter === '' ? ['/', msg`filter`] : ['esc', msg`clear the filter`],
    ...when(filter === '' && (selected.wire ?? selected.timeline) !== undefined, ['esc', msg`follow`]),
    ...when(history.length > 0, ['r', msg`repeat`], ['o', msg`result`]),
    ['↑↓', msg`move`],
    ...when(source === 'client', ['R', msg`restart`]),
    ['?', msg`help`],
    quit,
  ];
}
