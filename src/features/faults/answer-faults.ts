import { asNumber, asString, at, isObject, type JsonObject } from '../../core/base/json.ts';
import { parsePointer, resolvePath } from '../../core/base/json-pointer.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { msg, shorten } from '../../core/base/text.ts';
import { blockProblems } from '../../core/content/block-problems.ts';
import { checkOutput } from '../../core/contract/check-output.ts';
import { INTERNAL_ERROR } from '../../core/protocol/errors.ts';
import type { ResultOrError } from '../../core/protocol/message.ts';
import { spaced } from '../../core/schema/inputs/text-kinds.ts';
import { memberOf, summaryOf } from '../../core/schema/parameters.ts';
import type { Rejection, Validity } from '../../core/schema/validator.ts';
import { resultProblem } from '../check/shapes/messages.ts';
import { errorTexts, isSuccess } from './error-texts.ts';
import { exceptionIn, hasStackTrace, withoutWrapping } from './exception-text.ts';
import type { Fault } from './fault.ts';
import { leakedSecret, type SecretContext } from './leaked-secret.ts';

const MAX_EVIDENCE_LINES = 8;
/** The SDKs check a result before they send it, and send these in its place. */
const OUTPUT_REFUSED =
  /Output validation error|Invalid structured content|structured content does not match|validation errors? for \w+Output\b|outputSchema defined but no structured/i;
const RESULT_REFUSED =
  /Invalid tools\/call result|validation errors? for (?:\w+Content|CallToolResult)\b|Unexpected return type from tool|structured_content must be a dict/;
const PYDANTIC_MODEL = /validation errors? for (\w+)/;
const JUDGES_INPUT =
  /\b(?:validate|valid|check|test|lint|verify|compile|eval|evaluate|exec|execute|repl)\b|^run (?:code|script|python|js|sql)/;
/** The low-level Python server gives an exception this code. */
const NO_CODE = 0;

export interface AnsweredCall {
  /** As it is listed. */
  readonly tool: JsonObject;
  readonly args: JsonObject;
  /** Whether the arguments fit the input schema. */
  readonly validity: Validity;
  readonly answer: ResultOrError;
  readonly version: string;
}

/** What is wrong with an answer, whatever was asked. An honest error, such as "not found", is no fault. */
export async function answerFaults(call: AnsweredCall, context: SecretContext): Promise<Fault[]> {
  const secret = leakedSecret(call.tool, call.answer, context);
  const failure = failureFault(call);
  const faults = [
    failure,
    resultFault(call) ?? (await outputFault(call)),
    failure ? undefined : acceptanceFault(call),
    secret &&
      ({
        rule: 'fuzz.secret',
        message: msg`The answer holds a secret (${secret.rule}).`,
        evidence: secret.value,
      } satisfies Fault),
  ];
  return faults.filter((fault) => fault !== undefined);
}

function failureFault({ tool, answer }: AnsweredCall): Fault | undefined {
  const texts = errorTexts(answer);
  const quoting = (text: string): Pick<Fault, 'cause' | 'evidence'> => ({
    cause: withoutWrapping(text).split('\n')[0],
    evidence: text.split('\n', MAX_EVIDENCE_LINES).join('\n'),
  });
  const model = asString(at(tool, 'outputSchema', 'title'));
  const output = texts.find(
    (text) => OUTPUT_REFUSED.test(text) || (model !== undefined && PYDANTIC_MODEL.exec(text)?.[1] === model),
  );
  if (output)
    return {
      rule: 'fuzz.output-schema',
      message: msg`The server's SDK refused the tool's result, which breaks its outputSchema.`,
      ...quoting(output),
    };
  const result = texts.find((text) => RESULT_REFUSED.test(text));
  if (result)
    return {
      rule: 'fuzz.invalid-result',
      message: msg`The server's SDK refused the tool's result, which breaks the protocol.`,
      ...quoting(result),
    };
  const trace = texts.find(hasStackTrace);
  if (trace)
    return { rule: 'fuzz.stack-trace', message: msg`The answer holds a stack trace.`, ...quoting(trace) };
  const code = asNumber(at(answer.error, 'code'));
  if (code === INTERNAL_ERROR || code === NO_CODE) {
    const message = asString(at(answer.error, 'message')) ?? '';
    return {
      rule: 'fuzz.internal-error',
      message: msg`The call ends in an internal error (${code}).`,
      ...quoting(message),
    };
  }
  const judgesInput = JUDGES_INPUT.test(spaced(asString(tool.name) ?? ''));
  const exception = texts.find((text) => exceptionIn(text, judgesInput));
  if (exception === undefined) return undefined;
  return {
    rule: 'fuzz.exception',
    message: msg`The answer holds an exception that the tool did not handle.`,
    ...quoting(exception),
    cause: exceptionIn(exception, judgesInput),
  };
}

function resultFault({ answer: { result, error }, version }: AnsweredCall): Fault | undefined {
  const isError =
    Number.isInteger(asNumber(at(error, 'code'))) && asString(at(error, 'message')) !== undefined;
  const message =
    error === undefined
      ? isObject(result)
        ? (resultProblem('tools/call', result, version) ??
          blockProblems(result).find(({ kind }) => kind === 'base64')?.message)
        : msg`The result is not an object.`
      : !isError && msg`An error needs a code and a message.`;
  return message
    ? {
        rule: 'fuzz.invalid-result',
        message,
        cause: message.values.join(' '),
        evidence: writeJson(error ?? result ?? null),
      }
    : undefined;
}

async function outputFault({ tool, answer }: AnsweredCall): Promise<Fault | undefined> {
  const validity = await checkOutput(tool, answer.result);
  if (validity?.status !== 'invalid') return undefined;
  const { message, pointer, value } = validity;
  return {
    rule: 'fuzz.output-schema',
    message,
    cause: pointer,
    evidence: writeJson(value ?? answer.result ?? null),
  };
}

function acceptanceFault({ tool, args, validity, answer }: AnsweredCall): Fault | undefined {
  if (validity.status !== 'invalid' || isUsuallyTolerated(tool, args, validity) || !isSuccess(answer))
    return undefined;
  const { pointer, reason } = validity;
  return {
    rule: 'fuzz.invalid-accepted',
    message: msg`The tool accepts arguments that its inputSchema forbids: ${shorten(pointer, 200) || '/'} ${reason}.`,
  };
}

/** Sound servers drop unknown members, take null for absent, fill in defaults, and treat a format as a remark. */
function isUsuallyTolerated(
  { inputSchema }: JsonObject,
  args: JsonObject,
  { keyword, pointer }: Rejection,
): boolean {
  if (['additionalProperties', 'unevaluatedProperties', 'format'].includes(keyword)) return true;
  const path = parsePointer(pointer) ?? [];
  const holder = path
    .slice(0, -1)
    .reduce(
      (summary, step) => (/^\d+$/.test(step) && summary.items?.()) || memberOf(summary, step),
      summaryOf(inputSchema),
    );
  const name = path.at(-1) ?? '';
  const hasDefault = memberOf(holder, name).default !== undefined;
  const isAbsent = (resolvePath(args, path) ?? null) === null && !/^\d+$/.test(name);
  return isAbsent && (hasDefault || (keyword !== 'required' && !holder.required.has(name)));
}
