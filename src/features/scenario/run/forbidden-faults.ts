import type { JsonObject } from '../../../core/base/json.ts';
import { msg } from '../../../core/base/text.ts';
import type { ResultOrError } from '../../../core/protocol/message.ts';
import { compileValidator } from '../../../core/schema/validator.ts';
import type { Client } from '../../../net/client/client.ts';
import { answerFaults } from '../../faults/answer-faults.ts';
import { type Fault, MAY_BE_LATE } from '../../faults/fault.ts';
import type { SecretContext } from '../../faults/leaked-secret.ts';
import { lateExit, noiseFault } from '../../faults/process-faults.ts';
import type { Step } from '../format/step.ts';
import type { Problem } from './findings.ts';

export interface AnsweredStep extends SecretContext {
  readonly client: Client;
  /** As it is listed. Only a call has one. */
  readonly tool: JsonObject | undefined;
  readonly args: JsonObject;
  readonly answer: ResultOrError;
  /** How many stray lines there were before the step. */
  readonly straysBefore: number;
}

/** The faults that the step's `forbid` names and its answer shows, found as `mcptap fuzz` finds them. */
export async function forbiddenFaults(
  { forbid = [], path }: Step,
  answered: AnsweredStep,
): Promise<Problem[]> {
  const { client, tool, args, answer, straysBefore } = answered;
  const faults: (Fault | undefined)[] = [];
  if (tool) {
    const validity = (await compileValidator(tool.inputSchema ?? true))(args);
    faults.push(...(await answerFaults({ tool, args, validity, answer, version: client.version }, answered)));
  }
  if (forbid.some((rule) => MAY_BE_LATE.includes(rule))) {
    faults.push(await lateExit(client), noiseFault(client.strays.slice(straysBefore)));
  }
  return faults.flatMap((fault) => {
    if (!fault || !forbid.includes(fault.rule)) return [];
    const at = [...path, 'forbid', String(forbid.indexOf(fault.rule))];
    return [
      { rule: 'test.fault', at, message: msg`${fault.rule}: ${fault.message}`, evidence: fault.evidence },
    ];
  });
}
