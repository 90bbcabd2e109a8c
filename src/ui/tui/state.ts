import type { JsonObject } from '../../core/base/json.ts';
import type { Text } from '../../core/base/text.ts';
import type { Outcome } from '../../core/protocol/frame.ts';
import type { Screen } from '../view/screen.ts';
import type { EditedLine } from './line-editor.ts';
import type { Session, Tool } from './model/session.ts';
import type { Page } from './pages.ts';

export interface Size {
  readonly columns: number;
  readonly rows: number;
}

/** `proxy` has a client on its standard streams, whose conversation outlasts the screen. */
export type Source = 'client' | 'recording' | 'taps' | 'listener' | 'proxy';
export type Pane = 'taps' | 'tools' | 'wire' | 'timeline';

/** One trace to look at. Only `taps` has more than one. */
export interface Feed {
  readonly id: string;
  readonly session: Session;
  readonly isLive: boolean;
  /** What to call it while its session has not been read. */
  readonly title?: string | undefined;
  readonly when?: string | undefined;
}

/** A server's request for input. */
export interface Question {
  readonly id: number;
  readonly method: string;
  readonly params: JsonObject;
}

/** The line that is being typed, and what for. `top` scrolls the text above it. */
export type Prompt = {
  readonly line: EditedLine;
  readonly problem?: Text | undefined;
  readonly top?: number;
} & (
  | { readonly kind: 'filter' }
  | { readonly kind: 'arguments'; readonly tool: Tool }
  | { readonly kind: 'answer'; readonly question: Question; readonly isWithdrawn?: boolean }
);

export interface ToolCall {
  readonly name: string;
  readonly args: JsonObject;
}

export interface Notice {
  readonly tone: 'green' | 'red' | 'yellow';
  readonly text: Text;
}

/** Work that is under way. The clock runs only while there is some. */
export interface Job {
  readonly id: number;
  readonly text: Text;
  readonly since: number;
}

export interface State {
  /** It is used only for translation and colours. */
  readonly screen: Screen;
  readonly source: Source;
  readonly size: Size;
  readonly now: number;
  readonly feeds: readonly Feed[];
  readonly shown: string | undefined;
  /** The person chose the shown tap, so a new one does not replace it. */
  readonly isPinned: boolean;
  readonly focus: Pane;
  /**
   * The selected tool's name, and the serial numbers of the selected rows. By default the first tool is selected
   * and the newest row is followed.
   */
  readonly selected: {
    readonly tools?: string | undefined;
    readonly wire?: number | undefined;
    readonly timeline?: number | undefined;
  };
  /** It is always valid: while what is typed has a mistake, the last text without one stays in force. */
  readonly filter: string;
  readonly prompt?: Prompt | undefined;
  readonly page?: { readonly content: Page; readonly top: number } | undefined;
  /** The questions that wait for the prompt to be free. */
  readonly questions: readonly Question[];
  readonly jobs: readonly Job[];
  /** The latest call of each tool, oldest first. */
  readonly history: readonly ToolCall[];
  readonly notice?: Notice | undefined;
}

export type Event =
  /** One character, or a name such as `enter` or `ctrl-c`. */
  | { readonly kind: 'key'; readonly key: string }
  | { readonly kind: 'paste'; readonly text: string }
  | { readonly kind: 'resize'; readonly size: Size }
  | { readonly kind: 'tick'; readonly now: number }
  | { readonly kind: 'feeds'; readonly feeds: readonly Feed[] }
  | { readonly kind: 'asked'; readonly question: Question }
  | { readonly kind: 'withdrawn'; readonly id: number }
  | { readonly kind: 'began'; readonly job: Job }
  | { readonly kind: 'ended'; readonly id: number; readonly notice?: Notice | undefined };

export type Effect =
  | { readonly kind: 'quit' | 'interrupt' | 'suspend' | 'repaint' | 'list' | 'restart' }
  | { readonly kind: 'call'; readonly call: ToolCall }
  | { readonly kind: 'answer'; readonly id: number; readonly outcome: Outcome }
  | { readonly kind: 'show'; readonly id: string };

export type UpdateResult = readonly [state: State, effect?: Effect];

export function initialState(screen: Screen, source: Source, size: Size, filter = ''): State {
  return {
    screen,
    source,
    size,
    now: 0,
    feeds: [],
    shown: undefined,
    isPinned: false,
    focus: source === 'client' ? 'tools' : source === 'taps' ? 'taps' : 'wire',
    selected: {},
    filter,
    questions: [],
    jobs: [],
    history: [],
  };
}

export function panesOf({ source }: State): Pane[] {
  return [...(source === 'taps' ? (['taps'] as const) : []), 'tools', 'wire', 'timeline'];
}

export function feedOf({ feeds, shown }: State): Feed | undefined {
  return feeds.find(({ id }) => id === shown);
}

export function isSampling({ method }: Question): boolean {
  return method === 'sampling/createMessage';
}

/** Whether the question asks the user to visit a URL, and so takes no text. */
export function isUrlRequest({ params }: Question): boolean {
  return params.mode === 'url';
}
