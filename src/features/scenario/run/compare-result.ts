import { hasFailed, viewOf } from '../../../core/answer/answer-view.ts';
import { readCapture } from '../../../core/answer/capture.ts';
import { comparablePart } from '../../../core/answer/comparable-part.ts';
import { shownValue } from '../../../core/answer/matchers.ts';
import { Renewals } from '../../../core/answer/renewals.ts';
import { asObject, at, type JsonObject, objectsIn, without } from '../../../core/base/json.ts';
import { jsonInside } from '../../../core/base/json-parse.ts';
import { parsePointer } from '../../../core/base/json-pointer.ts';
import { sameJson } from '../../../core/base/json-write.ts';
import { msg, type Text } from '../../../core/base/text.ts';
import type { ResultOrError } from '../../../core/protocol/message.ts';
import { LISTS } from '../../../core/protocol/methods.ts';
import type { Severity } from '../../../core/report/rule.ts';
import { kindOf } from '../../../core/schema/kind.ts';
import { type Change, type Comparison, changesBetween } from '../../verify/changes.ts';
import type { Step } from '../format/step.ts';
import type { Problem } from './findings.ts';
import type { SavedIds } from './saved-ids.ts';

const UPDATE = msg`If the server is right, mcptap test --update rewrites the result.`;

/** How a live answer differs from the one that a mock of the step would serve. */
export function compareResult(
  step: Step,
  expected: ResultOrError,
  live: ResultOrError,
  comparison: Comparison,
  ids: SavedIds,
): Problem[] {
  const path = [...step.path, 'result'];
  const problem = (pointer: string, message: Text, severity?: Severity): Problem => ({
    rule: 'test.result',
    at: [...path, ...(parsePointer(pointer) ?? []).map((each) => (each === '*' ? '0' : each))],
    part: 'key',
    pointer,
    message,
    severity,
    hint: UPDATE,
  });
  if (outcomeOf(expected) !== outcomeOf(live)) {
    const pointer = (expected.error ?? live.error) === undefined ? '/isError' : '/error';
    return [
      problem(
        pointer,
        msg`Expected ${OUTCOMES[outcomeOf(expected)]}, but got ${OUTCOMES[outcomeOf(live)]}: ${shownValue(live.error ?? viewOf(live).text ?? live.result)}`,
      ),
    ];
  }
  const [oldCode, newCode] = [at(expected.error, 'code'), at(live.error, 'code')];
  // The code for a missing resource differs by era.
  if (!comparison.isExact && !sameJson(oldCode, newCode))
    return [
      problem(
        '/error/code',
        msg`Expected ${shownValue(oldCode)}, but got ${shownValue(newCode)}.`,
        'warning',
      ),
    ];
  if (!comparison.isExact && hasFailed(live)) return [];
  const listKey = LISTS.find(({ method }) => step.kind === 'request' && method === step.target)?.key;
  const [before, after] = [withLiveIds(step, expected, live), live].map((answer) =>
    comparedPart(step, answer),
  );
  return changesBetween(before ?? null, after ?? null, { ...comparison, listKey })
    .filter((change) => change.kind !== 'value' || !ids.explain(change.recorded, change.live))
    .map((change) => problem(change.pointer, describe(change), severityOf(change, step, comparison)));
}

const OUTCOMES = { error: msg`a JSON-RPC error`, failure: msg`a tool error`, result: msg`a result` };

function outcomeOf(answer: ResultOrError): keyof typeof OUTCOMES {
  if (answer.error !== undefined) return 'error';
  return hasFailed(answer) ? 'failure' : 'result';
}

/** What a step saves is new in each run. */
function withLiveIds({ save }: Step, expected: ResultOrError, live: ResultOrError): ResultOrError {
  const renewals = new Renewals();
  for (const [name, capture] of save)
    renewals.add(readCapture(viewOf(expected), capture), readCapture(viewOf(live), capture), name);
  return { result: expected.result && renewals.apply(expected.result), error: expected.error };
}

/** An answer in the terms in which the step's result is written, so that each change is found once, and has a line. */
function comparedPart({ kind, result: written = {} }: Step, answer: ResultOrError): JsonObject {
  if (answer.error !== undefined) return { error: answer.error };
  const result = asObject(comparablePart(answer)) ?? {};
  if (kind === 'request' || (written.json === undefined && written.text === undefined)) return result;
  const { text, json } = viewOf(answer);
  const isTextOnly = written.structured === false || kind !== 'call';
  const kinds = new Set(objectsIn(result.content).map(({ type }) => type));
  return {
    ...without(result, 'content', 'contents', 'messages', 'structuredContent'),
    json:
      written.json === undefined
        ? undefined
        : isTextOnly
          ? jsonInside(text)
          : written.structured
            ? result.structuredContent
            : json,
    text: written.text !== undefined ? text : undefined,
    mimeType: written.mimeType && objectsIn(result.contents)[0]?.mimeType,
    content:
      written.content !== undefined
        ? result.content
        : written.json !== undefined && kinds.has('text')
          ? true
          : undefined,
  };
}

function describe({ kind, recorded, live, pointer }: Change): Text {
  if (pointer === '/content' && (recorded === true || live === true))
    return recorded ? msg`Expected a text block, but got none.` : msg`The server now sends a text block too.`;
  switch (kind) {
    case 'gone':
      return msg`Expected a value such as ${shownValue(recorded)}, but got nothing.`;
    case 'partly-gone':
      return msg`Expected a value such as ${shownValue(recorded)}, but some elements have none.`;
    case 'added':
      return msg`The server now sends ${shownValue(live)} here, which the result lacks.`;
    case 'type':
      return msg`Expected a value of type ${kindOf(recorded ?? null)}, such as ${shownValue(recorded)}, but got ${shownValue(live)}.`;
    case 'empty':
      return msg`Expected a list with elements, but got an empty one.`;
    case 'value':
      return msg`Expected ${shownValue(recorded)}, but got ${shownValue(live)}.`;
  }
}

/** As verify grades them. */
function severityOf(
  { kind, recorded, pointer }: Change,
  { result }: Step,
  { isExact }: Comparison,
): Severity {
  if (isExact) return 'error';
  if (kind === 'added') return 'info';
  const isImplied = pointer === '/content' && result?.content === undefined && result?.json !== undefined;
  return kind === 'partly-gone' || (kind === 'type' && recorded === null) || isImplied ? 'warning' : 'error';
}
