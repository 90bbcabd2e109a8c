import { msg, type Text } from '../../../../core/base/text.ts';
import type { Row, Session } from '../../../../features/viewer/shapes.ts';
import { escapeLine } from '../../../view/escape.ts';
import { LANGUAGE, t } from '../../words.ts';
import { said } from '../data/problem.ts';

const TIME = { hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23' } as const;
const LOCALE = LANGUAGE === 'en' && navigator.language.startsWith('en') ? undefined : LANGUAGE;
const CLOCK = new Intl.DateTimeFormat('en', { ...TIME, fractionalSecondDigits: 3 });
const DATE = new Intl.DateTimeFormat(LOCALE, { ...TIME, year: 'numeric', month: 'short', day: 'numeric' });
const SHORT_DATE = new Intl.DateTimeFormat(LOCALE, {
  ...TIME,
  second: undefined,
  month: 'short',
  day: 'numeric',
});
const COUNT = new Intl.NumberFormat('en');
/** An earlier time counts from the start of a connection whose date is unknown. */
const FIRST_DATE = Date.UTC(1980, 0);

export type Tone = 'good' | 'bad' | 'warn' | 'running' | 'plain';

export function count(value: number): string {
  return COUNT.format(value);
}

export function clock(time: number): string {
  return time < FIRST_DATE ? `+${(time / 1000).toFixed(3)}` : CLOCK.format(time);
}

export function dateAndTime(time: number, isShort = false): string {
  return time < FIRST_DATE ? clock(time) : (isShort ? SHORT_DATE : DATE).format(time);
}

/** A tool call goes by its tool, since that is what one looks for. */
export function nameOf({ label, method = '', tool }: Row): string {
  return label ? said(label) : escapeLine(tool ?? method);
}

export function statusOf(row: Row): { readonly text: string; readonly tone: Tone } | undefined {
  const [text, tone] = describeStatus(row) ?? [];
  return text && tone && { text: t(text), tone };
}

function describeStatus({
  status,
  waitsFor,
  isError,
  errorCode,
  httpStatus,
  method,
}: Row): [Text, Tone] | undefined {
  // A refused era probe is how a client finds out the server's era.
  const failed = isError ? 'bad' : 'plain';
  if (waitsFor && status === 'open')
    return [waitsFor === 'input' ? msg`needs input` : msg`task running`, 'running'];
  switch (status) {
    case 'ok':
      return [msg`ok`, 'good'];
    case 'tool_error':
      return [msg`tool error`, 'bad'];
    case 'protocol_error':
      return [errorCode === undefined ? msg`error` : msg`error ${errorCode}`, failed];
    case 'http_failure':
      return [httpStatus ? msg`HTTP ${httpStatus}` : msg`unreachable`, failed];
    case 'cancelled':
      return [msg`cancelled`, 'warn'];
    case 'unanswered':
      return [msg`unanswered`, 'bad'];
    case 'open':
      return method === 'subscriptions/listen' ? [msg`subscribed`, 'plain'] : [msg`waiting`, 'running'];
    default:
      return httpStatus ? [msg`HTTP ${httpStatus}`, failed] : undefined;
  }
}

export function sessionTitle(session: Session | undefined): string {
  return session?.kind === 'sent' ? t(msg`Sent from here`) : (session?.name ?? '');
}
