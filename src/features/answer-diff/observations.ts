import type { AnswerChange } from '../../core/answer/compare/compare-answers.ts';
import { shownValues } from '../../core/answer/compare/shown-values.ts';
import { groupBy } from '../../core/base/group-by.ts';
import type { Json } from '../../core/base/json.ts';
import { withAnyIndex } from '../../core/base/json-pointer.ts';
import { writeJson } from '../../core/base/json-write.ts';
import { joinText, msg, shorten, type Text } from '../../core/base/text.ts';
import type { Observation, RuleInfo } from '../../core/report/rule.ts';
import type { CallPair, ComparedCall } from './compare-sessions.ts';

const MAX_SHOWN_LENGTH = 300;
const MAX_NAMED_CALLS = 10;

/** What a rule saw in one pair of calls. */
export interface Seen {
  readonly what: Text;
  /** What is seen in several calls of a tool, of one kind and at one place, is reported once. */
  readonly kind?: string;
  readonly pointer?: string;
  readonly evidence?: () => string;
  /** It is no worse than a warning. */
  readonly isMinor?: boolean;
}

export function aboutPairs(
  pairs: readonly CallPair[],
  rule: RuleInfo,
  observe: (pair: CallPair) => Seen[],
): Observation[] {
  const all = pairs.flatMap((pair) =>
    observe(pair).map((seen) => ({ pair, seen, isMinor: seen.isMinor || pair.isApproximate })),
  );
  const groups = groupBy(all, ({ pair, seen, isMinor }) =>
    JSON.stringify([pair.after.name, seen.kind, withAnyIndex(seen.pointer ?? ''), isMinor]),
  );
  return [...groups.values()].map((group) => {
    const [{ pair, seen, isMinor }] = group;
    const { before, after } = pair;
    const calls = new Set(group.map((each) => each.pair)).size;
    const sentences = [
      seen.what,
      msg`The call is on line ${before.line} of the old recording, and line ${after.line} of the new.`,
      ...(group.length > 1 ? [msg`Changes like it: ${group.length}. Calls that have one: ${calls}.`] : []),
    ];
    return {
      subject: after.name,
      pointer: seen.pointer || undefined,
      message: joinText(sentences, ' '),
      evidence: [callText(after), ...(seen.evidence ? [seen.evidence()] : [])].join('\n'),
      severity: isMinor && rule.severity === 'error' ? 'warning' : undefined,
      hint: pair.isApproximate
        ? msg`The two calls differ in an id or a time that the client chose, which may be the cause. If it is not, name that argument with --ignore /arguments/NAME.`
        : undefined,
    };
  });
}

export function unpaired(
  calls: readonly [ComparedCall, ...ComparedCall[]],
): Pick<Observation, 'subject' | 'evidence'> {
  const lines = calls.slice(0, MAX_NAMED_CALLS).map((call) => `${call.line}: ${callText(call)}`);
  return {
    subject: calls[0].name,
    evidence: [...lines, ...(calls.length > MAX_NAMED_CALLS ? ['…'] : [])].join('\n'),
  };
}

export function changeEvidence({ before, after, lines }: AnswerChange): string {
  return lines?.map((line) => shorten(line, MAX_SHOWN_LENGTH)).join('\n') ?? bothSides(before, after);
}

export function outcomeEvidence({ before, after, answers }: CallPair): string {
  return bothSides(answers?.before ?? before.outcome, answers?.after ?? after.outcome);
}

function callText({ name, arguments: args }: ComparedCall): string {
  return shorten(args === undefined ? name : `${name} ${writeJson(args)}`, MAX_SHOWN_LENGTH);
}

function bothSides(before: Json | undefined, after: Json | undefined): string {
  const [old, current] = shownValues(before, after, MAX_SHOWN_LENGTH);
  return [old && `- ${old}`, current && `+ ${current}`].filter(Boolean).join('\n');
}
