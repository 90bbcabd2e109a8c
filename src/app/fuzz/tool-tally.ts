import type { JsonObject } from '../../core/base/json.ts';
import { english, msg, type Text } from '../../core/base/text.ts';
import type { Fuzzed } from '../../features/fuzz/rules.ts';
import type { Tool } from '../../features/fuzz/tool.ts';
import type { ChosenTools } from './choose-tools.ts';

export interface ToolTally {
  readonly name: string;
  readonly status: 'passed' | 'failed' | 'untested' | 'skipped';
  readonly calls: number;
  readonly successes: number;
  /** Why it was skipped. */
  readonly reason?: Text | undefined;
}

export function isHeldBack({ isGuarded, calls }: Tool): boolean {
  return isGuarded && calls === 0;
}

export function talliesOf({ tools, leftOut }: ChosenTools, faults: Fuzzed['observations']): ToolTally[] {
  const tried = tools.map((tool): ToolTally => {
    const { name, calls, successes } = tool;
    if (isHeldBack(tool))
      return {
        name,
        status: 'skipped',
        calls,
        successes,
        reason: msg`it seems to destroy data, and this run made none for it`,
      };
    const hasFault = faults.some(({ subject }) => subject === name);
    return { name, status: hasFault ? 'failed' : successes > 0 ? 'passed' : 'untested', calls, successes };
  });
  return [
    ...tried,
    ...leftOut.map((each): ToolTally => ({ ...each, status: 'skipped', calls: 0, successes: 0 })),
  ];
}

export function tallyJson({ reason, ...tally }: ToolTally): JsonObject {
  return { ...tally, reason: reason && english(reason) };
}

export function untestedTool(tool: Tool, hasOthers: boolean): Fuzzed['observations'][number] {
  const { name, calls, lastRefusal } = tool;
  const validity = tool.validate(tool.inputs.plain({ serial: 1 }));
  const common = { rule: 'fuzz.untested', subject: name, severity: hasOthers ? undefined : 'error' } as const;
  if (validity.status === 'invalid')
    return {
      ...common,
      message: msg`The tool is untested, because no harmless value was found for ${validity.pointer || '/'}. An absolute path or a real host is never made up.`,
      hint: msg`Give a call that works with --from FILE.`,
    };
  return {
    ...common,
    message: msg`The tool is untested, because none of its ${calls} calls succeeded.`,
    evidence: lastRefusal?.slice(0, 1000),
    hint: msg`Give a call that works with --from FILE, or put examples in the tool's inputSchema.`,
  };
}
