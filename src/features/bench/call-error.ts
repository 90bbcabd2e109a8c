import { textOf } from '../../core/answer/answer-view.ts';
import type { Failure } from '../../core/base/failure.ts';
import { asString, at, isObject } from '../../core/base/json.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { msg } from '../../core/base/text.ts';
import type { ResultOrError } from '../../core/protocol/message.ts';
import type { CallError } from './tally.ts';

export function errorIn({ result, error }: ResultOrError): CallError | undefined {
  if (error !== undefined) {
    const code = at(error, 'code') ?? null;
    return {
      kind: 'protocolErrors',
      message: () => msg`${writeJson(code)} ${asString(at(error, 'message')) ?? writeJson(error)}`,
    };
  }
  if (!isObject(result))
    return {
      kind: 'protocolErrors',
      message: () => msg`The result is not an object: ${writeJson(result ?? null)}`,
    };
  if (result.isError !== true) return undefined;
  return { kind: 'toolErrors', message: () => msg`${textOf(result) ?? writeJson(result)}` };
}

export function errorOf({ kind, text }: Failure): CallError {
  const message: CallError['message'] = () => text;
  if (kind === 'timeout') return { kind: 'timeouts', message };
  return { kind: kind === 'protocol' ? 'protocolErrors' : 'transportErrors', message };
}
