import type { FlowRequest } from '../../core/answer/data-flow.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { msg, type Text } from '../../core/base/text.ts';
import { targetOf } from '../../core/protocol/message.ts';
import { hasPlaceholder } from '../../core/trace/placeholder.ts';
import type { Scenario } from '../scenario/format/scenario.ts';
import { requestOf, type Step, sentParts } from '../scenario/format/step.ts';
import { fill, unsetIn, type Variables } from '../scenario/format/template.ts';
import { reasonNotToSend, type ToolPermission } from '../verify/replay.ts';

/** A step that is sent, with the tool or method under which it is counted. */
export interface MixStep {
  readonly step: Step;
  readonly name: string;
  readonly isCleanUp: boolean;
}

export interface LeftOut {
  readonly step: Step;
  readonly name: string;
  readonly reason: Text;
}

/** The part of a scenario that may be sent over and over. */
export interface Mix {
  readonly scenario: Scenario;
  readonly variables: Variables;
  readonly mayCall: ToolPermission;
  /** The clean-up comes last. */
  readonly steps: readonly MixStep[];
  readonly leftOut: readonly LeftOut[];
}

export function mixOf(scenario: Scenario, variables: Variables, mayCall: ToolPermission): Mix {
  const steps: MixStep[] = [];
  const leftOut: LeftOut[] = [];
  const known = new Map(variables);
  for (const step of [...scenario.steps, ...scenario.cleanup].filter(({ only }) => only !== 'mock')) {
    const request = requestOf(step, variables);
    const name = nameOf(request);
    const reason = reasonNotToSend(request, mayCall) ?? missingValue(step, known);
    if (reason) leftOut.push({ step, name, reason });
    else steps.push({ step, name, isCleanUp: step.path[0] === 'cleanup' });
    for (const saved of step.save.keys()) {
      if (reason) known.delete(saved);
      else known.set(saved, '');
    }
  }
  return { scenario, variables, mayCall, steps, leftOut };
}

/** URIs are too many to count each apart. */
function nameOf(request: FlowRequest): string {
  return (request.method === 'tools/call' && targetOf(request)) || request.method;
}

function missingValue(step: Step, known: Variables): Text | undefined {
  const parts = sentParts(step);
  const unset = unsetIn(parts, known);
  if (unset !== undefined) return msg`it needs ${unset}, which a step that is left out would save`;
  return hasPlaceholder(writeJson(fill(parts, known)))
    ? msg`it holds a placeholder, and the secret is not known`
    : undefined;
}

export function namesOf(steps: readonly { readonly name: string }[]): string[] {
  return [...new Set(steps.map(({ name }) => name))];
}
