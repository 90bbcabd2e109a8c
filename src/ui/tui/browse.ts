import { asObject, asString, at } from '../../core/base/json.ts';
import { tryParseJson } from '../../core/base/json-parse.ts';
import { msg, type Text } from '../../core/base/text.ts';
import { innerSize, pageSize, paneSizes } from './draw/layout.ts';
import { lineOf } from './line-editor.ts';
import { clamp, type Lists, listsOf, selectedItem } from './lists.ts';
import type { Entry } from './model/wire-log.ts';
import { callPage, framePage, helpPage, type Page, rowsOf, toolPage } from './pages.ts';
import { callTool, chooseTool } from './prompt.ts';
import { feedOf, panesOf, type State, type ToolCall, type UpdateResult } from './state.ts';

const ONLY_AS_CLIENT = msg`This screen only watches. To call tools, run: mcptap tui SERVER`;

/** Handles a key while the panes are shown. */
export function browse(state: State, key: string): UpdateResult {
  const lists = listsOf(state);
  const distance = distanceOf(key, innerSize(paneSizes(state, lists)[state.focus]).rows);
  if (distance !== undefined) return move(state, lists, distance);
  switch (key) {
    case 'tab':
    case 'right':
      return [cycleFocus(state, 1)];
    case 'shift-tab':
    case 'left':
      return [cycleFocus(state, -1)];
    case 'enter':
      return enter(state, lists);
    case 'escape':
      return [goBack(state)];
    case '/':
      return [{ ...state, prompt: { kind: 'filter', line: lineOf(state.filter) } }];
    case '?':
      return [open(state, helpPage(state.screen))];
    case 'i': {
      const tool = selectedItem(lists.tools);
      return [open(state, tool && toolPage(state.screen, tool))];
    }
    case 'o': {
      const bar = feedOf(state)?.session.timeline.matching('').at(-1);
      return [bar ? open(state, callPage(state.screen, bar)) : hint(state, msg`No calls yet.`)];
    }
    case 'r':
      return state.source === 'client' ? repeat(state, lists) : [hint(state, ONLY_AS_CLIENT)];
    case 'l':
      return state.source === 'client' ? [state, { kind: 'list' }] : [hint(state, ONLY_AS_CLIENT)];
    case 'R':
      return state.source === 'client' ? [state, { kind: 'restart' }] : [hint(state, ONLY_AS_CLIENT)];
    default:
      return [state];
  }
}

/** Handles a key while a page is open. */
export function scrollPage(state: State, { content, top }: NonNullable<State['page']>, key: string): State {
  if (['escape', 'enter', 'left', 'backspace'].includes(key)) return { ...state, page: undefined };
  if (key === '?') {
    const help = helpPage(state.screen);
    return content.title === help.title ? { ...state, page: undefined } : open(state, help);
  }
  const { columns, rows } = innerSize(pageSize(state));
  const last = Math.max(0, rowsOf(content, columns).length - rows);
  return {
    ...state,
    page: { content, top: clamp(Math.min(top, last) + (distanceOf(key, rows) ?? 0), 0, last) },
  };
}

function distanceOf(key: string, pageRows: number): number | undefined {
  const page = Math.max(1, pageRows - 1);
  const moves: [string[], number][] = [
    [['up', 'k'], -1],
    [['down', 'j'], 1],
    [['pageup', 'b'], -page],
    [['pagedown', ' '], page],
    [['home', 'g'], Number.NEGATIVE_INFINITY],
    [['end', 'G'], Number.POSITIVE_INFINITY],
  ];
  return moves.find(([keys]) => keys.includes(key))?.[1];
}

function move(state: State, lists: Lists, distance: number): UpdateResult {
  const { focus, selected } = state;
  const last = lists[focus].items.length - 1;
  const index = clamp(lists[focus].index + distance, 0, last);
  if (focus === 'tools')
    return [{ ...state, selected: { ...selected, tools: lists.tools.items[index]?.name } }];
  if (focus !== 'taps') {
    const serial = index === last && distance > 0 ? undefined : lists[focus].items[index]?.serial;
    return [{ ...state, selected: { ...selected, [focus]: serial } }];
  }
  const id = lists.taps.items[index]?.id;
  if (id === undefined || id === state.shown) return [state];
  return [
    { ...state, shown: id, isPinned: true, selected: {} },
    { kind: 'show', id },
  ];
}

function cycleFocus(state: State, step: number): State {
  const panes = panesOf(state);
  return { ...state, focus: panes.at((panes.indexOf(state.focus) + step) % panes.length) ?? state.focus };
}

function enter(state: State, lists: Lists): UpdateResult {
  const { screen, focus } = state;
  const tool = selectedItem(lists.tools);
  const entry = selectedItem(lists.wire);
  const bar = selectedItem(lists.timeline);
  if (focus === 'taps') return [{ ...state, focus: 'wire', isPinned: state.shown !== undefined }];
  if (focus === 'wire') return [open(state, entry && framePage(entry))];
  if (focus === 'timeline') return [open(state, bar && callPage(screen, bar))];
  return tool && state.source === 'client'
    ? chooseTool(state, tool)
    : [open(state, tool && toolPage(screen, tool))];
}

/** Undoes one thing at a time: the filter, then the scrolling, then the focus. */
function goBack(state: State): State {
  const { tools, wire, timeline } = state.selected;
  if (state.filter !== '') return { ...state, filter: '' };
  if (wire !== undefined || timeline !== undefined) return { ...state, selected: { tools } };
  return { ...state, focus: panesOf(state)[0] ?? state.focus };
}

function repeat(state: State, lists: Lists): UpdateResult {
  const entry = state.focus === 'wire' ? selectedItem(lists.wire) : undefined;
  const bar =
    state.focus === 'timeline'
      ? selectedItem(lists.timeline)
      : entry &&
        lists.timeline.items.findLast(({ request, response }) => request === entry || response === entry);
  const call = (bar?.method === 'tools/call' ? callIn(bar.request) : undefined) ?? state.history.at(-1);
  return call ? callTool(state, call) : [hint(state, msg`There is no call to repeat yet.`)];
}

function callIn({ payload }: Entry): ToolCall | undefined {
  const params = at(tryParseJson(payload), 'params');
  const name = asString(at(params, 'name'));
  return name === undefined ? undefined : { name, args: asObject(at(params, 'arguments')) ?? {} };
}

function open(state: State, content: Page | undefined): State {
  return content ? { ...state, page: { content, top: 0 } } : state;
}

function hint(state: State, text: Text): State {
  return { ...state, notice: { tone: 'yellow', text } };
}
