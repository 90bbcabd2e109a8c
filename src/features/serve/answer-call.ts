import type { JsonObject } from '../../core/base/json.ts';
import { oncePer } from '../../core/base/once-per.ts';
import { english, msg } from '../../core/base/text.ts';
import { INVALID_PARAMS, rpcError } from '../../core/protocol/errors.ts';
import { compileValidator } from '../../core/schema/validator.ts';
import { settingsOf } from './bodies/response.ts';
import type { Tool } from './bodies/tool.ts';
import type { ControlSession } from './control-session.ts';
import type { Events } from './events.ts';
import { sendPreset, sendResponse } from './send-response.ts';
import type { Decision, ToolCall } from './tool-call.ts';

export interface AnswerOptions {
  readonly session: ControlSession;
  /**
   * The tool as it was set through the API. It is `undefined` for a tool of the real server, and for an unknown
   * one.
   */
  readonly tool: Tool | undefined;
  readonly heldTools: readonly string[];
  readonly timeoutMs: number;
  readonly events: Events;
}

const validatorOf = oncePer((tool: Tool) => compileValidator(tool.input_schema));

/** Decides who answers a call: a preset, the real server, a person, or nobody. */
export async function answerCall(call: ToolCall, options: AnswerOptions): Promise<void> {
  const { session, tool, heldTools } = options;
  const { dialogue, forward } = call;
  const preset = session.presetFor(call.tool, call.args);
  if (!tool && !forward) {
    call.answeredBy = 'server';
    await dialogue.end(rpcError(INVALID_PARAMS, msg`Unknown tool: ${call.tool}`));
  } else if (preset) {
    call.answeredBy = 'preset';
    call.settings = settingsOf(preset);
    await sendPreset(call, preset);
  } else if (forward && !heldTools.some((name) => name === call.tool || name === '*')) {
    call.answeredBy = 'upstream';
    await dialogue.end(await forward(call.args));
  } else if (!forward && session.mode === 'auto') {
    call.answeredBy = 'auto';
    await dialogue.fail(msg`No preset fits this call to ${call.tool}, and in auto mode nobody is asked.`);
  } else await holdForPerson(call, options);
}

async function holdForPerson(call: ToolCall, { tool, timeoutMs, events }: AnswerOptions): Promise<void> {
  const { dialogue } = call;
  if (tool) call.argumentProblem = await argumentProblem(tool, call.args);
  while (!dialogue.signal.aborted) {
    call.answeredBy = undefined;
    const deciding = call.hold(timeoutMs);
    if (call.decide) events.emit('tool_call_awaiting_response', call.sessionId, () => call.toJson());
    const decision = await deciding;
    if (decision) {
      events.emit('tool_call_resumed', call.sessionId, () => call.toJson());
      await applyDecision(call, decision);
    } else if (!dialogue.signal.aborted) {
      call.status = 'timeout';
      await dialogue.fail(
        call.upstreamOutcome
          ? msg`The call to ${call.tool} timed out. The tool did run, but nobody released its answer within ${timeoutMs / 1000} s.`
          : msg`The call to ${call.tool} timed out: nobody answered it within ${timeoutMs / 1000} s.`,
      );
    }
  }
}

async function applyDecision(call: ToolCall, decision: Decision): Promise<void> {
  call.answeredBy = decision.kind === 'respond' ? 'person' : 'upstream';
  call.settings = decision.kind === 'respond' ? settingsOf(decision.response) : undefined;
  if (decision.kind === 'respond') return sendResponse(call, decision.response);
  if (decision.kind === 'release') return call.dialogue.end(decision.outcome);
  call.forwardedArgs = decision.args ?? call.forwardedArgs;
  const outcome = await call.forward?.(call.forwardedArgs ?? call.args);
  if (decision.review) call.upstreamOutcome = outcome;
  else if (outcome) await call.dialogue.end(outcome);
}

async function argumentProblem(tool: Tool, args: JsonObject): Promise<string | undefined> {
  const validity = (await validatorOf(tool))(args);
  return validity.status === 'invalid'
    ? english(msg`${validity.pointer || '/'}: ${validity.reason}`)
    : undefined;
}
