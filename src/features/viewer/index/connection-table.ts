import { asString, type JsonObject } from '../../../core/base/json.ts';
import { shorten } from '../../../core/base/text.ts';
import type { Connection } from '../../../core/trace/connection.ts';
import { startOf } from '../../export/wall-clock.ts';
import type { RowTable } from './row-table.ts';

const MAX_UNNAMED_ROWS = 1000;
const MAX_PARTY_LENGTH = 200;

/** The name by which a connection's server is listed. */
export type NameOf = (connection: Connection) => string | undefined;

/** What the index remembers of a connection until it closes. */
export interface IndexedConnection {
  readonly number: number;
  readonly startedAt: number;
  /** The row that further lines of stderr join, until anything else happens. */
  logRow: number | undefined;
  /** The rows that were made before the server had said its name. */
  unnamedRows: number[] | undefined;
  noted: Pick<Connection, 'server' | 'serverInfoName' | 'client'> | undefined;
}

/** Numbers the connections, and keeps the table's peer of each up to date. */
export class ConnectionTable {
  readonly #table: RowTable;
  readonly #nameOf: NameOf;
  readonly #open = new Map<string, IndexedConnection>();
  #count = 0;

  constructor(table: RowTable, nameOf: NameOf) {
    this.#table = table;
    this.#nameOf = nameOf;
  }

  of(connection: Connection): IndexedConnection {
    const indexed = this.#open.get(connection.id) ?? this.#add(connection);
    const { server, serverInfoName, client } = connection;
    const { noted } = indexed;
    if (
      !noted ||
      noted.server !== server ||
      noted.serverInfoName !== serverInfoName ||
      noted.client !== client
    ) {
      indexed.noted = { server, serverInfoName, client };
      this.#notePeer(connection, indexed);
    }
    return indexed;
  }

  noteRow({ unnamedRows }: IndexedConnection, row: number): void {
    if (unnamedRows && unnamedRows.length < MAX_UNNAMED_ROWS) unnamedRows.push(row);
  }

  forget(conn: string): void {
    this.#open.delete(conn);
  }

  #add({ id, opened }: Connection): IndexedConnection {
    const startedAt = startOf(opened?.at ?? '') ?? 0;
    const indexed = {
      number: this.#count++,
      startedAt,
      logRow: undefined,
      unnamedRows: [],
      noted: undefined,
    };
    this.#table.connectionStart.set(indexed.number, startedAt);
    this.#open.set(id, indexed);
    return indexed;
  }

  #notePeer(connection: Connection, indexed: IndexedConnection): void {
    const { server, serverInfoName, client, opened, address, protocolVersion } = connection;
    const name = this.#nameOf(connection);
    this.#table.setPeer(indexed.number, {
      name: name && shorten(name, MAX_PARTY_LENGTH),
      serverInfoName: serverInfoName && shorten(serverInfoName, MAX_PARTY_LENGTH),
      transport: opened?.transport,
      address,
      server: partyName(server),
      client: partyName(client),
      protocolVersion,
    });
    if (serverInfoName === undefined) return;
    // A filter by the server's name must look at these again.
    for (const row of indexed.unnamedRows ?? []) this.#table.noteChange(row);
    indexed.unnamedRows = undefined;
  }
}

function partyName(info: JsonObject | undefined): string | undefined {
  const name = [asString(info?.name), asString(info?.version)].filter(Boolean).join(' ');
  return shorten(name, MAX_PARTY_LENGTH) || undefined;
}
