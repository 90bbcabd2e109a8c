import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import { errorCode, Failure } from '../../core/base/failure.ts';
import { asString } from '../../core/base/json.ts';
import type { Connection } from '../../core/trace/connection.ts';
import type { Closed, Opened, TraceEvent } from '../../core/trace/event.ts';
import { Pairing } from '../../core/trace/pairing.ts';
import { decodeEvent } from '../../core/trace/recording/decode-event.ts';
import { readRecording } from '../../core/trace/recording/reader.ts';
import { localName } from '../servers/resolve-server.ts';

/** The second is tried only if the first does not show the server's own name. */
const HEAD_BYTES = [2 ** 14, 2 ** 19];
const TAIL_BYTES = 2 ** 13;

export interface RecordingFile {
  readonly path: string;
  readonly size: number;
  readonly changedAt: number;
}

/** What the two ends of a file say about its first connection. Times are milliseconds since 1970. */
export interface RecordingInfo {
  readonly path: string;
  readonly size: number;
  /** The name that the tap was given, or the server's own, or one made from its command, its URL or the file. */
  readonly server: string;
  /** The further names that `@name` takes. */
  readonly otherNames: readonly string[];
  /** Its command or URL, which tells two servers of one name apart. It may hold a secret. */
  readonly address: string | undefined;
  /** As the client named itself. */
  readonly client: string | undefined;
  /** The id of the process that started the tap. */
  readonly parent: number | undefined;
  readonly startedAt: number;
  readonly lastActiveAt: number;
  readonly closed: Closed | undefined;
  /** False for a file that holds no event at its start, or cannot be read. */
  readonly hasEvents: boolean;
}

/** Its cost does not depend on the file's size. What is wrong with a file is left for whoever reads it whole. */
export async function describeRecording({ path, size, changedAt }: RecordingFile): Promise<RecordingInfo> {
  let connection: Connection | undefined;
  for (const bytes of HEAD_BYTES) {
    connection = await firstConnection(path, bytes);
    if (connection?.serverInfoName !== undefined || size <= bytes) break;
  }
  const opened = connection?.opened;
  const names = [connection?.serverName, connection?.serverInfoName, opened && nameFromAddress(opened)];
  const [server = nameFromPath(path), ...otherNames] = new Set(names.flatMap((name) => name || []));
  const last = (await lastEvents(path, size)).filter(({ conn }) => conn === connection?.id);
  const closed = last.findLast((event) => event.kind === 'close');
  const openedAt = Date.parse(opened?.at ?? '') || changedAt;
  // A connection's clock stops while the machine sleeps, so the file's date is better, unless the file was copied here.
  const recordedEnd = opened?.parent === undefined && closed ? openedAt + closed.t : changedAt;
  const lastActiveAt = Math.max(0, Math.min(changedAt, recordedEnd));
  return {
    path,
    size,
    server,
    otherNames,
    address: opened?.url ?? opened?.command?.join(' '),
    client: asString(connection?.client?.name) || undefined,
    parent: opened?.parent,
    startedAt: Math.min(openedAt, lastActiveAt),
    lastActiveAt,
    closed,
    hasEvents: connection !== undefined,
  };
}

export function nameFromPath(path: string): string {
  return basename(path).replace(/(?<=.)\.\w+$/, '');
}

export function nameFromAddress({ command, url = '' }: Opened): string | undefined {
  if (command?.length) return localName({ command });
  return URL.canParse(url) ? new URL(url).host : undefined;
}

async function firstConnection(path: string, maxBytes: number): Promise<Connection | undefined> {
  const pairing = new Pairing();
  let first: Connection | undefined;
  const event = (each: TraceEvent): void => {
    pairing.observe(each);
    first ??= pairing.connection(each.conn);
  };
  try {
    await readRecording(path, { event, badLine: () => {} }, { maxBytes });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
  return first;
}

async function lastEvents(path: string, size: number): Promise<TraceEvent[]> {
  try {
    const file = await open(path);
    const { buffer, bytesRead } = await file
      .read(Buffer.alloc(TAIL_BYTES), 0, TAIL_BYTES, Math.max(0, size - TAIL_BYTES))
      .finally(() => file.close());
    const lines = buffer.toString('utf8', 0, bytesRead).split('\n');
    return lines.flatMap((line) => (line.includes('"close"') && decodeEvent(line.trim())) || []);
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return [];
  }
}
