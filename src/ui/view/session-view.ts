import { asNumber, asString, type JsonObject, stringsIn } from '../../core/base/json.ts';
import { msg, type Text } from '../../core/base/text.ts';
import { formatSpan } from '../../core/base/units.ts';
import type { Screen } from './screen.ts';
import { indent, table } from './table.ts';

/** What `session start`, `restart` and `stop` say. */
export function sessionLines(screen: Screen, session: JsonObject): string[] {
  const name = asString(session.name) ?? '';
  if (session.status === 'stopped') return [screen.say(msg`Stopped the session ${name}.`)];
  const server = `${asString(session.serverName) || asString(session.server)}, ${asString(session.protocolVersion)}`;
  if (asNumber(session.restarts))
    return [screen.say(msg`Restarted the server of the session ${name} (${server}). Its state is new.`)];
  const watched = stringsIn(session.watch);
  const idle = formatSpan((asNumber(session.idleSeconds) ?? 0) * 1000);
  const notes = [
    msg`Reach it as @${name}, as in: mcptap ls @${name}`,
    ...(watched.length > 0 ? [msg`It restarts when ${watched.join(', ')} changes.`] : []),
    msg`It ends after ${idle} without a command, or with: mcptap session stop ${name}`,
  ];
  return [
    screen.paint.green(screen.say(msg`Started the session ${name} (${server}).`)),
    ...indent(notes.map((note) => screen.say(note))),
  ];
}

export function sessionTable(screen: Screen, sessions: readonly JsonObject[]): string[] {
  const { paint } = screen;
  if (sessions.length === 0)
    return [screen.say(msg`No session is running. Start one with: mcptap session start NAME SERVER`)];
  const head = [msg`Session`, msg`Status`, msg`Restarts`, msg`Server`].map((text) =>
    paint.bold(screen.say(text)),
  );
  const [headLine = '', ...lines] = table([
    head,
    ...sessions.map((session) => [
      screen.say(msg`@${asString(session.name) ?? ''}`),
      (session.status === 'running' ? paint.green : paint.yellow)(screen.say(statusText(session))),
      String(asNumber(session.restarts) ?? ''),
      screen.say(msg`${asString(session.server) ?? ''}`),
    ]),
  ]);
  const problems = (session: JsonObject | undefined): string[] =>
    indent(stringsIn(session?.problem).map((line) => paint.dim(screen.say(msg`${line}`))));
  return [headLine, ...lines.flatMap((line, index) => [line, ...problems(sessions[index])])];
}

function statusText({ status, startedAt, idleSeconds }: JsonObject): Text {
  if (status === 'running')
    return msg`running for ${formatSpan(Date.now() - Date.parse(asString(startedAt) ?? ''))}`;
  if (status === 'ended') return idleSeconds === undefined ? msg`ended` : msg`ended when idle`;
  if (status === 'stopping') return msg`stopping`;
  if (status === 'crashed') return msg`crashed`;
  return status === 'starting' ? msg`starting` : msg`does not answer`;
}
