import type { PageRequest, Sort } from '../../../../features/viewer/list/row-list.ts';
import type * as shapes from '../../../../features/viewer/shapes.ts';

/** Which rows a list holds. */
export interface ListChoice {
  readonly sessions: readonly string[];
  readonly filter: string;
  readonly sort: Sort;
  readonly showsAll: boolean;
}

export interface Destination {
  readonly server: string;
  readonly label?: string | undefined;
  readonly era?: 'legacy' | 'modern' | undefined;
  readonly agreed?: string | undefined;
}

export interface TypedRequest {
  readonly method: string;
  readonly name?: string | undefined;
  readonly text: string;
  readonly origin?: string | undefined;
}

/** All that the page knows comes through this, from the API or from inside an export. */
export interface ViewerData {
  sessions(): Promise<shapes.Sessions>;
  rows(list: ListChoice, request: PageRequest): Promise<shapes.RowPage>;
  detail(key: string): Promise<shapes.Detail>;
  timeline(list: ListChoice): Promise<shapes.Timeline>;
  /** It is `undefined` for an export that holds none. */
  findings(sessions: readonly string[], includesLarge: boolean): Promise<shapes.Findings | undefined>;
  stats(list: ListChoice): Promise<shapes.StatsAnswer>;
  servers(sessions: readonly string[]): Promise<shapes.KnownServer[]>;
  /** The version of mcptap that made the export, if this is one. */
  readonly exportedBy?: string;
  /** What needs a running mcptap. */
  readonly actions?: Actions;
}

export interface Actions {
  send(to: Destination, request: TypedRequest): Promise<shapes.Sent>;
  tools(to: Destination): Promise<shapes.ListedTools>;
  /** Without content it declines. */
  answer(ask: number, content: string | undefined): Promise<unknown>;
  compare(before: string, after: string): Promise<shapes.Comparison>;
  scenario(keys: readonly string[]): Promise<shapes.SavedScenario>;
  /** Resolves to the id of the new session. */
  open(file: File, onProgress: (share: number) => void): Promise<string>;
}
