import { errorMessage } from '../../core/base/failure.ts';
import { isObject, type JsonObject } from '../../core/base/json.ts';
import { parseJson } from '../../core/base/json-parse.ts';
import { keepSourceText, writeJson } from '../../core/base/json-write.ts';
import { msg, Text } from '../../core/base/text.ts';
import type { Outcome } from '../../core/protocol/frame.ts';
import { parametersOf } from '../../core/schema/parameters.ts';
import { acceptElicitation, SAMPLING_REFUSED, samplingResult } from '../../net/client/answers.ts';
import { mistakeIn } from './draw/filter-prompt.ts';
import { scrolledTop } from './draw/prompt-pane.ts';
import { type EditedLine, edit, insert, isInString, jsonLineOf, lineOf } from './line-editor.ts';
import type { Tool } from './model/session.ts';
import { skeletonOf } from './skeleton.ts';
import {
  isSampling,
  isUrlRequest,
  type Prompt,
  type State,
  type ToolCall,
  type UpdateResult,
} from './state.ts';

const SCROLLS: ReadonlyMap<string, number> = new Map([
  ['pageup', -1],
  ['pagedown', 1],
]);

/** Calls a tool at once, or asks for its arguments if it has any. */
export function chooseTool(state: State, tool: Tool): UpdateResult {
  const schema = tool.listed?.inputSchema;
  const isOpenEnded = isObject(schema) && isObject(schema.additionalProperties);
  if (parametersOf(schema).length === 0 && !isOpenEnded)
    return callTool(state, { name: tool.name, args: {} });
  return [{ ...state, prompt: { kind: 'arguments', tool, line: jsonLineOf(skeletonOf(schema)) } }];
}

export function callTool(state: State, call: ToolCall): UpdateResult {
  const history = [...state.history.filter(({ name }) => name !== call.name), call];
  return [
    { ...state, history, prompt: undefined, notice: undefined, selected: { tools: state.selected.tools } },
    { kind: 'call', call },
  ];
}

/** A question waits while something else is being typed, so that no key meant for that can answer it. */
export function askNext(state: State): State {
  const [question, ...questions] = state.questions;
  if (state.prompt || !question) return state;
  const isForm = !isSampling(question) && !isUrlRequest(question);
  const line = isForm ? jsonLineOf(skeletonOf(question.params.requestedSchema)) : lineOf('');
  return { ...state, questions, prompt: { kind: 'answer', question, line } };
}

/** The box of a withdrawn question stays, so that what is still being typed is not taken for commands. */
export function withdraw(state: State, id: number): State {
  const { prompt, questions } = state;
  const isShown = prompt?.kind === 'answer' && prompt.question.id === id;
  const problem = msg`The server no longer waits for an answer. Escape closes this box.`;
  return {
    ...state,
    questions: questions.filter((question) => question.id !== id),
    prompt: isShown ? { ...prompt, problem, isWithdrawn: true } : prompt,
    notice: { tone: 'yellow', text: msg`The server no longer waits for an answer.` },
  };
}

/** Pasted text is never taken for keys. */
export function paste(state: State, text: string): State {
  const { prompt } = state;
  if (!prompt) return state;
  const pasted = text.replace(/\r\n?/g, '\n').replace(/\n+$/, '');
  const isJson = prompt.kind === 'arguments' || (prompt.kind === 'answer' && !isSampling(prompt.question));
  const typed =
    isJson && isInString(prompt.line) ? writeJson(pasted).slice(1, -1) : pasted.replace(/[\n\t]+/g, ' ');
  return withLine(state, prompt, insert(prompt.line, typed));
}

export function typeKey(state: State, prompt: Prompt, key: string): UpdateResult {
  const distance = SCROLLS.get(key);
  if (distance && prompt.kind !== 'filter')
    return [{ ...state, prompt: { ...prompt, top: scrolledTop(state, prompt, distance) } }];
  const closed = { ...state, prompt: undefined };
  const ending =
    prompt.kind === 'filter'
      ? endFilter(closed, prompt, key)
      : prompt.kind === 'arguments'
        ? endArguments(closed, prompt, key)
        : endAnswer(closed, prompt, key);
  return ending ?? [withLine(state, prompt, edit(prompt.line, key))];
}

function withLine(state: State, prompt: Prompt, line: EditedLine): State {
  if (prompt.kind === 'answer' && (prompt.isWithdrawn || isUrlRequest(prompt.question))) return state;
  const filter = prompt.kind === 'filter' && !mistakeIn(line) ? line.text : state.filter;
  return { ...state, filter, prompt: { ...prompt, line, problem: undefined } };
}

function endFilter(closed: State, prompt: Prompt, key: string): UpdateResult | undefined {
  if (key === 'escape') return [{ ...closed, filter: '' }];
  if (!['enter', 'tab', 'up', 'down'].includes(key)) return undefined;
  const mistake = mistakeIn(prompt.line);
  if (!mistake) return [closed];
  const line = {
    ...prompt.line,
    cursor: Math.min(prompt.line.text.length, mistake.position + mistake.length),
    marked: 0,
  };
  return [{ ...closed, prompt: { ...prompt, line, problem: mistake.text } }];
}

function endArguments(
  closed: State,
  prompt: Prompt & { kind: 'arguments' },
  key: string,
): UpdateResult | undefined {
  const { name } = prompt.tool;
  const last = closed.history.find((call) => call.name === name);
  if (key === 'escape') return [closed];
  if (key === 'up' && last) return [withLine(closed, prompt, jsonLineOf(writeJson(last.args)))];
  if (key !== 'enter') return undefined;
  const args = readObject(prompt.line.text);
  return args instanceof Text ? refuse(closed, prompt, args) : callTool(closed, { name, args });
}

function endAnswer(
  closed: State,
  prompt: Prompt & { kind: 'answer' },
  key: string,
): UpdateResult | undefined {
  const { question, line, isWithdrawn } = prompt;
  if (isWithdrawn) return ['escape', 'enter', 'ctrl-d'].includes(key) ? [closed] : undefined;
  const answer = (outcome: Outcome): UpdateResult => [closed, { kind: 'answer', id: question.id, outcome }];
  if (key === 'escape' || key === 'ctrl-d')
    return answer(
      isSampling(question)
        ? SAMPLING_REFUSED
        : { result: { action: key === 'escape' ? 'cancel' : 'decline' } },
    );
  if (key !== 'enter') return undefined;
  if (isSampling(question)) return answer({ result: samplingResult(line.text) });
  const content = readObject(line.text);
  return content instanceof Text
    ? refuse(closed, prompt, content)
    : answer({ result: acceptElicitation(question.params, content) });
}

function refuse(state: State, prompt: Prompt, problem: Text): UpdateResult {
  return [{ ...state, prompt: { ...prompt, problem } }];
}

/** Only the syntax is checked: sending what the schema forbids is a fair test of a server. */
function readObject(text: string): JsonObject | Text {
  try {
    const value = parseJson(text.trim() || '{}');
    return isObject(value)
      ? keepSourceText(value, text.trim() || '{}')
      : msg`That must be a JSON object, in braces.`;
  } catch (error) {
    return msg`That is not valid JSON: ${errorMessage(error)}`;
  }
}
